import { describe, expect, test } from 'vitest';
import { builtFile, script } from '../fixtures/phones.js';
import { startAlteredDevice } from '../fixtures/workflow/altered-device.js';
import { withoutTools } from '../fixtures/workflow/bare-machine.js';
import { artrun } from '../support/cli.js';
import { hasVirtualDevice, leftovers, useDevice } from '../support/device.js';

const device = useDevice();

async function doctor(serials, options = {}) {
  const { exitCode, stdout } = await artrun(['doctor', ...serials.flatMap((serial) => ['-s', serial])], options);
  const subjects = (pattern) => [...stdout.matchAll(pattern)].map(([, subject]) => subject);
  const gaps = subjects(/^ {2}gap {2}(.+?): .+\n +prevents: .+\n +to mend: .+/gm);
  return { exitCode, stdout, gaps, sound: subjects(/^ {2}ok {3}(.+?): /gm) };
}

test('finds the tools and the device', async () => {
  const { exitCode, sound } = await doctor([device.serial]);
  const expected = ['adb', 'adb server', 'JDK', 'Android SDK', 'Maven', 'launcher', 'ABIs', 'JDWP', 'space'];
  expect([exitCode, sound]).toEqual([0, expect.arrayContaining(expected)]);
});

test('says what each missing tool prevents, and how to get it', async () => {
  const { exitCode, gaps } = await doctor([device.serial], withoutTools());
  expect([exitCode, gaps]).toEqual([0, expect.arrayContaining(['adb', 'JDK', 'Android SDK', 'Maven'])]);
});

test.runIf(hasVirtualDevice)('finds what a locked device without the agent lacks', async () => {
  const lacking = ['tombstones', 'dex2oat', 'JDWP'];
  expect((await doctor([device.serial])).sound).toEqual(expect.arrayContaining(lacking));
  const { serial } = await startAlteredDevice({ locked: true, without: 'libjdwp.so' });
  expect(await doctor([serial])).toMatchObject({ exitCode: 0, gaps: expect.arrayContaining(lacking) });
});

test('names a serial that is not attached, and fails only if no device is usable', async () => {
  const alone = await doctor(['absent']);
  expect(alone.exitCode).toBe(3);
  expect(alone.stdout).toMatch(new RegExp(`no device has the serial absent\n.*\n.*attached: .*${device.serial}`));
  const beside = await doctor(['absent', device.serial]);
  expect([beside.exitCode, beside.gaps.includes('connection')]).toEqual([0, true]);
});

describe('--deep', () => {
  async function deep(serial, options = {}) {
    const { exitCode, stdout } = await artrun(['doctor', '--deep', '-s', serial], options);
    const rows = [...stdout.matchAll(/^\| (.+?) +\| (ok|locked|FAILED) +\| (.+) \|$/gm)];
    const those = (wanted) =>
      Object.fromEntries(rows.filter((row) => row[2] === wanted).map((row) => [row[1], row[3]]));
    return {
      exitCode,
      stdout,
      ok: Object.keys(those('ok')),
      locked: Object.keys(those('locked')),
      failed: those('FAILED'),
    };
  }
  const ART = 'apex/com.android.art/bin';
  const saying = (text) => expect.stringContaining(text);

  test('proves each part with no JDK, and leaves nothing running', async () => {
    const { exitCode, stdout, ok, locked } = await deep(device.serial, withoutTools());
    expect(exitCode, stdout).toBe(0);
    if (hasVirtualDevice) expect([ok.length, locked]).toEqual([14, []]);
    expect(await leftovers(device.serial)).toEqual([]);
  });

  test.runIf(hasVirtualDevice)('passes what Android 11 is known to lock', async () => {
    const { serial } = await startAlteredDevice({ locked: true });
    const { exitCode, stdout, locked } = await deep(serial);
    expect([exitCode, locked], stdout).toEqual([0, ['tombstone', 'dex2oat', '--mode aot']]);
  });

  test.runIf(hasVirtualDevice)('fails the parts that are missing or silent, and only those', async () => {
    const { serial } = await startAlteredDevice({
      locked: true,
      without: 'libjdwp.so',
      properties: { 'ro.build.version.sdk': 35 },
      files: {
        'system/bin/app_process64': script('echo "no | <b>\\033[31mframework" >&2; exit 9'),
        'system/bin/logcat': script('exec sleep 100'),
      },
    });
    const { exitCode, failed } = await deep(serial);
    expect(exitCode).toBe(1);
    expect(failed).toEqual({
      app_process64: 'the VM ended with status 9: no \\| \\<b>framework',
      'tests, app_process': saying('the VM did not start'),
      'interpreter, app_process': saying('status 9'),
      log: saying('did not arrive'),
      crash: saying('no report with frames'),
      tombstone: saying('cannot read'),
      dex2oat: saying('cannot use'),
      '--mode aot': saying('cannot use'),
      debugger: saying('libjdwp.so did not load'),
    });
  });

  test.runIf(hasVirtualDevice)('fails a VM that loses its input, or ignores how it is told to run code', async () => {
    const { serial } = await startAlteredDevice({
      files: {
        'system/real/dalvikvm64': builtFile(`${ART}/dalvikvm64`),
        [`${ART}/dalvikvm64`]: script(`case "$*" in *-Xint*) jit=true ;; *) jit=false ;; esac
          for word; do shift; case $word in -Xint | -Xusejit:* | -agentpath:* | -Dartrun.agent=*) ;; *) set -- "$@" "$word" ;; esac; done
          case "$*" in *runner.Main*) exit 5 ;; esac
          exec /system/real/dalvikvm64 -Xusejit:$jit "$@" </dev/null`),
        [`${ART}/dex2oat64`]: script('sleep 1'),
      },
    });
    const { exitCode, ok, failed } = await deep(serial);
    expect([exitCode, ok]).toEqual([1, ['app_process64', 'tests, app_process', 'interpreter, app_process']]);
    expect(failed).toMatchObject({
      dalvikvm64: 'stdout was "out null"',
      'tests, dalvikvm': saying('the VM did not start'),
      dex2oat: 'it wrote no .odex file',
      'no --mode': 'expected jit to run the method, and found interpreter',
      '--mode interpreter': 'expected interpreter to run the method, and found jit',
      '--mode jit': 'expected jit to run the method, and found interpreter',
      '--mode aot': 'expected aot to run the method, and found interpreter',
      debugger: 'the VM ran without waiting for a debugger',
    });
  });
});
