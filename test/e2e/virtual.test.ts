// --virtual. The device's own build and behaviour are in virtual-device.test.ts.
import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, inject, test } from 'vitest';
import { packageFile } from '../../src/core/package-root.js';
import { quoteAll } from '../../src/core/shell-quote.js';
import { programsApk, smallApk } from '../fixtures/workflow/apks.js';
import { freePort } from '../fixtures/workflow/ports.js';
import { artrun, CLI, parseEvents, project, transcript } from '../support/cli.js';
import { hasVirtualDevice } from '../support/device.js';

/** The device keeps its state in the temporary folder for as long as it runs. */
function ownTemporaryFolder() {
  const TMPDIR = project();
  return { env: { TMPDIR }, isDeviceUp: () => readdirSync(TMPDIR).length > 0 };
}

/** A machine with no device and no socat, whose apt-get does `install` in place of its work. Maven ends the build. */
function lackingSocat(install = '') {
  const commands = {
    'dpkg-query': '/usr/bin/dpkg-query "$@" | sed "s/installed=socat //"',
    'apt-get': `case "$*" in *install*socat) touch "$0.ran"; ${install} ;; esac`,
    sudo: 'exec "$@"',
    mvn: 'echo ERROR offline; exit 1',
  };
  const bin = project(Object.fromEntries(Object.entries(commands).map(([name, text]) => [name, `#!/bin/sh\n${text}`])));
  for (const name of Object.keys(commands)) chmodSync(join(bin, name), 0o755);
  return {
    env: { PATH: bin + delimiter + process.env.PATH, VIRTUAL_DEVICE_HOME: project() },
    hasInstalled: () => existsSync(join(bin, 'apt-get.ran')),
  };
}

const greet = async (...more) => ['run', '--virtual', await programsApk(), '--main', 'Words', ...more, '--', 'hi'];

describe.runIf(hasVirtualDevice)('--virtual', () => {
  test('starts a device for the run, and stops it', async () => {
    const { env, isDeviceUp } = ownTemporaryFolder();
    const { exitCode, stdout } = await artrun(['test', '--virtual', '--apk', await smallApk(), '--reporter', 'json'], {
      env,
    });
    const { results } = parseEvents(stdout);
    expect([exitCode, results.length, isDeviceUp()]).toEqual([1, 4, false]);
    expect((await execa(inject('adb'), ['devices'], { timeout: 30_000 })).stdout).not.toContain(results[0].device);
  });

  test.each(['SIGINT', 'SIGKILL'])('the device ends with an artrun that gets %s', async (signal) => {
    const { env, isDeviceUp } = ownTemporaryFolder();
    const words = ['debug', '--virtual', '--apk', await smallApk(), '--port', String(await freePort())];
    const running = artrun(words, { env });
    const [, serial] = /starting on (\S+)/.exec(await transcript(running.stderr).until(/Ready/));
    expect(isDeviceUp()).toBe(true);
    running.kill(signal);
    await running;
    await expect.poll(isDeviceUp, { timeout: 20_000 }).toBe(false);
    const listed = async () => (await execa(inject('adb'), ['devices'], { timeout: 30_000 })).stdout;
    await expect.poll(listed, { timeout: 20_000 }).not.toContain(serial);
  });

  test('the device tidies up however many signals it gets', async () => {
    const { env, isDeviceUp } = ownTemporaryFolder();
    const device = execa('bash', [packageFile('virtual-device', 'start'), '0'], { env, reject: false });
    await transcript(device.stdout).until(/\n/);
    for (let signals = 0; signals < 500; signals++) process.kill(device.pid);
    await device;
    expect(isDeviceUp()).toBe(false);
  });

  test('installs no package unless it is told to', async () => {
    const { env, hasInstalled } = lackingSocat();
    const refused = await artrun(await greet(), { env });
    expect([refused.exitCode, refused.stderr]).toEqual([3, expect.stringMatching(/packages: socat\n.*--yes/)]);
    expect(hasInstalled()).toBe(false);
    expect(await artrun(await greet('--yes'), { env })).toMatchObject({
      exitCode: 3,
      stderr: expect.stringMatching(/Maven could not fetch[^]*did not build/),
    });
    expect(hasInstalled()).toBe(true);
  });

  test.each([
    ['y\n', 3, true],
    ['\n', 3, false],
    ['\x03', 130, false],
  ])('asks on a terminal, where the answer %j gives status %i', async (answer, status, installs) => {
    const { env, hasInstalled } = lackingSocat();
    const command = quoteAll([process.execPath, CLI, ...(await greet())]);
    const terminal = execa('script', ['-qec', command, '/dev/null'], { env, cwd: project(), reject: false });
    await transcript(terminal.stdout).until(/socat\s+Install them\? \[y\/N\]/);
    terminal.stdin.write(answer);
    expect([(await terminal).exitCode, hasInstalled()]).toEqual([status, installs]);
  });

  test('a build that is interrupted is no failed build', async () => {
    const { env, hasInstalled } = lackingSocat('exec sleep 5 2>&-');
    const running = artrun(await greet('--yes'), { env });
    await expect.poll(hasInstalled, { timeout: 60_000 }).toBe(true);
    running.kill('SIGTERM');
    expect((await running).exitCode).toBe(130);
  });

  test('JNI libraries find their siblings, and one from the NDK is refused with the reason', async () => {
    const cwd = project({
      'libs/lib/x86_64/.keep': '',
      'low.c': 'int low(void) { return 42; }',
      'middle.c': 'int low(void); int middle(void) { return low(); }',
      'top.c': 'int middle(void); int Java_NativeTest_value(void) { return middle(); }',
      // The NDK marks every library with this section, and links it against Android's libraries.
      'ndk.c': '__attribute__((section(".note.android.ident"))) const char mark[] = "Android";',
      'src/NativeTest.java': `public class NativeTest {
        static native int value();
        @org.junit.Test public void chain() { System.loadLibrary("top"); org.junit.Assert.assertEquals(42, value()); }
        @org.junit.Test public void ndk() { System.loadLibrary("ndk"); }
        @org.junit.Test public void orphan() { System.loadLibrary("orphan"); }
      }`,
    });
    const link = (source, name, folder, ...needs) =>
      execa(
        'cc',
        [
          '-shared',
          '-fPIC',
          `-Wl,-soname,lib${name}.so,--no-as-needed`,
          '-o',
          `${folder}/lib${name}.so`,
          source,
          '-L.',
          `-L${folder}`,
          ...needs,
        ],
        { cwd },
      );
    const lib = 'libs/lib/x86_64';
    await link('low.c', 'android', '.');
    await link('low.c', 'low', lib);
    await link('middle.c', 'middle', lib, '-llow');
    await link('top.c', 'top', lib, '-lmiddle');
    await link('ndk.c', 'ndk', lib, '-landroid');
    await link('low.c', 'orphan', lib, '-landroid');
    const { stdout } = await artrun(['test', '--virtual', '--src', 'src', '--classpath', 'libs'], { cwd });
    expect(stdout).toMatch(/libndk.so was built by the NDK[^]*hint: run this test on a phone/);
    expect(stdout).toMatch(/#orphan\n.*libandroid.so: cannot open[^]*\n1 passed, 2 failed/);
  });

  test('takes no other device', async () => {
    const { exitCode, stderr } = await artrun(await greet('-s', 'emulator-5554'));
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('leave out --serial')]);
  });
});
