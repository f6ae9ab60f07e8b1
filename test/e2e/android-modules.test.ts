// What a module's own runner, manifest and settings do to a run, and what it takes to install it on today's phones.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { jupiterApk } from '../fixtures/instrumentation/jupiter.js';
import { minifiedApk } from '../fixtures/instrumentation/minified.js';
import { SHOP, shopApk, STORE, storeApks, utilityApk } from '../fixtures/instrumentation/shop.js';
import { builtFile } from '../fixtures/phones.js';
import { startAlteredDevice } from '../fixtures/workflow/altered-device.js';
import { artrun, classes, project, runTests, stopAfterTest, transcript } from '../support/cli.js';
import { adbShell, hasVirtualDevice, startDevice, useDevice } from '../support/device.js';

const device = useDevice();
let apk;
beforeAll(async () => void (apk = await shopApk()));

const direct = (words, options) => runTests(device.serial, ['--apk', apk, ...words], options);
const run = (words, options) => direct(['--instrument', ...words], options);
const processesOf = ({ results }) => new Set(results.flatMap(({ stdout }) => stdout?.match(/^\d+$/gm) ?? [])).size;
const problems = ({ verdicts }) => verdicts.filter((line) => !/ (passed|skipped)$/.test(line));
const IN_PROCESSES = classes('ATest', 'BTest', 'DataTest');

describe("the module's runner", () => {
  test('runs every class in one process, with its filters and the arguments of its manifest', async () => {
    const whole = await run(['--fail-fast', '--jobs', '2']);
    expect([whole.status, processesOf(whole)], whole.text).toEqual([0, 1]);
    expect(whole.verdicts).toEqual(
      expect.arrayContaining(['ATest#t passed', 'DataTest#startsEmpty[1] passed', 'TabletTest#any passed']),
    );
    expect(whole.result('TabletTest#wide')).toMatchObject({
      verdict: 'skipped',
      reason: "the module's runner leaves it out",
    });
    expect(whole.verdicts.join()).not.toContain('ManualTest');
    const selected = await run(IN_PROCESSES);
    expect([selected.verdicts.length, selected.status, processesOf(selected)]).toEqual([4, 0, 1]);
  });

  test('has its say on a class in which artrun sees no test', async () => {
    const { verdicts, status } = await run(['-e', `runnerBuilder=${SHOP}.Stories`]);
    expect([status, problems({ verdicts })]).toEqual([1, ['CheckoutStory#told failed']]);
  });

  test('runs only the classes that need it under --instrument-needed', async () => {
    const { verdicts, text } = await direct(['--instrument-needed', ...classes('ATest', 'TabletTest')]);
    expect(verdicts, text).toEqual(['ATest#t failed', 'TabletTest#any passed', 'TabletTest#wide skipped']);
  });

  test.each([
    ['set-up', ['BTest#initializationError crashed', 'BTest#t not-run']],
    ['tear-down', ['ATest#executionError crashed']],
    ['parameters', ['DataTest#initializationError crashed', 'DataTest#startsEmpty not-run']],
    ['later', ['ATest#executionError failed', 'BTest#t crashed']],
  ])('that dies in %s costs only the class that is to blame', async (place, expected) => {
    const outcome = await run(['-e', `die=${place}`]);
    expect(problems(outcome).sort(), outcome.text).toEqual(expected);
    expect(outcome.verdicts).toContain('ThreadTest#t passed');
  });

  test('that dies in a test after a failed assumption of another class blames the test', async () => {
    const outcome = await run(['-e', 'die=group', ...classes('GroupTest')]);
    expect(problems(outcome), outcome.text).toEqual([expect.stringMatching(/^GroupTest\$\w+#t crashed$/)]);
  });

  test('that dies as it starts leaves no class green', async () => {
    const outcome = await run(['-e', 'die=start', ...classes('ATest', 'BTest')]);
    expect(outcome.verdicts).toEqual(
      ['ATest', 'BTest'].flatMap((it) => [`${it}#initializationError crashed`, `${it}#t not-run`]),
    );
  });

  test.runIf(hasVirtualDevice)('has one process on each device that shares the work', async () => {
    const other = await startDevice();
    onTestFinished(other.stop);
    const outcome = await run(['-s', other.serial]);
    const alone = await run([]);
    expect(outcome.verdicts.toSorted(), outcome.text).toEqual(alone.verdicts.toSorted());
    expect(new Set(outcome.results.map((result) => result.device)).size).toBe(2);
    expect(processesOf(outcome)).toBeLessThanOrEqual(2);
  });
});

describe('a direct run', () => {
  test("fails a test for an exception on another thread, and follows inherited annotations and the manifest's", async () => {
    const thrown = await direct(['-e', 'throws=yes', ...classes('ThreadTest', 'HeirTest', 'ManualTest')]);
    expect(thrown.verdicts, thrown.text).toEqual(['ThreadTest#t failed', 'HeirTest#t passed']);
    expect(thrown.text).toContain('the worker is broken');
    expect((await direct(['-e', `annotation=${SHOP}.Slow`])).verdicts).toEqual(['HeirTest#t passed']);
    const rest = await direct(['-e', `notAnnotation=${SHOP}.Slow`, ...classes('ThreadTest', 'HeirTest', 'ManualTest')]);
    expect(rest.verdicts).toEqual(['ThreadTest#t passed']);
  });

  test("leaves a custom filter, and the app's use of the key store, to Instrumentation", async () => {
    expect((await direct(classes('TabletTest'))).result('TabletTest#any').reason).toContain(
      `filter of @${SHOP}.OnTablet`,
    );
    const { tests, feature, base } = await storeApks();
    const { verdicts, result } = await runTests(
      device.serial,
      [tests, feature, base].flatMap((it) => ['--apk', it]),
    );
    expect(verdicts).toEqual(['VaultTest#t not-run', 'ScanTest#t passed']);
    expect(result('VaultTest#t').reason).toContain(`AndroidKeyStore, through ${STORE}.Vault`);
  });
});

describe("the Orchestrator's ways", () => {
  const EMPTY = [...classes('DataTest'), '-e', 'wantsEmpty=yes'];

  test('give each case a process, and clear the data only when asked', async () => {
    const isolated = await run([...EMPTY, '--isolate', 'test']);
    expect([problems(isolated), processesOf(isolated)]).toEqual([['DataTest#startsEmpty[1] failed'], 2]);
    for (const words of [['--clear-package-data'], ['-e', 'clearPackageData=true']]) {
      const cleared = await run([...EMPTY, '--isolate', 'test', ...words]);
      expect(cleared.verdicts).toEqual(['DataTest#startsEmpty[0] passed', 'DataTest#startsEmpty[1] passed']);
    }
  });

  test.runIf(hasVirtualDevice)('leave the data alone for an argument that only the Orchestrator reads', async () => {
    onTestFinished(() => device.shell(`pm uninstall ${SHOP}`));
    await run([...EMPTY, '--keep-installed']);
    await run([...classes('ATest'), '-e', 'clearPackageData=true']);
    await run([...classes('ATest'), '-e', 'clearPackageData=true', '--isolate', 'test', '--no-clear-package-data']);
    expect(await device.shell(`ls /data/data/${SHOP}/files`)).toBe('used');
  });
});

describe.runIf(hasVirtualDevice)('settings', () => {
  const scale = () => device.shell('cat /data/system/window_animation_scale');
  const printed = ({ result }) => ['animations', 'camera'].map((name) => result(`DeviceTest#${name}`).stdout.trim());
  afterEach(() => device.shell(`pm uninstall ${SHOP}`));

  test('turn animations off, and reach pm even if the APK is installed', async () => {
    expect(printed(await run([...classes('DeviceTest'), '--keep-installed']))).toEqual(['1.0', 'false']);
    expect(printed(await run([...classes('DeviceTest'), '--disable-animations', '--install-option=-d -g']))).toEqual([
      '0.0',
      'true',
    ]);
    expect(await scale()).toBe('1.0');
    const refused = await run([...classes('DeviceTest'), '--install-option=--no-such;reboot']);
    expect(refused).toMatchObject({
      status: 2,
      text: expect.stringMatching(/Unknown option --no-such;reboot.*--install-option/s),
    });
  });

  test('of animations are undone though artrun is killed', async () => {
    const words = ['--instrument', '--disable-animations', '--logcat', '-e', 'die=hang', ...classes('DeviceTest')];
    const running = artrun(['test', '-s', device.serial, '--apk', apk, ...words]);
    stopAfterTest(running);
    await transcript(running.stdout, running.stderr).until(/hanging/);
    running.kill('SIGKILL');
    await expect.poll(scale, { timeout: 30_000 }).toBe('1.0');
    await expect.poll(() => device.shell(`pm path ${SHOP}`), { timeout: 30_000 }).toBe('');
  });
});

describe.runIf(hasVirtualDevice)('what tests write', () => {
  const SHOOT = [...classes('ShotTest'), '-e', 'shoots=yes', '--out', 'out'];
  const SERVICE = ['-e', 'useTestStorageService=true'];
  const filesOf = ({ events }) =>
    events
      .filter(({ type }) => type === 'test-output')
      .map(({ test, files }) => [test?.name, ...files])
      .sort();
  const WRITTEN = [
    ['first', 'shots/a #1 _b__.png'],
    ['second', 'failure.png'],
  ];

  test('is fetched, and linked from its test in the HTML report', async () => {
    const cwd = project();
    const outcome = await run([...SHOOT, '--html', 'report.html', '--retries', '1'], { cwd });
    expect(filesOf(outcome), outcome.text).toEqual([WRITTEN[0], ['second', 'failure-2.png'], WRITTEN[1]]);
    expect(readdirSync(cwd).sort()).toEqual(['.artrun', 'out', 'report.html']);
    expect(readdirSync(join(cwd, 'out', 'artrun-output'))).toContain('failure.png');
    const page = JSON.parse(/id="data"[^>]*>(.*?)<\/script>/s.exec(readFileSync(join(cwd, 'report.html'), 'utf8'))[1]);
    const linked = page.tests.map((test) =>
      test[5].files.map(([, href]) => readFileSync(join(cwd, decodeURIComponent(href)), 'utf8')),
    );
    expect(linked).toEqual([['shots/a #1 <b>?.png'], ['failure.png', 'failure.png']]);
    expect(await device.shell('find /sdcard/ -type f')).toBe('');
  });

  test('goes through the storage service where that is given, and to plain files where it is not', async () => {
    const without = await run([...SHOOT, ...SERVICE]);
    expect([filesOf(without), without.text]).toEqual([WRITTEN, expect.stringContaining('the runner uses plain files')]);
    await device.shell(
      'mkdir -p /sdcard/googletest/test_outputfiles; echo old >/sdcard/googletest/test_outputfiles/old',
    );
    const utilities = [await utilityApk('services'), await utilityApk('orchestrator')].flatMap((it) => [
      '--util-apk',
      it,
    ]);
    const served = await run([...SHOOT, ...SERVICE, ...utilities]);
    expect(filesOf(served), served.text).toEqual(WRITTEN);
    expect(served.text.match(/(?<=installing )\S+/g)).toEqual(['services.apk', 'shop.apk']);
    expect(await device.shell('ls /sdcard/googletest/test_outputfiles; pm list packages')).toMatch(
      /failure.png\nold\nshots\npackage:android$/,
    );
  });
});

test('the tests of an APK in which R8 has renamed JUnit are found through its mapping', async () => {
  const { apk, mapping } = await minifiedApk();
  expect(readFileSync(mapping, 'utf8')).toMatch(/^org\.junit\.Test -> (?!org\.junit\.Test:)/m);
  const run = (...words) => runTests(device.serial, ['--apk', apk, ...words]);
  expect(await run('--instrument')).toMatchObject({ status: 2, text: expect.stringMatching(/renamed.*--mapping/) });
  const whole = await run('--instrument', '--mapping', mapping);
  expect(whole.verdicts.toSorted(), whole.text).toEqual([
    'PricesTest#adds passed',
    'PricesTest#assumes skipped',
    'PricesTest#off skipped',
    'RowsTest#t[0] passed',
    'RowsTest#t[1] passed',
  ]);
  expect((await run('--instrument', '--mapping', mapping, '--class', 'RowsTest#t')).verdicts).toHaveLength(2);
  expect((await run('--mapping', mapping)).result('PricesTest#adds')).toMatchObject({ verdict: 'not-run' });
});

describe('an app in parts', () => {
  test('is installed whole, once, and not without its base', async () => {
    const { base, ...rest } = await storeApks();
    const words = [...Object.values(rest).flatMap((it) => ['--apk', it]), '--instrument', ...classes('ScanTest')];
    const alone = await runTests(device.serial, words);
    expect(alone).toMatchObject({ status: 2, text: expect.stringContaining('cannot be installed without its base') });
    onTestFinished(() => device.shell(`pm uninstall ${STORE}.test; pm uninstall ${STORE}`));
    const first = await runTests(device.serial, [...words, '--apk', base, '--keep-installed']);
    expect(first).toMatchObject({
      status: 0,
      text: expect.stringContaining('installing base.apk and camera.apk and german.apk'),
    });
    const again = await runTests(device.serial, [...words, '--apk', base]);
    expect(again).toMatchObject({ status: 0, text: expect.not.stringContaining('installing') });
  });
});

describe.runIf(hasVirtualDevice)('on Android 8.1', () => {
  test('--mode aot is refused, since ART would not find the compiled code', async () => {
    const { serial } = await startAlteredDevice({ properties: { 'ro.build.version.sdk': 27 } });
    const outcome = await runTests(serial, ['--apk', apk, '--mode', 'aot', ...classes('HeirTest')]);
    expect(outcome).toMatchObject({ status: 3, text: expect.stringContaining('use a device with API 28, or 31') });
  });
});

describe.runIf(hasVirtualDevice)('a current phone', () => {
  test('takes an old target SDK, beside Secure Folder, for the user in front', async () => {
    const { serial } = await startAlteredDevice({ properties: { 'ro.build.version.sdk': 34 } });
    await adbShell(serial, 'mkdir -p /data/system/users; echo closed >/data/system/users/150; am switch-user 10');
    expect(await adbShell(serial, 'pm list packages -u 2>&1')).toContain('SecurityException');
    const outcome = await runTests(serial, [
      '--apk',
      apk,
      '--instrument',
      ...classes('DeviceTest#folder'),
      '--keep-installed',
      '--clear-package-data',
    ]);
    expect(outcome.result('DeviceTest#folder').stdout, outcome.text).toBe(`/data/user/10/${SHOP}\n`);
    expect(await adbShell(serial, `pm path --user 0 ${SHOP}`)).toBe('');
    expect(await adbShell(serial, `pm install /data/app/${SHOP}/base.apk`)).toContain(
      'INSTALL_FAILED_DEPRECATED_SDK_VERSION',
    );
  });

  test('that adb lists twice is one device', async () => {
    const files = { 'system/build.prop': `${builtFile('system/build.prop')}ro.serialno=R5CT1234\n` };
    const { serial } = await startAlteredDevice({ files });
    const twin = serial.replace('127.0.0.1', 'localhost');
    await execa(inject('adb'), ['connect', twin], { timeout: 30_000 });
    onTestFinished(() => execa(inject('adb'), ['disconnect', twin], { timeout: 30_000 }));
    const words = ['--apk', apk, '--instrument', ...IN_PROCESSES, '-s', twin, '-s', device.serial];
    const { status, events, text } = await runTests(serial, words);
    const joined = events.flatMap((event) => (event.type === 'device-joined' ? event.device.serial : []));
    expect([status, joined.sort()], text).toEqual([0, [serial, device.serial].sort()]);
  });

  test('whose Play Protect holds the install gets a look', async () => {
    await device.shell('mkdir -p /data/system; touch /data/system/verifier-asks');
    const running = artrun(['test', '-s', device.serial, '--apk', apk, '--instrument', ...classes('ATest')]);
    stopAfterTest(running);
    await transcript(running.stdout, running.stderr).until(/look at its screen/);
    await device.shell('rm /data/system/verifier-asks');
    expect((await running).exitCode).toBe(0);
  });
});

describe('JUnit 5', () => {
  const five = async (...words) => runTests(device.serial, ['--apk', await jupiterApk(), '--instrument', ...words]);
  const ROWS = ['named', 'rows[1]', 'rows[2]', 'rows[3]', 'takes']
    .map((name) => `RowsTest#${name} passed`)
    .concat('RowsTest$Inner#deep passed');
  const MORE = ['adds_up passed', 'inherited passed', 'made[1] passed', 'off skipped', 'tagged skipped'].map(
    (it) => `MoreTest#${it}`,
  );
  const BOTH = classes('RowsTest', 'MoreTest');

  test('runs in one process under the names of a direct run, and a failure that its runner drops is not green', async () => {
    const outcome = await five();
    expect(outcome.verdicts.toSorted(), outcome.text).toEqual([
      ...MORE,
      ...ROWS,
      'SetUpTest#t not-run',
      'WordyTest#it works passed',
      'WordyTest#works skipped',
    ]);
    expect([outcome.status, processesOf(outcome)]).toEqual([1, 1]);
  });

  test.each([
    [['RowsTest#rows'], ROWS.slice(1, 4)],
    [['RowsTest#named', 'RowsTest#rows', 'RowsTest$Inner'], ROWS.toSpliced(4, 1)],
    [
      ['MoreTest#inherited', 'RowsTest#takes'],
      [MORE[1], ROWS[4]],
    ],
    [
      ['MoreTest#adds_up', 'MoreTest#made'],
      [MORE[0], MORE[2]],
    ],
  ])('selects %j', async (names, expected) => {
    const outcome = await five(...classes(...names));
    expect([outcome.verdicts.toSorted(), outcome.status], outcome.text).toEqual([expected, 0]);
  });

  test('gives each method a process', async () => {
    const outcome = await five(...classes('RowsTest'), '--isolate', 'test');
    expect([outcome.verdicts.toSorted(), processesOf(outcome)], outcome.text).toEqual([ROWS, 4]);
  });

  test('retries a case, a named test and an inherited one', async () => {
    const outcome = await five(...BOTH, '--retries', '1', '-e', 'flaky=b,named,inherited');
    expect(outcome.verdicts.toSorted(), outcome.text).toEqual([...MORE, ...ROWS]);
    expect(
      outcome.results
        .filter((it) => it.earlierAttempts)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['inherited', 'named', 'rows[2]']);
  });

  test('loses only the later cases of a method to a crash', async () => {
    const outcome = await five(...BOTH, '-e', 'die=b');
    expect(problems(outcome), outcome.text).toEqual(['RowsTest#rows[2] crashed', 'RowsTest#rows[3] not-run']);
    expect(outcome.verdicts).toHaveLength(ROWS.length + MORE.length);
  });

  test('runs directly where the runner cannot run it', async () => {
    const words = ['--apk', await jupiterApk({ hasBridge: false }), '--instrument', ...classes('RowsTest')];
    const outcome = await runTests(device.serial, words);
    expect([outcome.verdicts.toSorted(), outcome.text]).toEqual([ROWS, expect.not.stringContaining('installing')]);
  });
});
