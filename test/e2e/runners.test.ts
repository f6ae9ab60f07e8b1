// Discovery, suites and the runners, on one APK that mixes JUnit 3, 4 and 5.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildApk, junit5, JUNIT_4, JUNIT_5 } from '../../scripts/support/toolchain.js';
import { java, JUPITER } from '../fixtures/plan/planning.js';
import { mixedApk } from '../fixtures/runners/mixed-apk.js';
import { artrun, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();
const newest = () => mixedApk('5.14.1', 'junit:junit:4.13.2', { isRecent: true });
const oldest = () => mixedApk('5.8.2', 'junit:junit:4.12', { isRecent: false });
const classes = (...names) => names.flatMap((name) => ['--class', name]);

describe.each([
  ['5.14 and 4.13', newest],
  ['5.8 and 4.12', oldest],
])('JUnit %s', (_, build) => {
  describe.each(['auto', 'junit', 'console'])('--runner %s', (runner) => {
    let apk, run;
    const runWith = (...words) => runTests(device.serial, [...apk.inputs, '--runner', runner, ...words]);
    const traces = (name) =>
      run
        .result(name)
        .failures.map(({ trace }) => trace)
        .join('');
    beforeAll(async () => {
      apk = await build();
      const cwd = mkdtempSync(join(tmpdir(), 'artrun-test-'));
      run = await runTests(device.serial, [...apk.inputs, '--runner', runner], { cwd });
      return () => rmSync(cwd, { recursive: true });
    });

    test('gives every test of every kind its verdict, once', () => {
      expect(run.verdicts.toSorted()).toEqual(apk.verdicts);
      expect(run.status).toBe(1);
    });

    test('reports values, output, reasons and display names', () => {
      for (const name of ['Plain4#fails', 'Plain5#fails', 'Three#testFails']) {
        expect(run.result(name).failures).toMatchObject([{ expected: 'one', actual: 'two', isAssertion: true }]);
        expect(traces(name)).not.toMatch(/\tat (org\.junit|junit|dev\.artrun|java)\./);
      }
      for (const version of [4, 5]) {
        expect(run.result(`Plain${version}#passes`).stdout).toBe('printed by passes\n');
        expect(run.result(`Plain${version}#assumes`).reason).toContain('not today');
      }
      expect(run.result('Plain4#ignored').reason).toBe('later');
      expect(run.result('Plain5#disabled').reason).toBe('later');
      expect(run.result('Ignored4#b').reason).toBe('all of it');
      expect(run.result('Disabled5$In#c').reason).toBe('all of it');
      expect(run.result('NeedsContext#reads').reason).toMatch(/needs Instrumentation.*InstrumentationRegistry/);
      expect(run.result('Cases4#isShort[0]').displayName).toBe('isShort[a(1)]');
      expect(run.result('Cases5#odd[3]').displayName).toBe('3');
    });

    test.each([4, 5])('gives the cause of each failure around a JUnit %i test', (version) => {
      expect(traces(`SetUp${version}#initializationError`)).toContain('no start');
      expect(traces(`TearDown${version}#executionError`)).toContain('no stop');
      expect(traces(`Both${version}#a`)).toMatch(/in test[^]*in tear-down/);
      expect(traces(`Invalid${version}#initializationError`)).toMatch(/should be public|must be static/);
      expect(run.result(`Unloadable${version}#initializationError`).failures[0].hint).toMatch(/^shared\.Gone .*--apk/);
      const unverifiable = version === 4 ? 'Unverifiable4#initializationError' : 'Unverifiable5#a';
      expect(traces(unverifiable)).toMatch(/VerifyError.*shared\.Changed/);
    });

    test('runs single methods, overloads and a suite whose engine the APK lacks', async () => {
      const methods = ['Cases4#isShort', 'Params#same', 'Built#testSetUp', 'Three#testPasses', 'Served#finds'];
      const more = ['Overloads#takes(int,java.lang.String[])', 'Outer.Inner#counts', 'Shape.Laws', 'Dynamic#tree'];
      const { verdicts } = await runWith(...classes(...methods, ...more), '--suite', 'FastSuite');
      const wanted =
        /^(Cases4#isShort|Params#same|Built#testSetUp|Three#testPasses|Overloads#takes\(int|Outer\$Inner#|Shapes\$|Dynamic#tree|Tagged#quick|Derived#inherited)/;
      // Named alone, Served runs without the suite that starts its server.
      const expected = [...apk.verdicts.filter((line) => wanted.test(line)), 'Served#finds failed'];
      expect(verdicts.toSorted()).toEqual(expected.sort());
    });
  });
});

describe('the choice of runner', () => {
  let inputs;
  beforeAll(async () => ({ inputs } = await newest()));

  test('artrun list tells it, and the reason, without a device', async () => {
    const { stdout, exitCode } = await artrun(['list', ...inputs, '--json'], { env: { ANDROID_ADB_SERVER_PORT: '1' } });
    const listed = new Map(JSON.parse(stdout).classes.map((each) => [each.className, each]));
    for (const name of ['four.Plain4', 'four.Studio', 'five.Plain5', 'five.Derived', 'five.InKotlin']) {
      expect(listed.get(name).runner, name).toBe('spec');
    }
    expect(listed.get('four.Three')).toMatchObject({ runner: 'junit', reason: 'it is a JUnit 3 TestCase' });
    expect(listed.get('four.Served')).toMatchObject({ runner: 'junit', unit: 'four.Server' });
    expect(listed.get('four.NeedsContext').skipped).toContain('Instrumentation');
    expect(listed.get('five.Overloads').tests).toContain('takes(int,java.lang.String[])');
    expect([...listed.keys()].filter((name) => !/^(four|five)\./.test(name))).toEqual([]);
    expect(exitCode).toBe(0);
  });

  test('artrun list prints a selection', async () => {
    const { stdout } = await artrun(['list', ...inputs, '--suite', 'FastSuite']);
    expect(stdout.split('\n')).toEqual([
      'five.Tagged  spec: it has only plain tests and lifecycle methods',
      '  quick',
      'five.Derived  spec: it has only plain tests and lifecycle methods',
      '  inherited',
      '2 tests in 2 classes',
    ]);
  });

  test('--runner spec runs what it can take, and refuses the rest', async () => {
    const spec = (...names) => runTests(device.serial, [...inputs, '--runner', 'spec', ...classes(...names)]);
    const taken = await spec('InKotlin', 'Studio', 'Derived');
    expect(taken.verdicts).toHaveLength(5);
    expect(taken.status).toBe(0);
    const refused = await spec('Studio', 'Rules');
    expect(refused.text).toMatch(/--runner spec cannot run four\.Rules \(.*Rule/);
    expect(refused.status).toBe(2);
  });

  test('--runner console hands on the arguments after --, and shows what ConsoleLauncher prints', async () => {
    const words = ['--runner', 'console', '--', '-c', 'five.Tagged', '--include-tag=fast', '--details=tree'];
    const { verdicts, events, status } = await runTests(device.serial, [...inputs, ...words]);
    const printed = events.map((event) => (event.type === 'console-output' ? event.text : '')).join('');
    expect(verdicts).toEqual(['Tagged#quick passed']);
    expect(printed).toMatch(/quick\(\)[^]*1 tests successful/);
    expect(status).toBe(0);
  });

  test('--runner console fails on an argument that ConsoleLauncher refuses', async () => {
    const words = ['--runner', 'console', ...classes('Tagged'), '--', '--no-such-flag'];
    const { text, status } = await runTests(device.serial, [...inputs, ...words]);
    expect(text).toMatch(/Unknown option.*--no-such-flag/);
    expect(status).toBe(1);
  });

  test('JUnit 6 in an APK is refused on a device that is too old for it', async ({ skip }) => {
    if (Number(await device.shell('getprop ro.build.version.sdk')) >= 35) skip();
    // This is only the class by which artrun knows it.
    const sign = await buildApk({ sources: java('org.junit.platform.engine', [], ['interface CancellationToken {}']) });
    const { text, status, results } = await runTests(device.serial, [...inputs, '--apk', sign, ...classes('Cases5')]);
    expect(text).toMatch(/JUnit 6.*API 35/);
    expect(results).toEqual([]);
    expect(status).toBe(2);
  });
});

test('a class that a suite() method finds at run time runs once', async () => {
  const sources = java(
    'once',
    ['junit.framework.*'],
    [
      'public class Found extends TestCase { public void testIt() {} public void testToo() {} }',
      `public class All {
      public static Test suite() throws Exception {
        TestSuite suite = new TestSuite();
        suite.addTest(new TestSuite(Class.forName("once.Found")));
        return suite;
      }
    }`,
    ],
  );
  const apk = await buildApk({ sources, libraries: [JUNIT_4] });
  for (const selection of [[], ['--suite', 'All'], ['--class', 'All', '--class', 'Found#testIt']]) {
    const { verdicts } = await runTests(device.serial, ['--apk', apk, ...selection]);
    expect(verdicts.sort()).toEqual(['Found#testIt passed', 'Found#testToo passed']);
  }
});

describe("JUnit's @API annotation", () => {
  const IMPORTS = [...JUPITER, 'org.apiguardian.api.API'];
  const SHOWS =
    'class Shows { @Test void it() { for (Object each : Test.class.getAnnotations()) System.out.println(each); } }';

  test.each([
    ['is hidden from JUnit, which would build it at every search', 'class Other {}', false],
    ['stays if a class reads it', 'class Other { Object of(API api) { return api.status(); } }', true],
    ['stays if a class carries it', 'class Other { @API(status = API.Status.STABLE) int field; }', true],
  ])('%s', async (_, other, isShown) => {
    const apk = await buildApk({
      sources: java('api', IMPORTS, [SHOWS, other]),
      libraries: junit5(JUNIT_5, 'console'),
    });
    const { stdout } = (await runTests(device.serial, ['--apk', apk, '--runner', 'junit'])).result('Shows#it');
    expect(stdout).toContain('Testable');
    expect(stdout.includes('@org.apiguardian.api.API(')).toBe(isShown);
  });
});
