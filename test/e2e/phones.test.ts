// Where phones differ from the virtual device.
import { describe, expect, onTestFinished, test } from 'vitest';
import { buildApk, JUNIT_4 } from '../../scripts/support/toolchain.js';
import { faultClassesApk } from '../fixtures/fault-classes.js';
import { RAN_DEX2OAT, startAndroid13, startAndroid8, startWithEndlessDex2oat } from '../fixtures/phones.js';
import { startAlteredDevice } from '../fixtures/workflow/altered-device.js';
import { artrun, classes, runTests, stopAfterTest, transcript } from '../support/cli.js';
import { adbShell, hasVirtualDevice, startDevice } from '../support/device.js';

const apk = () =>
  buildApk({
    sources: {
      'Vm.java': `import org.junit.*; public class Vm {
        static boolean maps(String pattern) throws Exception {
          return new java.util.Scanner(new java.io.File("/proc/self/maps")).findWithinHorizon(pattern, 0) != null;
        }
        @Test public void jit() throws Exception { System.out.print(maps("jit-(code-)?cache")); }
        static long step(long x) { return 31 * x + 7; }
        @Test public void hot() throws Exception {
          for (int i = 0; i < 1000000; i++) { step(i); if (i % 10000 == 0) Thread.sleep(5); }
        }
        @Test public void libraries() throws Exception {
          java.lang.reflect.Method find = Vm.class.getClassLoader().getClass().getMethod("findLibrary", String.class);
          for (String name : new String[] {"own", "platform"}) System.out.println(find.invoke(Vm.class.getClassLoader(), name));
        }
      }`,
    },
    libraries: [JUNIT_4],
    entries: { 'lib/x86_64/libown.so': 'never loaded' },
  });

describe.runIf(hasVirtualDevice)('up to Android 9', () => {
  test("a run has a JIT and the platform's libraries, and does not wait for dex2oat", async () => {
    const { serial } = await startAndroid8();
    const run = async (...words) => runTests(serial, ['--apk', await apk(), ...words]);
    const { status, text, result } = await run();
    expect([status, result('Vm#jit').stdout], text).toEqual([0, 'true']);
    expect(result('Vm#libraries').stdout).toMatch(/^\/data\/\S+\/libown\.so\n\/system\/lib64\/libplatform\.so\n$/);
    expect((await run('--mode', 'interpreter')).result('Vm#jit').stdout).toBe('false');
    expect((await run('--vm-arg', '-Xint')).result('Vm#jit').stdout).toBe('false');

    const ranDex2oat = () => adbShell(serial, `[ -e ${RAN_DEX2OAT} ]; echo $?`);
    expect(await ranDex2oat()).toBe('1');
    await adbShell(serial, '/system/bin/dalvikvm64 -showversion');
    expect(await ranDex2oat()).toBe('0');
  });
});

describe.runIf(hasVirtualDevice)('on Android 13', () => {
  test('log lines and crash reports arrive, though logcat does not flush its binary form', async () => {
    const { serial } = await startAndroid13();
    const following = artrun(['logcat', '-s', serial]);
    stopAfterTest(following);
    const lines = transcript(following.stdout);
    await adbShell(serial, `log -p w -t 'a tag' 'é: one'`);
    await lines.until(/W a tag *: é: one\n/, 30_000);
    expect(await adbShell(serial, 'timeout -s KILL 1 logcat -B >/data/local/tmp/b; wc -c </data/local/tmp/b')).toBe(
      '0',
    );

    expect(await adbShell(serial, 'logcat -B -d')).toContain('é: one');

    const { result, results } = await runTests(serial, [
      '--apk',
      await faultClassesApk(),
      ...classes('Logs', 'SetUpDies'),
    ]);
    expect(results.find(({ crash }) => crash).crash.frames.length).toBeGreaterThan(3);
    const messages = result('Logs#b').log.map(({ message }) => message);
    expect(messages.filter((message) => message.startsWith('from'))).toEqual(['from b']);
    const { crashes } = JSON.parse((await artrun(['crash', '-s', serial, '--json'])).stdout);
    expect(crashes).toMatchObject([{ signal: 'SIGSEGV' }]);
  });
});

describe.runIf(hasVirtualDevice)('before Android 14', () => {
  test('a dex2oat that passes its time limit is ended, and not started again', async () => {
    const { serial } = await startWithEndlessDex2oat();
    const run = async () => expect((await runTests(serial, ['--apk', await apk()])).status).toBe(0);
    const sealed = () => adbShell(serial, 'ls /data/local/tmp/artrun/cache/*-verify/used | wc -l');
    const starts = () => adbShell(serial, 'wc -l </data/local/tmp/dex2oat-starts');
    await run();
    await expect.poll(sealed, { timeout: 60_000, interval: 500 }).toBe('2');
    expect(await adbShell(serial, 'ps -A -o ARGS')).not.toContain('sleep 1000');
    const before = await starts();
    expect(Number(before)).toBeGreaterThan(0);
    const again = await runTests(serial, ['--apk', await apk(), '--verbose']);
    expect([again.status, again.text.includes('nice -n 19'), await starts()]).toEqual([0, false, before]);
  });
});

describe.runIf(hasVirtualDevice)("under app_process, which adds the device's own options", () => {
  const run = async (serial, ...words) =>
    runTests(serial, ['--apk', await apk(), '--launcher', 'app_process', ...classes('Vm#hot'), ...words]);

  test('the JIT compiles what --mode allows', async () => {
    const { serial, stop } = await startDevice();
    onTestFinished(stop);
    const outcomes = async (mode) => {
      const { status, text, events } = await run(serial, '--mode', mode, '--vm-arg', '-verbose:jit');
      expect([status, text.includes('no effect')], text).toEqual([0, false]);
      const log = events.flatMap((event) => event.entries ?? []);
      return [
        ...new Set(log.flatMap(({ message }) => /^(JIT added|Failed to compile) .* Vm\./.exec(message)?.[1] ?? [])),
      ];
    };
    expect(await outcomes('jit')).toEqual(['JIT added']);
    expect(await outcomes('interpreter')).toEqual(['Failed to compile']);
    expect(await outcomes('aot')).not.toContain('JIT added');
  });

  test('a note names the flags that the device overrides', async () => {
    const properties = { 'dalvik.vm.usejit': false, 'dalvik.vm.heapsize': '256m' };
    const { serial } = await startAlteredDevice({ properties });
    const { status, text } = await run(serial, '--mode', 'jit', '--heap', '64m');
    expect(status, text).toBe(0);
    expect(text.match(/--\w+ \w+ has no effect.*/g)).toEqual([
      `--heap 64m has no effect under app_process, for which ${serial} sets a heap of 256m`,
      `--mode jit has no effect under app_process, for which ${serial} turns the JIT off`,
    ]);
    expect((await run(serial, '--heap', '256m')).text).not.toContain('no effect');
  });
});
