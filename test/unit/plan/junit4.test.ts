import { describeCause } from '../../../src/plan/android/instrumented.js';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildApk, JUNIT_4 } from '../../../scripts/support/toolchain.js';
import { isLibraryName } from '../../../src/plan/discovery/libraries.js';
import { archive, java, JUNIT4, plan, refusal, testsIn, unitOf } from '../../fixtures/plan/planning.js';

const T = '@Test public void t() {}';
const declined = {
  Ruled: [`public class Ruled { @Rule public org.junit.rules.TestName n; ${T} }`, 'the field n has @Rule'],
  Timed: ['public class Timed { @Test(timeout = 5) public void t() {} }', 'the @Test method t() has a timeout'],
  Hidden: [`class Hidden { ${T} }`, 'it is not public'],
  Shy: [`public class Shy { @Before void b() {} ${T} }`, 'the @Before method b() is not public'],
  Jvm: [`@FixMethodOrder(MethodSorters.JVM) public class Jvm { ${T} }`, 'the VM decides the order of its methods'],
  Three: ['public class Three extends junit.framework.TestCase { public void testA() {} }', 'it is a JUnit 3 TestCase'],
  Params: [`@RunWith(Parameterized.class) public class Params { ${T} }`, 'it has @RunWith(Parameterized)'],
};
const sources = {
  ...java('v', JUNIT4, [
    ...Object.values(declined).map(([source]) => source),
    `public abstract class Base { @BeforeClass public static void baseAll() {} @Before public void baseEach() {}
       @After public void baseAfter() {} @Test public void kept() {} }`,
    `@FixMethodOrder(MethodSorters.NAME_ASCENDING) public class Full extends Base {
       @Before public void a() {} @Before public void b() {} @After public void c() {} @After public void d() {}
       @Override public void kept() {} @Test(expected = Error.class) public void z() {} @Test @Ignore("no") public void yy() {} }`,
    `@Ignore public class Ignored { ${T} }`,
    `public class ThreeHeir extends Three { public void testA() {} public void testB() {} void testNo() {}
       public void testNor(int i) {} @Test public void annotated() {} }`,
    '@RunWith(JUnit4.class) public class Converted extends Three { @Test public void annotated() {} }',
    '@RunWith(Parameterized.class) public class Unseen {}',
    'public class Built { public static junit.framework.Test suite() { return null; } }',
    `@RunWith(androidx.test.ext.junit.runners.AndroidJUnit4.class) public class Studio { ${T} }`,
  ]),
  ...java(
    'i',
    [...JUNIT4, 'androidx.test.platform.app.InstrumentationRegistry'],
    [
      'public class Direct { @Test public void t() { InstrumentationRegistry.get(); } }',
      'public class Heir extends Direct {}',
      'public class Lambda { @Test public void t() { Runnable r = InstrumentationRegistry::get; } }',
      `public class Anonymous { @Test public void t() {
         new Object() { Object espresso = androidx.test.espresso.Espresso.class; }; } }`,
      `public class Typed { android.content.Context context = new android.content.Context(); ${T} }`,
      'public class Argued { @Test public void t() { InstrumentationRegistry.getArguments(); } }',
      'class Helpers { static void deep() { InstrumentationRegistry.get(); } static void app() { deep(); } static void sum() {} }',
      'public class Helped { @Test public void t() { Helpers.app(); } }',
      'public class Unhelped { @Test public void t() { Helpers.sum(); } }',
      'class Screen extends org.junit.rules.ExternalResource { protected void before() { Helpers.app(); } }',
      `public class Screened { @Rule public Screen screen = new Screen(); ${T} }`,
      'public class Legacy extends android.test.AndroidTestCase { public void testA() {} }',
      `public class Clean { ${T} public static class Dirty { @Test public void t() { InstrumentationRegistry.get(); } } }`,
      `@RunWith(Suite.class) @Suite.SuiteClasses({ Clean.class, Direct.class })
       public class Both { @BeforeClass public static void b() {} }`,
    ],
  ),
  ...java('androidx.foo', JUNIT4, [`public class Mine { ${T} }`]),
  ...java('org.mockito', JUNIT4, [`public class Theirs { ${T} }`]),
  ...java('androidx.test.ext.junit.runners', JUNIT4, ['public abstract class AndroidJUnit4 extends Runner {}']),
  ...java(
    'androidx.test.platform.app',
    [],
    ['public class InstrumentationRegistry { public static void get() {} public static void getArguments() {} }'],
  ),
  ...java('androidx.test.espresso', [], ['public class Espresso {}']),
  ...java('android.content', [], ['public class Context {}']),
  ...java('android.test', [], ['public class AndroidTestCase extends junit.framework.TestCase {}']),
};
let apk;
beforeAll(async () => {
  apk = archive(await buildApk({ sources, libraries: [JUNIT_4], omit: '^android/|espresso' }));
});

describe('spec', () => {
  test("gets JUnit 4's order: set-up reversed and from the top, tests from the bottom", async () => {
    const unit = await unitOf(apk, 'Full');
    expect(unit).toMatchObject({ framework: 'junit4', state: 'ordered', classes: [{ tests: ['yy', 'z', 'kept'] }] });
    const calls = (phase) => unit.spec[phase].map(([, name]) => name).join(' ');
    expect(['beforeAll', 'beforeEach', 'afterEach'].map(calls)).toEqual(['baseAll', 'baseEach b a', 'c d baseAfter']);
    expect(unit.spec).toMatchObject({
      inherited: [['kept', 'v.Base']],
      disabled: [['yy', 'no']],
      expected: [['z', 'java.lang.Error']],
    });
    expect((await unitOf(apk, 'Ignored')).spec.disabledReason).toBe('');
  });

  test.each(Object.entries(declined))('declines %s', async (name, [, reason]) => {
    expect(await unitOf(apk, name)).toMatchObject({ runner: 'junit', reason });
  });

  test('takes an AndroidJUnit4 class as plain JUnit 4', async () => {
    expect(await unitOf(apk, 'Studio')).toMatchObject({ runner: 'spec', opaque: false });
  });
});

describe('discovery', () => {
  test('JUnit 3 goes by method names, unless @RunWith says otherwise', async () => {
    expect(testsIn(await plan(apk, { classes: ['ThreeHeir', 'Converted'] }))).toEqual([
      'ThreeHeir#testA',
      'ThreeHeir#testB',
      'Converted#annotated',
    ]);
  });

  test('an opaque class matches with no known tests, and a method of it on trust', async () => {
    for (const name of ['Unseen', 'Built']) {
      expect(await unitOf(apk, name)).toMatchObject({ opaque: true, partial: false, classes: [{ tests: [] }] });
      expect((await plan(apk, { filters: [`*${name}`] })).units).toHaveLength(1);
      expect(await unitOf(apk, `${name}#m[1]`)).toMatchObject({ partial: true, classes: [{ tests: ['m'] }] });
    }
    expect(await unitOf(apk, 'Params#t[3]')).toMatchObject({
      opaque: true,
      partial: true,
      classes: [{ tests: ['t'] }],
    });
  });

  test("libraries' classes run only when named", async () => {
    const names = (await plan(apk)).units.map((unit) => unit.name);
    expect(names.filter((name) => !/^[iv]\./.test(name))).toEqual(['androidx.foo.Mine']);
    expect(testsIn(await plan(apk, { classes: ['Theirs'] }))).toEqual(['Theirs#t']);
    const dependency = { ...apk, holdsTests: false };
    expect(await refusal(plan(dependency))).toContain('no tests in the class path');
    expect(testsIn(await plan(dependency, { classes: ['Mine'] }))).toEqual(['Mine#t']);
    const own = ['android.example.A', 'android.testing.A', 'org.junitpioneer.A', 'junit.samples.A', 'kotlinx.mine.A'];
    expect(own.filter(isLibraryName)).toEqual([]);
  });

  test("the project's own tests run whatever their package", async () => {
    const sources = java(
      'kotlinx.coroutines',
      JUNIT4,
      ['FlowTest', 'Checks'].map((name) => `public class ${name} { @Test public void t() {} }`),
    );
    const mixed = archive(await buildApk({ sources, compileOnly: [JUNIT_4] }));
    expect(testsIn(await plan(mixed))).toEqual(['FlowTest#t']);
    expect(testsIn(await plan({ ...mixed, isOwn: true }))).toEqual(['Checks#t', 'FlowTest#t']);
  });

  test('spec keeps to the versions that it was compared with', async () => {
    const sources = java('v', JUNIT4, ['public class Plain { @Test public void t() {} }']);
    const [unit] = (await plan(archive(await buildApk({ sources, libraries: ['junit:junit:4.11'] })))).units;
    expect([unit.runner, unit.reason]).toEqual(['junit', expect.stringContaining('4.11')]);
  });

  test('the console needs the Vintage engine, and JUnitCore JUnit 4', async () => {
    expect(await refusal(plan(apk, { runner: 'console' }))).toContain('junit-vintage-engine');
    const bare = archive(await buildApk({ sources, compileOnly: [JUNIT_4] }));
    expect(await refusal(plan(bare, { classes: ['Three'] }))).toContain('androidTestImplementation("junit:junit:');
  });
});

describe('Instrumentation', () => {
  test('is needed by just the classes whose code can reach it', async () => {
    const { units } = await plan(apk, { filters: ['i.*'] });
    const reasons = units.map((unit) => [
      unit.name,
      (unit.instrumentation && describeCause(unit.instrumentation.cause))?.replace(/needs Instrumentation.*\./, ''),
    ]);
    expect(Object.fromEntries(reasons)).toStrictEqual({
      'i.Both': undefined,
      'i.Direct': 'InstrumentationRegistry',
      'i.Heir': 'InstrumentationRegistry',
      'i.Lambda': 'InstrumentationRegistry',
      'i.Clean$Dirty': 'InstrumentationRegistry',
      'i.Anonymous': 'Espresso',
      'i.Typed': undefined,
      'i.Argued': undefined,
      'i.Helped': 'Helpers',
      'i.Unhelped': undefined,
      'i.Screened': 'Helpers',
      'i.Legacy': 'AndroidTestCase',
    });
    expect(units.find(({ name }) => name === 'i.Both')).toMatchObject({
      partial: true,
      classes: [{ className: 'i.Clean' }],
    });
  });

  test('is no obstacle to --runner spec', async () => {
    expect((await plan(apk, { classes: ['Legacy', 'Clean'], runner: 'spec' })).units).toHaveLength(2);
  });
});
