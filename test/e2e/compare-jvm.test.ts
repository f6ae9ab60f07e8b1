import { expect, test } from 'vitest';
import { compile, junit5, mavenJars, readFiles } from '../../scripts/support/toolchain.js';
import { smallApk } from '../fixtures/workflow/apks.js';
import { project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();

const SOURCE = `package demo;
import static org.junit.jupiter.api.Assertions.*;
import java.io.File;
import java.nio.file.*;
import java.util.stream.*;
import org.junit.jupiter.api.*;

class Sides {
  static final boolean ON_ART = new File("/system/build.prop").exists();

  static class PlainTest {
    @Test void passesOnBoth() { System.out.println("é"); }
    @Test void failsOnBoth() { fail(); }
    @Test void failsOnArt() { assertFalse(ON_ART, "not here"); }
    @Test void endsTheJvm() { if (!ON_ART) System.exit(4); }

    @Test void hasTheSameSurroundings() throws Exception {
      assertEquals("text", Files.readAllLines(Paths.get("data/in.txt")).get(0));
      assertEquals("Zürich \\\\ \\"1\\"", System.getProperty("city"));
      assertEquals("a=b", System.getenv("PAIR"));
      String work = new File("").getCanonicalPath();
      for (String key : new String[] {"user.home", "java.io.tmpdir"}) assertEquals(work, new File(System.getProperty(key)).getCanonicalPath());
      for (String key : new String[] {"HOME", "TMPDIR"}) assertEquals(work, new File(System.getenv(key)).getCanonicalPath());
    }
  }

  static class FactoryTest {
    @TestFactory Stream<DynamicTest> cases() {
      return IntStream.range(0, ON_ART ? 1 : 2).mapToObj(i -> DynamicTest.dynamicTest("case", () -> {}));
    }
  }

  static class SecondTimeTest {
    @Test void failsOnceOnArt() throws Exception { assertFalse(ON_ART && new File("mark").createNewFile()); }
  }
}`;

async function compare(words) {
  const classes = await compile({ 'demo/Sides.java': SOURCE }, await mavenJars(junit5()));
  const cwd = project({ 'in.txt': 'text' });
  const run = await runTests(device.serial, ['--classpath', classes, '--compare-jvm', ...words], { cwd });
  const { compared, differences } = run.events.find(({ type }) => type === 'jvm-compared');
  const sides = differences.map(({ test, art, jvm }) => `${test.name}: ${art?.verdict} ${jvm?.verdict}`);
  return { ...run, compared, sides: sides.sort() };
}

test('lists each test whose verdict differs, with both results', async () => {
  const surroundings = ['--push', 'in.txt:data/', '-Dcity=Zürich \\ "1"', '--env', 'PAIR=a=b'];
  const run = await compare(['--exclude', '*SecondTimeTest', ...surroundings]);
  expect(run.sides).toEqual(['cases[2]: undefined passed', 'endsTheJvm: passed crashed', 'failsOnArt: failed passed']);
  expect(run.result('Sides$PlainTest#hasTheSameSurroundings').verdict).toBe('passed');
  expect(run.text).toMatch(/1 {2}no known cause; failed on ART: assertions in .*\n.*not here.*\n.*#failsOnArt\n/);
  expect(run.text).toContain(
    '3 of 7 verdicts differ between ART and the JVM, 2 with no known cause; 1 test fails on both\n4 passed',
  );
  expect(run.status).toBe(1);
});

test('a test differs if any of its repetitions does', async () => {
  const run = await compare(['--filter', '*SecondTimeTest', '--repeat', '2']);
  expect([run.compared, run.sides]).toEqual([1, ['failsOnceOnArt: failed passed']]);
});

const CAUSES = `package demo;
import static org.junit.jupiter.api.Assertions.*;
import java.util.*;
import org.junit.jupiter.api.*;

class CausesTest {
  static class Bean { int zebra; int apple; }
  static class Spot extends java.awt.Point {}
  static class Holder { static final Object SPOT = new java.awt.Point(); static void touch() {} }

  @Test void extendsMissing() { new Spot(); }
  @Test void initialises() { Holder.touch(); }
  @Test void initialisesAgain() { Holder.touch(); }
  @Test void module() { String.class.getModule(); }
  @Test void classFile() throws Exception { CausesTest.class.getResource("CausesTest.class").toURI(); }
  @Test void regex() { "".matches("a}"); }
  @Test void json() { new org.json.JSONObject().toMap(); }
  @Test void fields() { assertEquals("zebra apple", Bean.class.getDeclaredFields()[0].getName() + " " + Bean.class.getDeclaredFields()[1].getName()); }

  @TestMethodOrder(MethodOrderer.MethodName.class) static class FollowerTest {
    static Object made;
    @Test void a() { String.class.getModule(); made = FollowerTest.class.getResource("CausesTest.class").getPath(); }
    @Test void b() { made.toString(); }
  }

  static class SetUpTest { @BeforeAll static void up() { Holder.touch(); } @Test void behind() { System.out.print("late"); } }
}`;

test('names causes, and the same failures can be made known', async () => {
  const json = 'org.json:json:20240303';
  const classes = await compile({ 'demo/CausesTest.java': CAUSES }, await mavenJars([...junit5(), json]));
  const cwd = project();
  const run = (...words) => runTests(device.serial, ['--classpath', classes, '--dependency', json, ...words], { cwd });
  expect((await run('--update-known')).status).toBe(1);
  const { status, events, text } = await run('--compare-jvm', '--fail-fast', '--retries', '1');
  const { causes } = events.find(({ type }) => type === 'jvm-compared');
  expect(causes.map(({ kind, differences }) => `${differences.length} ${kind}`).sort()).toEqual([
    ...[
      '1 class-resources',
      '1 icu-regex',
      '1 member-order',
      '1 replaced-class',
      '1 unknown',
      '2 missing-api',
      '5 missing-api',
    ],
  ]);
  expect(text).toMatch(
    /has its own org\.json[^]*running (at least )?11 tests[^]*5 {2}missing API: the package java\.awt/,
  );
  expect(status).toBe(0);
});

const TRAITS = String.raw`
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.Test;

class Closed { private Closed() {} }

class Loader extends ClassLoader {
  boolean takesClassFiles() {
    try { defineClass("Empty", new byte[0], 0, 0); } catch (Throwable thrown) { return thrown instanceof ClassFormatError; }
    return true;
  }
}

class TraitsTest {
  @Test void codeSource() { TraitsTest.class.getProtectionDomain().getCodeSource(); }
  @Test void objectFields() { assertEquals(0, Object.class.getDeclaredFields().length); }
  @Test void words() { assertFalse("\u00fe".matches("\\w")); }
  @Test void version() { assertNotEquals("0", System.getProperty("java.version")); }
  @Test void json() throws Exception { assertEquals("\"a/b\"", org.json.JSONObject.quote("a/b")); }
  @Test void coroutines() { assertTrue(kotlinx.coroutines.DebugKt.getDEBUG()); }
  @Test void closed() { assertThrows(RuntimeException.class, () -> java.time.Year.class.getDeclaredField("year").setAccessible(true)); }
  @Test void lines() { var breaks = java.text.BreakIterator.getLineInstance(); breaks.setText("a/b c"); assertEquals(4, breaks.next()); }
  @Test void constructor() { assertThrows(IllegalAccessException.class, () -> Closed.class.getDeclaredConstructor().newInstance()); }
  @Test void fixed() { System.setProperty("os.version", "1"); assertTrue(System.getProperty("os.version").equals("1")); }
  @Test void defines() { assertTrue(new Loader().takesClassFiles()); }
  @Test void noTrait() { assertFalse(new java.io.File("/system/build.prop").exists()); }
}`;

test('proves each trait by the one test that depends on it', async () => {
  const libraries = ['org.json:json:20240303', 'org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.8.1'];
  const classes = await compile({ 'TraitsTest.java': TRAITS }, await mavenJars([...junit5(), ...libraries]));
  const words = ['--classpath', classes, ...libraries.flatMap((it) => ['--dependency', it]), '--compare-jvm'];
  const { events } = await runTests(device.serial, words);
  const { causes, differences } = events.find(({ type }) => type === 'jvm-compared');
  const kinds = causes.flatMap((cause) => cause.differences.map((index) => [differences[index].test.name, cause.kind]));
  expect(Object.fromEntries(kinds)).toEqual({
    codeSource: 'code-source',
    objectFields: 'object-fields',
    words: 'icu-regex',
    version: 'system-properties',
    json: 'replaced-class',
    coroutines: 'coroutine-debug',
    closed: 'open-platform',
    lines: 'icu-text',
    constructor: 'open-constructors',
    fixed: 'system-properties',
    defines: 'class-files',
    noTrait: 'unknown',
  });
});

test("the JVM's JUnit finds a test of which the DEX shows nothing", async () => {
  const engine = `import org.junit.platform.engine.*; import org.junit.platform.engine.support.descriptor.*;
    public class Own implements TestEngine {
      public String getId() { return "own"; }
      public TestDescriptor discover(EngineDiscoveryRequest request, UniqueId id) {
        EngineDescriptor root = new EngineDescriptor(id, "own");
        if (request.getSelectorsByType(DiscoverySelector.class).toString().contains("Unmarked")) {
          root.addChild(new AbstractTestDescriptor(id.append("test", "hidden"), "hidden") { public Type getType() { return Type.TEST; } });
        }
        return root;
      }
      public void execute(ExecutionRequest request) {
        for (TestDescriptor test : request.getRootTestDescriptor().getChildren()) {
          request.getEngineExecutionListener().executionFinished(test, TestExecutionResult.successful());
        }
      }
    }`;
  const sources = {
    'Own.java': engine,
    'Unmarked.java': 'class Unmarked {}',
    'Seen.java': 'class Seen { @org.junit.jupiter.api.Test void shows() {} }',
  };
  const classes = await compile(sources, await mavenJars(junit5()));
  const cwd = project({ ...readFiles(classes), 'META-INF/services/org.junit.platform.engine.TestEngine': 'Own' });
  const { events, verdicts } = await runTests(device.serial, ['--classpath', cwd, '--compare-jvm']);
  expect(verdicts).toEqual(['Seen#shows passed']);
  expect(events.find(({ type }) => type === 'jvm-compared').differences).toMatchObject([
    { test: { className: 'Unmarked', name: 'hidden' }, jvm: { verdict: 'passed' } },
  ]);
});

test('refuses an input that is only DEX', async () => {
  const run = await runTests(device.serial, ['--apk', await smallApk(), '--compare-jvm']);
  expect([run.status, run.text]).toEqual([2, expect.stringContaining('--compare-jvm needs class files')]);
});
