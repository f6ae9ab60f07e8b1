// Ways in which a run could be green when it is not, or name the wrong cause.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildApk, junit5, JUNIT_4, readFiles } from '../../scripts/support/toolchain.js';
import { java, JUNIT4, JUPITER } from '../fixtures/plan/planning.js';
import { artrun, classes, CLI, project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const DIE = 'Runtime.getRuntime().halt(9);';
const THREE = java(
  'v',
  ['junit.framework.*'],
  [
    `public class Rounds extends TestCase {
    public static Test suite() { return new junit.extensions.RepeatedTest(new TestSuite(Rounds.class), 3); }
    public void testRound() throws Exception {
      if (!new java.io.File("first").createNewFile() && new java.io.File("second").createNewFile()) ${DIE}
    }
  }`,
    `public class Files {
    public static Test suite() {
      TestSuite suite = new TestSuite("files");
      for (String name : new String[] {"good", "bad"}) suite.addTest(new FileCase(name));
      return suite;
    }
    static class FileCase extends TestCase {
      FileCase(String name) { super(name); }
      @Override protected void runTest() { assertEquals("good", getName()); }
    }
  }`,
    `public class Maybe {
    public static Test suite() {
      TestSuite suite = new TestSuite(Making.class);
      if (Boolean.getBoolean("slow")) suite.addTestSuite(MaybeSlow.class);
      return suite;
    }
  }`,
    'public class MaybeSlow extends TestCase { public void testSlow() { fail(); } }',
    `public class Making extends TestCase {
    public Making(String name) { super(name); }
    public static Test suite() {
      TestSuite suite = new TestSuite(Making.class);
      suite.addTest(new Making("made"));
      return suite;
    }
    public void testOwn() {}
    public void made() { fail(); }
  }`,
    `public class Some extends TestCase {
    public Some(String name) { super(name); }
    public static Test suite() { return new Some("testIn"); }
    public void testIn() {}
    public void testOut() { fail(); }
  }`,
  ],
);
const FOUR = java(
  'v',
  [...JUNIT4, 'org.junit.runner.notification.*'],
  [
    `@RunWith(Custom.Own.class) public class Custom {
    public static class Own extends Runner {
      private final Description root, test;
      public Own(Class<?> type) {
        root = Description.createSuiteDescription(type);
        root.addChild(test = Description.createTestDescription(type, "hidden"));
      }
      public Description getDescription() { return root; }
      public void run(RunNotifier notifier) {
        notifier.fireTestStarted(test);
        notifier.fireTestFailure(new Failure(test, new AssertionError("hidden")));
        notifier.fireTestFinished(test);
      }
    }
  }`,
    'public class Plain { @Test public void quick() {} @Test public void slow() {} }',
    `@RunWith(Suite.class) @Suite.SuiteClasses({Plain.class, Custom.class})
  public class Held { @BeforeClass public static void up() {} }`,
    `@RunWith(Parameterized.class) public class Rows {
    @Parameterized.Parameters public static Object[] rows() { return new Object[] {0, 1, 2}; }
    @Parameterized.Parameter public int row;
    @Test public void it() throws Exception { if (row == 1) Assert.assertFalse(new java.io.File("seen").createNewFile()); }
  }`,
    `@FixMethodOrder(MethodSorters.NAME_ASCENDING) public class Leak {
    static Object[] kept;
    @Test public void a() { while (true) kept = new Object[] {kept}; }
    @Test public void b() { Assert.assertEquals(1 << 22, new byte[1 << 22].length); }
  }`,
    // What JUnit does when it has no room to make the Failure.
    `@RunWith(UntoldLeak.Silent.class) public class UntoldLeak {
    static Object[] kept;
    public static class Silent extends org.junit.runners.BlockJUnit4ClassRunner {
      public Silent(Class<?> type) throws Exception { super(type); }
      @Override protected void runChild(org.junit.runners.model.FrameworkMethod method, org.junit.runner.notification.RunNotifier notifier) {
        Description test = describeChild(method);
        notifier.fireTestStarted(test);
        byte[] room = new byte[1 << 16];
        try { while (room.length > 0) kept = new Object[] {kept}; } catch (OutOfMemoryError lost) { room = null; }
        notifier.fireTestFinished(test);
      }
    }
    @Test public void a() {}
  }`,
    `public class Changes { @Test public void it() {
    Assert.assertEquals("1", System.setProperty("given", "2"));
    Assert.assertEquals("2", System.clearProperty("given"));
    Assert.assertNull(System.getProperty("given"));
  } }`,
    'public class OnThread { @Test public void it() { Assert.assertEquals(Thread.class, Thread.currentThread().getClass()); } }',
    'public class Text { @Test public void fails() { Assert.fail("before\\ud800after"); } }',
    'public class BadStart { @BeforeClass public static void up() { Assert.fail(); } @Test public void a() {} }',
  ],
);
const FIVE = java(
  'v',
  [...JUPITER, 'org.junit.jupiter.params.*', 'org.junit.jupiter.params.provider.*'],
  [
    `class Many { @RepeatedTest(520) void it(RepetitionInfo info) { if (info.getCurrentRepetition() == 2) ${DIE} } }`,
    `@ParameterizedClass @ValueSource(ints = {1, 2, 3}) @TestMethodOrder(MethodOrderer.MethodName.class) class Template {
    @Parameter int row;
    @Test void a() { if (row == 2) ${DIE} }
    @Test void b() {}
  }`,
  ],
);

const device = useDevice();
let apk;
beforeAll(async () => {
  apk = await buildApk({ sources: { ...THREE, ...FOUR, ...FIVE }, libraries: [...junit5(), JUNIT_4] });
});
const run = (words, options) => runTests(device.serial, ['--apk', apk, ...words], options);

test('each round of a RepeatedTest has a verdict, even those after a crash', async () => {
  const { verdicts } = await run(classes('Rounds'));
  expect(verdicts).toEqual(['Rounds#testRound passed', 'Rounds#testRound[1] crashed', 'Rounds#testRound[2] passed']);
});

test('the cases after a crash all run, however many they are', async () => {
  const { verdicts } = await run(classes('Many'));
  expect(verdicts).toEqual(
    Array.from({ length: 520 }, (_, index) => `Many#it[${index + 1}] ${index === 1 ? 'crashed' : 'passed'}`),
  );
});

test("a crash in a parameterised class costs that method's later runs, and says so", async () => {
  const { verdicts } = await run(classes('Template'));
  expect(verdicts.map((line) => line.slice('Template#'.length)).sort()).toEqual([
    'a not-run',
    'a[1] passed',
    'a[2] crashed',
    'b[1] passed',
    'b[2] passed',
    'b[3] passed',
  ]);
});

test.each([
  [
    ['--exclude', 'Plain.slow'],
    ['Plain#quick passed', 'Custom#hidden failed'],
  ],
  [
    ['--exclude', 'Custom'],
    ['Plain#quick passed', 'Plain#slow passed'],
  ],
  [['--filter', 'Custom.hid*'], ['Custom#hidden failed']],
  [['--filter', '*quick'], ['Plain#quick passed']],
])('%s narrows a suite that stays whole, and no further', async (words, expected) => {
  expect((await run(['--suite', 'Held', ...words])).verdicts.sort()).toEqual(expected.sort());
});

describe('a name that only the run can check', () => {
  test('fails the run if no test has it', async () => {
    const { status, verdicts } = await run(classes('Custom#hiden', 'Plain#quick'));
    expect([status, verdicts]).toEqual([1, ['Custom#hiden not-run', 'Plain#quick passed']]);
  });

  test('is an error if it is a pattern that matches nothing', async () => {
    const { status, text } = await run(['--filter', '*nothing*']);
    expect([status, text]).toEqual([2, expect.stringContaining('no test matches')]);
  });

  test('is refused at once where the runner keeps to the methods', async () => {
    const { status, text } = await run(classes('Rows#ti'));
    expect([status, text]).toEqual([2, expect.stringContaining('no test named ti')]);
  });
});

test('a method that a suite() leaves out is named, and passes as under JUnit', async () => {
  const { status, verdicts, text } = await run(classes('Some'));
  expect([status, verdicts]).toEqual([0, ['Some#testIn passed']]);
  expect(text).toContain('the runner of v.Some does not run Some#testOut');
});

test('a class that a suite() names still runs where the suite does not run it, or not all of it', async () => {
  const { verdicts } = await run(['--filter', 'Ma*', '--exclude', 'Many']);
  expect(verdicts.sort()).toEqual(['Making#made failed', 'Making#testOwn passed', 'MaybeSlow#testSlow failed']);
});

test('as under a build, a test can change a given property, and runs on a plain Thread', async () => {
  const { verdicts } = await run([...classes('Changes', 'OnThread'), '-Dgiven=1']);
  expect(verdicts).toEqual(['Changes#it passed', 'OnThread#it passed']);
});

test("a suite's test is found by its rerun line, by its reported name and by --last-failed", async () => {
  const cwd = project();
  const [, rerun] = /rerun: artrun (.*)/.exec((await run(classes('Files', 'Plain'), { cwd })).text);
  const { stdout } = await execa('sh', ['-c', `"$0" "$1" ${rerun}`, process.execPath, CLI], { cwd, reject: false });
  expect(stdout).toMatch(/FAIL {2}Files\$FileCase#bad[^]*\n0 passed, 1 failed/);
  expect((await run(classes('v.Files$FileCase#bad'))).verdicts).toEqual(['Files$FileCase#bad failed']);
  expect((await run(['--last-failed'], { cwd })).verdicts).toEqual([
    'Files$FileCase#good passed',
    'Files$FileCase#bad failed',
  ]);
});

test("the name of a class's own failure selects the class", async () => {
  const { verdicts } = await run(classes('BadStart#initializationError'));
  expect(verdicts).toEqual(['BadStart#initializationError failed', 'BadStart#a not-run']);
});

test("a row of JUnit 4's Parameterized is retried", async () => {
  const { status, events } = await run([...classes('Rows'), '--retries', '2']);
  expect([status, events.at(-1).totals]).toMatchObject([0, { passed: 3, flaky: 1 }]);
});

test.each(['spec', 'junit'])('a test that keeps the heap full under %s says so, and costs no other', async (runner) => {
  const { verdicts, result } = await run([...classes('Leak'), '--heap', '32m', '--runner', runner]);
  expect(verdicts).toEqual(['Leak#a failed', 'Leak#b passed']);
  expect(result('Leak#a').failures[0]).toMatchObject({
    type: 'java.lang.OutOfMemoryError',
    hint: expect.stringContaining('--heap'),
  });
});

test('a test that leaves JUnit no room to tell its failure does not pass', async () => {
  const { verdicts } = await run([...classes('UntoldLeak'), '--heap', '32m']);
  expect(verdicts).toEqual(['UntoldLeak#a failed']);
});

test('reports spell out a lone surrogate, and hold no value of a variable or a property', async () => {
  const cwd = project();
  const secrets = ['--env', 'TOKEN=secret-1', '-Dpassword=secret-2', '--vm-arg=-Dkey=secret-3'];
  const { events, text } = await run(
    [...classes('Text'), ...secrets, '--out', 'out', '--html', 'out/r.html', '--junit', 'out/r.xml'],
    { cwd },
  );
  expect(readFileSync(join(cwd, 'out/r.xml'), 'utf8')).toContain('before\\ud800after');
  expect([JSON.stringify(events), ...Object.values(readFiles(join(cwd, 'out')))].join()).not.toContain('secret-');
  expect(text).toMatch(/rerun: .*secret-2.*secret-1.*secret-3/);
});

test('--verbose spells out terminal escapes', async () => {
  const { text } = await run([...classes('Plain'), '--verbose', '-Dtitle\x1b]0;x\x07=1']);
  expect([text.includes('\x1b'), text.includes('title\\u001b]0')]).toEqual([false, true]);
});

test('shards of different selections are not reported as one run', async () => {
  const cwd = project();
  const shard = (out, index, ...names) => run([...classes(...names), '--shard', `${index}/2`, '--out', out], { cwd });
  await Promise.all([shard('a', 1, 'Plain', 'Some'), shard('b', 2, 'Plain', 'Some'), shard('c', 2, 'Plain')]);
  const [same, different] = await Promise.all(['b', 'c'].map((other) => artrun(['report', 'a', other], { cwd })));
  expect([same.exitCode, different.exitCode]).toEqual([0, 1]);
});

test('--global-timeout ends a build that hangs', async () => {
  const cwd = project({
    gradlew: '#!/bin/sh\nexec sleep 150\n',
    'settings.gradle': '',
    'build.gradle': "plugins { id 'java' }",
  });
  chmodSync(join(cwd, 'gradlew'), 0o755);
  const words = ['test', '-s', device.serial, '--gradle', '.', '--global-timeout', '3'];
  const { exitCode, stderr } = await artrun(words, { cwd, timeout: 100_000 });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('--global-timeout')]);
});
