// Android's framework and AndroidX Test's filters and arguments, without Instrumentation.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { builtOnce, JUNIT_4, writeFiles } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { FRAMEWORK_CLASSES, OKHTTP_CLASSES } from '../fixtures/android/framework-classes.js';
import { androidSdk } from '../support/android-sdk.js';
import { artrun, classes, project, runTests } from '../support/cli.js';
import { hasVirtualDevice, startDevice, useDevice } from '../support/device.js';

const device = useDevice();
const timeout = 600_000;
const LIBRARIES = [JUNIT_4, 'androidx.test:runner:1.6.2@aar', 'androidx.test.ext:junit:1.2.1@aar'];

let inputs, options;
beforeAll(async () => {
  const sources = await builtOnce(['framework', FRAMEWORK_CLASSES], (at) => void writeFiles(at, FRAMEWORK_CLASSES));
  inputs = ['--src', sources, ...LIBRARIES.flatMap((library) => ['--dependency', library])];
  options = { timeout, env: { ANDROID_HOME: await androidSdk() } };
});

const run = (...words) => runTests(device.serial, [...inputs, ...words], options);
const changesOfLauncher = ({ events }) =>
  events.flatMap(({ type, message }) => (type === 'notice' && message.includes('app_process') ? message : []));

describe('the launcher', { timeout }, () => {
  test('changes at the first test that needs a native, whose class keeps its state and its failures', async () => {
    const outcome = await run(...classes('LogTest'));
    expect(outcome.verdicts, outcome.text).toEqual(['LogTest#a passed', 'LogTest#b passed', 'LogTest#c failed']);
    expect(changesOfLauncher(outcome)).toEqual([expect.stringMatching(/^demo\.LogTest needs android\./)]);
    expect(outcome.result('LogTest#b').earlierAttempts).toBeUndefined();
    expect(outcome.result('LogTest#c').log.map(({ message }) => message)).toContain('about to fail');
  });

  test.each([
    ['SetUpTest', ['t']],
    ['RowsTest', ['t[0]', 't[1]']],
    ['CaughtTest', ['t']],
  ])('changes for %s', async (name, tests) => {
    const { verdicts, status, text } = await run(...classes(name));
    expect([verdicts, status], text).toEqual([tests.map((each) => `${name}#${each} passed`), 0]);
  });

  test('has a main Looper, where an exception costs one test', async () => {
    const { verdicts, result, text } = await run(...classes('LooperTest'));
    expect(
      verdicts.map((line) => line.split(' ')[1]),
      text,
    ).toEqual(['passed', 'failed', 'passed']);
    expect(result('LooperTest#bThrowsOnTheMainThread').failures[0].message).toBe('from a message');
  });

  test('stays as the user named it', async () => {
    const outcome = await run(...classes('CaughtTest', 'SetUpTest'), '--launcher', 'dalvikvm');
    expect([outcome.status, changesOfLauncher(outcome)]).toEqual([1, []]);
    expect(outcome.text).toContain('try --launcher app_process');
  });

  test('is chosen for a program by what it calls', async () => {
    const { stdout, stderr } = await artrun(['run', '-s', device.serial, ...inputs, '--main', 'Logs'], options);
    expect(stdout, stderr).toBe((await device.shell('getprop ro.build.version.sdk')).trim());
    expect(stderr).toContain('under app_process');
  });

  test('lets OkHttp pass at the first try', async () => {
    const libraries = [JUNIT_4, 'com.squareup.okhttp3:mockwebserver:3.14.9'].flatMap((it) => ['--dependency', it]);
    const { verdicts, text } = await runTests(device.serial, ['--src', project(OKHTTP_CLASSES), ...libraries], options);
    expect(verdicts, text).toEqual(['HttpTest#gets passed']);
  });
});

describe("AndroidJUnitRunner's", { timeout }, () => {
  test('arguments reach tests as they were given, on dalvikvm, and no report', async () => {
    const outcome = await run(...classes('ArgumentsTest', 'PlainTest'), '-e', "server=a b=c $HOME 'é'");
    expect([outcome.status, outcome.results.length, changesOfLauncher(outcome)], outcome.text).toEqual([0, 2, []]);
    expect(JSON.stringify(outcome.events)).not.toContain('b=c');
  });

  test('filters skip methods, rows and whole classes', async () => {
    const { verdicts, status, result, text } = await run('--filter', 'Filter*', '--exclude', '*.onDevice');
    expect(verdicts.sort(), text).toEqual([
      'FilterClassTest#t skipped',
      ...['kept[0] passed', 'kept[1] passed', 'suppressed skipped'].map((line) => `FilterRowsTest#${line}`),
      ...['from24 passed', 'from99 skipped', 'large passed', 'suppressed skipped', 'until23 skipped'].map(
        (line) => `FilterTest#${line}`,
      ),
      ...['testFuture skipped', 'testKept passed'].map((line) => `FilterThreeTest#${line}`),
    ]);
    expect(status).toBe(0);
    expect(result('FilterTest#from99').reason).toMatch(/^@SdkSuppress\(minSdkVersion = 99\), and the device has API/);
  });

  test.each([
    ['size=large', ['FilterTest#large passed']],
    ['size=medium', ['FilterRowsTest#kept[0] passed', 'FilterRowsTest#kept[1] passed']],
    ['class=demo.FilterTest#from24', ['FilterTest#from24 passed']],
  ])('-e %s selects', async (argument, expected) => {
    const { verdicts, text } = await run('-e', argument);
    expect(verdicts, text).toEqual(expected);
  });

  test.skipIf(!hasVirtualDevice)('filters decide for each device', async () => {
    const own = readFileSync(join(packageFile('virtual-device'), 'overlay', 'system', 'build.prop'), 'utf8');
    const properties = `${own.replace(/^ro\.hardware=.*$/m, '')}\nro.hardware=ranchu\n`;
    const emulator = await startDevice({ overlay: project({ 'system/build.prop': properties }) });
    onTestFinished(emulator.stop);
    const { results, text } = await run('-s', emulator.serial, '--each-device', ...classes('FilterTest#onDevice'));
    const byDevice = Object.fromEntries(results.map((each) => [each.device, each.verdict]));
    expect(byDevice, text).toEqual({ [device.serial]: 'passed', [emulator.serial]: 'skipped' });
  });
});
