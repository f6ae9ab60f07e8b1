import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, beforeAll, describe, expect, inject, test } from 'vitest';
import { buildApk, JUNIT_4 } from '../../scripts/support/toolchain.js';
import { APP, notesApks, TESTS } from '../fixtures/instrumentation/apks.js';
import { ANDROID_BUILD_MS, androidApks } from '../support/android-build.js';
import { artrun, classes, project, runTests, stopAfterTest, transcript } from '../support/cli.js';
import { hasVirtualDevice, leftovers, useDevice } from '../support/device.js';

const SERVER = "a 'b' $c=é";
const device = useDevice();
let apks;
beforeAll(async () => void (apks = await notesApks()));
afterEach(() => device.shell(`pm uninstall ${TESTS}; pm uninstall ${APP}`));

const inputs = (app = 'app') => ['--apk', apks.tests, ...(app ? ['--apk', apks[app]] : [])];
const run = (words, app, options) => runTests(device.serial, [...inputs(app), '--instrument', ...words], options);
const installed = async () => (await device.shell('pm list packages')).match(/com\.example\.notes\S*/g)?.sort() ?? [];
const installs = ({ text }) => text.match(/(?<=installing )\S+/g) ?? [];
const TEMPLATE = classes('TemplateTest');

async function install(name) {
  await execa(inject('adb'), ['-s', device.serial, 'push', apks[name], '/data/local/tmp/own.apk'], { timeout: 30_000 });
  expect(await device.shell('pm install -t /data/local/tmp/own.apk; rm /data/local/tmp/own.apk')).toBe('Success');
}

describe('without --instrument', () => {
  test('a test that needs it is not run, until the user accepts the skip', async () => {
    const words = [...inputs(), ...classes('TemplateTest', 'PlainTest')];
    const outcome = await runTests(device.serial, words);
    expect(outcome.verdicts).toEqual(['TemplateTest#useAppContext not-run', 'PlainTest#mentionsContext passed']);
    expect(outcome.text).toMatch(/--instrument installs the APKs.*--no-instrument/);
    expect([outcome.status, installs(outcome)]).toEqual([1, []]);
    const byFlag = await runTests(device.serial, [...words, '--no-instrument']);
    const byConfig = await runTests(device.serial, words, {
      cwd: project({ 'artrun.config.json': '{"instrument": false}' }),
    });
    for (const { status, verdicts } of [byFlag, byConfig]) {
      expect([status, verdicts[0]]).toEqual([0, 'TemplateTest#useAppContext skipped']);
    }
  });
});

describe('--instrument', () => {
  test('for the classes that need it runs a whole module, plain tests first, and leaves the device as it was', async () => {
    const cwd = project();
    const words = [
      '--instrument-needed',
      '--exclude',
      'HangTest',
      '--exclude',
      'FlakyTest',
      '-e',
      `server=${SERVER}`,
      '--junit',
      'results.xml',
      '--show-output',
    ];
    const outcome = await run(words, 'app', { cwd });
    expect(outcome.verdicts[0], outcome.text).toBe('PlainTest#mentionsContext passed');
    expect(outcome.verdicts.toSorted()).toEqual([
      ...['hasArguments', 'hasItsApplication', 'hasTheManifestsRunner', 'keepsPreferences', 'runsOnTheMainThread'].map(
        (name) => `AppTest#${name} passed`,
      ),
      'AppTest#waitsForTheFuture skipped',
      'AssumingTest#t skipped',
      'CrashTest#a passed',
      ...['b_throwsOnTheMainThread', 'c_segfaults', 'd_exits'].map((name) => `CrashTest#${name} crashed`),
      'CrashTest#e passed',
      ...['IgnoredTest#t skipped', 'IgnoredTest#u skipped'],
      ...['InvalidTest#initializationError failed', 'InvalidTest#t not-run'],
      'LegacyTest#testIt passed',
      ...['MemberTest#a_exits crashed', 'MemberTest#b_followsItsSuite passed'],
      'PlainTest#mentionsContext passed',
      ...['PosingTest#asAPass failed', 'PosingTest#next passed'],
      ...['RowsTest#t[0] passed', 'RowsTest#t[1] crashed', 'RowsTest#t[2] passed', 'RowsTest#t[3] failed'],
      ...['SetUpTest#initializationError failed', 'SetUpTest#t not-run'],
      ...['TearDownTest#executionError failed', 'TearDownTest#t passed'],
      'TemplateTest#useAppContext passed',
      ...['VerdictsTest#assumes skipped', 'VerdictsTest#before passed', 'VerdictsTest#fails failed'],
      ...['VerdictsTest#isIgnored skipped', 'VerdictsTest#throwsInLines failed'],
    ]);
    expect(outcome.status).toBe(1);

    const failed = outcome.result('VerdictsTest#fails');
    expect(failed).toMatchObject({ stdout: 'printed\n', failures: [{ expected: '1', actual: '2' }] });
    expect(failed.log.filter(({ tag }) => tag === 'Notes').map(({ message }) => message)).toEqual(['about to fail']);
    expect(outcome.text).toMatch(/VerdictsTest#fails \| printed/);
    expect(outcome.result('AssumingTest#t').reason).toBe('no network');
    expect(outcome.result('CrashTest#b_throwsOnTheMainThread').reason).toContain('IllegalStateException');
    expect(outcome.result('CrashTest#c_segfaults').reason).toContain('SIGSEGV');
    expect(outcome.result('CrashTest#d_exits').reason).toContain('System.exit(0)');
    expect(readFileSync(join(cwd, 'results.xml'), 'utf8')).toContain('name="useAppContext"');
    expect(JSON.stringify(outcome.events)).not.toContain(SERVER);
    expect([await installed(), await leftovers(device.serial)]).toEqual([[], []]);
  });

  test('retries only the failure, and a time-out costs one test', async () => {
    const flaky = await run([...classes('FlakyTest'), '--retries', '1']);
    expect(flaky.verdicts.toSorted()).toEqual(['FlakyTest#failsOnce passed', 'FlakyTest#runsOnce passed']);
    expect(flaky.result('FlakyTest#failsOnce').earlierAttempts).toMatchObject([{ verdict: 'failed' }]);
    const hung = await run([...classes('HangTest'), '--timeout', '3']);
    expect(hung.verdicts).toEqual(['HangTest#a_hangs timed-out', 'HangTest#b passed']);
  });

  test('keeps to the selection, and to its shard', async () => {
    const sized = await run(['-e', 'size=small', '-e', `package=${APP}`]);
    expect(sized.verdicts).toEqual(['VerdictsTest#before passed']);
    const selection = classes('CrashTest#e', 'IgnoredTest#u', 'TemplateTest');
    const shards = [
      await run([...selection, '--shard', '1/2']),
      await run([...selection, '--shard', '2/2', '--jobs', '2']),
    ];
    expect(shards.map(({ status, verdicts }) => status === 0 && verdicts.length > 0)).toEqual([true, true]);
    expect(shards.flatMap(({ verdicts }) => verdicts).sort()).toEqual([
      'CrashTest#e passed',
      'IgnoredTest#u skipped',
      'TemplateTest#useAppContext passed',
    ]);
  });

  test('for those alone installs nothing for plain tests, and artrun list tells the two kinds apart', async () => {
    expect(installs(await run(['--instrument-needed', ...classes('PlainTest')]))).toEqual([]);
    const { stdout } = await artrun([
      'list',
      ...inputs(),
      '--instrument-needed',
      ...classes('PlainTest', 'TemplateTest'),
    ]);
    expect(stdout).toMatch(/PlainTest +spec: .*TemplateTest +am instrument: /s);
  });
});

describe('the APKs of the Android Gradle plugin', { timeout: ANDROID_BUILD_MS }, () => {
  test.for([[['appTests', 'app']], [['libraryTests']]])('%j run whole', async ([names], { skip }) => {
    const built = (await androidApks()) ?? skip();
    const words = [...names.flatMap((name) => ['--apk', built[name]]), '--instrument', '-e', 'server=a b=c'];
    const { status, verdicts, text } = await runTests(device.serial, words);
    expect(status, text).toBe(0);
    expect(verdicts).toContain('ExampleInstrumentedTest#useAppContext passed');
  });
});

describe('installing', () => {
  test('is done only for what changed, with --keep-installed', async () => {
    expect(installs(await run([...TEMPLATE, '--keep-installed']))).toEqual(['app.apk', 'tests.apk']);
    expect(await installed()).toEqual([APP, TESTS]);
    const again = await run([...TEMPLATE, '--keep-installed']);
    expect([again.status, installs(again)]).toEqual([0, []]);
    expect(installs(await run([...TEMPLATE, '--keep-installed'], 'laterApp'))).toEqual(['laterApp.apk']);
  });

  test.runIf(hasVirtualDevice)('keeps an app that was there, with its data', async () => {
    await install('app');
    await device.shell(`echo mine >/data/data/${APP}/note`);
    const updated = await run(TEMPLATE, 'laterApp');
    expect(updated).toMatchObject({ status: 0, text: expect.stringContaining('stays with its data') });
    expect((await run(TEMPLATE, '')).status).toBe(0);
    expect([await installed(), await device.shell(`cat /data/data/${APP}/note`)]).toEqual([[APP], 'mine']);
  });

  test.each([
    ['foreignApp', 'app', /already has com\.example\.notes, signed with another key.*uninstall com\.example\.notes/s],
    ['foreignApp', '', /the test APK is signed with another key than com\.example\.notes/],
    ['laterApp', 'app', /VERSION_DOWNGRADE.*the device has a later version/s],
  ])('over %s, with the input %j, is refused and removes nothing', async (present, given, error) => {
    await install(present);
    const outcome = await run(TEMPLATE, given);
    expect(outcome.text).toMatch(error);
    expect(outcome.verdicts).toEqual(['TemplateTest#useAppContext not-run']);
    expect([outcome.status, await installed()]).toEqual([3, [APP]]);
  });

  test.each([
    ['', [], 'which is neither an input nor on'],
    ['app-unsigned', [], 'sign the APK'],
    ['app', ['-e', 'log=true'], '-e log cannot be used with --instrument'],
  ])('with the app %j and %j is an error', async (app, words, error) => {
    const outcome = await run([...TEMPLATE, ...words], app);
    expect(outcome).toMatchObject({ status: 2, text: expect.stringContaining(error) });
    expect(await installed()).toEqual([]);
  });

  test('needs an archive with a manifest', async () => {
    const sources = {
      'androidx/test/espresso/Espresso.java': 'package androidx.test.espresso; public class Espresso {}',
      'Screen.java':
        'public class Screen { @org.junit.Test public void t() { new androidx.test.espresso.Espresso(); } }',
    };
    const outcome = await runTests(device.serial, [
      '--apk',
      await buildApk({ sources, libraries: [JUNIT_4] }),
      '--instrument',
    ]);
    expect(outcome).toMatchObject({ status: 2, text: expect.stringContaining('it has no AndroidManifest.xml') });
  });

  test.each(['SIGINT', 'SIGKILL'])('is undone after %s in a test', async (signal) => {
    const running = artrun([
      'test',
      '-s',
      device.serial,
      ...inputs(),
      '--instrument',
      ...classes('HangTest'),
      '--logcat',
    ]);
    stopAfterTest(running);
    await transcript(running.stdout, running.stderr).until(/hanging/);
    running.kill(signal);
    await running;
    await expect.poll(installed, { timeout: 30_000 }).toEqual([]);
    expect(await device.shell(`pidof ${APP}`)).toBe('');
  });
});
