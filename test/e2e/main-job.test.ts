// An APK's tests get to the device, and run in the VM that the flags ask for.
import { copyFileSync, readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, inject, onTestFinished, test } from 'vitest';
import { specSuiteApk } from '../bench/spec-suite.js';
import { buildApk, JUNIT_4 } from '../../scripts/support/toolchain.js';
import { freePort } from '../fixtures/workflow/ports.js';
import { artrun, classes, project, runTests } from '../support/cli.js';
import { adbShell, hasVirtualDevice, leftovers, startDevice, useDevice } from '../support/device.js';

const device = useDevice();
const junit4Apk = (name, body, entries = {}) =>
  buildApk({
    sources: { [`${name}.java`]: `import org.junit.*; public class ${name} { ${body} }` },
    libraries: [JUNIT_4],
    entries,
  });

const verified = (serial = device.serial) =>
  adbShell(serial, 'ls /data/local/tmp/artrun/cache/*-verify/used 2>/dev/null | wc -l').then(Number);

test('28,000 tests of one suite pass, before and after the device has verified them', async () => {
  const [apk, cwd, before] = [await specSuiteApk(100), project(), await verified()];
  const words = ['test', '-s', device.serial, '--apk', apk, '--suite', 'SpecV1'];
  const first = await artrun([...words, '--junit', 'junit.xml'], { cwd });
  expect([first.exitCode, first.stdout]).toEqual([0, expect.stringMatching(/^28,000 passed in [\d.]+ m?s$/)]);
  const cases = readFileSync(join(cwd, 'junit.xml'), 'utf8').match(/<testcase [^>]*name="test\d+"/g);
  expect(cases).toHaveLength(28_000);
  expect(await leftovers(device.serial)).toEqual([]);
  if (!hasVirtualDevice) return;

  await expect.poll(verified, { timeout: 120_000, interval: 500 }).toBe(before + 2); // The runner alone, and all.
  const again = await artrun([...words, '--verbose'], { cwd });
  expect(again.stderr).toMatch(/\$ [^]*dalvikvm64 .* -cp \S+-verify\/0.apk:\S+-verify\/1.apk /);
  expect(again.stdout).toMatch(/^28,000 passed/);
  // ART would drop what dex2oat made, and say so only in the log.
  expect(await device.shell('logcat -d')).not.toContain('ClassLoaderContext');
  const junit = await runTests(device.serial, ['--apk', apk, '--class', 'SpecV1Part7Test', '--runner', 'junit']);
  expect(junit.events.at(-1).totals).toMatchObject({ passed: 280, failed: 0 });
}, 600_000);

test.runIf(hasVirtualDevice)('new code starts with the compiled runner of an earlier run', async () => {
  const body = `@Test public void maps() throws Exception {
    java.util.Scanner maps = new java.util.Scanner(new java.io.File("/proc/self/maps"));
    System.out.print(maps.findWithinHorizon("r-xp.*-verify/oat/.*/0.odex", 0) != null);
  }`;
  const fresh = await startDevice();
  onTestFinished(() => fresh.stop());
  const isCompiled = async (name) =>
    (await runTests(fresh.serial, ['--apk', await junit4Apk(name, body)])).results[0].stdout;
  expect(await isCompiled('Old')).toBe('false');
  await expect.poll(() => verified(fresh.serial), { timeout: 120_000, interval: 500 }).toBe(2);
  expect(await isCompiled('New')).toBe('true');
});

test('an unchanged APK is not pushed again, and a changed one never runs stale', async () => {
  // The entry keeps an attached device's cache from knowing these APKs.
  const entries = { unique: hasVirtualDevice ? '' : String(Math.random()) };
  const saying = (word) => junit4Apk('Says', `@Test public void a() { System.out.print("${word}"); }`, entries);
  const versions = [await saying('one'), await saying('two')];
  const apk = join(project(), 'tests.apk');
  const run = async (version) => {
    copyFileSync(version, apk);
    utimesSync(apk, 1e9, 1e9);
    const { results, text } = await runTests(device.serial, ['--apk', apk]);
    return [results[0].stdout, text.includes('pushing tests.apk')];
  };
  expect(await run(versions[0])).toEqual(['one', true]);
  expect(await run(versions[0])).toEqual(['one', false]);
  expect(await run(versions[1])).toEqual(['two', true]);
  expect(await run(versions[0])).toEqual(['one', false]);
});

describe('the VM', () => {
  const apk = () =>
    junit4Apk(
      'Vm',
      `static int depth;
      static void recurse() { depth++; recurse(); }
      @Test public void stack() { try { recurse(); } catch (StackOverflowError e) { System.out.print(depth); } }
      @Test public void heap() { System.out.print(Runtime.getRuntime().maxMemory() >> 20); }
      @Test public void values() { System.out.print(System.getProperty("a.b") + "|" + System.getenv("WORD")); }
      @Test public void folder() throws Exception {
        String here = new java.io.File("").getAbsolutePath();
        Assert.assertEquals(here, System.getProperty("java.io.tmpdir"));
        Assert.assertEquals(here, System.getProperty("user.home"));
        Assert.assertTrue(new java.io.File("fresh").createNewFile());
      }
      @Test public void resource() throws Exception {
        Assert.assertEquals('x', Vm.class.getResourceAsStream("/data/a b.txt").read());
      }
      @Test public void compiled() throws Exception {
        java.util.Scanner maps = new java.util.Scanner(new java.io.File("/proc/self/maps"));
        System.out.print(maps.findWithinHorizon("r-xp.*-speed/oat/.*/1.odex", 0) != null);
      }`,
      { 'data/a b.txt': 'x' },
    );
  const run = async (...words) => runTests(device.serial, ['--apk', await apk(), ...words]);

  test('has the stack, heap and values asked for, a fresh folder, and the resources', async () => {
    const awkward = `it's "$(id)" \`id\` é; \\ *`;
    const usual = await run('--mode', 'interpreter');
    const flags = ['--stack-size', '1m', '--heap', '64m', `-Da.b=${awkward}`, '--env', `WORD=${awkward}`];
    const changed = await run('--mode', 'interpreter', ...flags);
    expect([usual.status, changed.status], usual.text + changed.text).toEqual([0, 0]);
    expect([usual, changed].map(({ result }) => result('Vm#heap').stdout)).toEqual(['512', '64']);
    expect(usual.result('Vm#stack').stdout / changed.result('Vm#stack').stdout).toBeGreaterThan(3);
    expect(changed.result('Vm#values').stdout).toBe(`${awkward}|${awkward}`);
  });

  test.runIf(hasVirtualDevice)('runs the code in the way that --mode says', async () => {
    const observed = async (mode) => {
      const { result, events } = await run('--mode', mode, '--vm-arg', '-verbose:jit', ...classes('Vm#compiled'));
      const log = events.flatMap((event) => event.entries ?? []).map(({ message }) => message);
      return { aot: result('Vm#compiled').stdout, jit: log.some((line) => /Compil.*Vm\.compiled/.test(line)) };
    };
    expect(await observed('interpreter')).toEqual({ aot: 'false', jit: false });
    expect(await observed('jit')).toEqual({ aot: 'false', jit: true });
    expect(await observed('aot')).toEqual({ aot: 'true', jit: false });
  });

  test('that refuses its flags says why', async () => {
    const { status, text } = await run('--vm-arg', '-Xno-such-flag');
    expect([status, text]).toEqual([2, expect.stringContaining('-Xno-such-flag')]);
  });
});

test('paths and names with spaces, quotes, $ and accents work, and so does the rerun command', async () => {
  const cwd = project();
  const name = `my "tests" it's $HOME é.apk`;
  copyFileSync(
    await junit4Apk('Café$', '@Test public void prüft$() { Assert.fail(); } @Test public void b() {}'),
    join(cwd, name),
  );
  const { stdout } = await artrun(['test', '-s', device.serial, '--apk', name, '--junit', `${name}.xml`], { cwd });
  expect(stdout).toMatch(/^FAIL {2}Café\$#prüft\$[^]*1 passed, 1 failed/);
  expect(statSync(join(cwd, `${name}.xml`)).size).toBeGreaterThan(0);
  const words = (await execa('sh', ['-c', `printf '%s\\n' ${/rerun: artrun (.*)/.exec(stdout)[1]}`], { lines: true }))
    .stdout;
  expect((await artrun(words, { cwd })).stdout).toMatch(/^FAIL {2}Café\$#prüft\$[^]*0 passed, 1 failed/);
});

test.each(['spec', 'junit'])('%s runs a selection of thousands of classes', async (runner) => {
  const names = Array.from({ length: 3000 }, (_, index) => `WithALongEnoughName${index}`);
  const nested = names.map((name) => `public static class ${name} { @Test public void a() {} }`);
  const apk = await junit4Apk('Many', nested.join('\n'));
  const { status, verdicts } = await runTests(device.serial, [
    '--apk',
    apk,
    '--runner',
    runner,
    ...classes(...names.slice(1)),
  ]);
  expect([status, new Set(verdicts).size]).toEqual([0, 2999]);
});

test('the adb server is started on the configured port, and left running', async () => {
  const env = { ANDROID_ADB_SERVER_PORT: String(await freePort()), ADB_LOCAL_TRANSPORT_MAX_PORT: '0' };
  onTestFinished(() => execa(inject('adb'), ['kill-server'], { env, timeout: 20_000, reject: false }));
  expect((await artrun(['devices', '--json'], { env })).exitCode).toBe(0);
  const { stderr } = await execa(inject('adb'), ['devices'], { env, timeout: 20_000 });
  expect(stderr).not.toContain('daemon');
});

test('artrun devices lists the device with its API level and ABIs', async () => {
  const [level, abi] = (await device.shell('getprop ro.build.version.sdk; getprop ro.product.cpu.abi')).split('\n');
  const { devices } = JSON.parse((await artrun(['devices', '--json'])).stdout);
  const ours = devices.find(({ serial }) => serial === device.serial);
  expect(ours).toMatchObject({ state: 'device', apiLevel: Number(level), abis: expect.arrayContaining([abi]) });
  expect((await artrun(['devices'])).stdout).toMatch(new RegExp(`^${device.serial} +device .* ${level} +${abi}`, 'm'));
});
