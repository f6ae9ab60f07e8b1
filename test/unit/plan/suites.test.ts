import { beforeAll, describe, expect, test } from 'vitest';
import { buildApk, JUNIT_4, junit5 } from '../../../scripts/support/toolchain.js';
import { archive, java, JUNIT4, JUPITER, plan, refusal, testsIn } from '../../fixtures/plan/planning.js';

const T4 = '@Test public void t() {}';
const suite4 = (...members) => `@RunWith(Suite.class) @Suite.SuiteClasses({ ${members.map((it) => `${it}.class`)} })`;
const sources = {
  ...java('p', JUPITER, [
    '@Tag("db") public class DbTest { @Test void a() {} @Test @Tag("slow") void b() {} }',
    'public class Odd { @Test void a() {} @Test void b() {} @Test void b(TestInfo i) {} void helper() {} }',
    'public class Hooked { @Test void t() {} }',
    'public class Tuned { @Test void t() {} }',
    'public class Gone { @Test void t() {} }',
  ]),
  ...java('p.sub', JUNIT4, [`public class TestOld { ${T4} }`]),
  ...java('pp', JUPITER, ['public class OtherTest { @Test void t() {} }']),
  ...java(
    's',
    ['org.junit.platform.suite.api.*', 'p.*'],
    [
      '@Suite @SelectClasses(value = { Odd.class, DbTest.class, Odd.class }, names = "pp.OtherTest") class Listed {}',
      '@Suite @SelectPackages("p") class Scanned {}',
      String.raw`@Suite @SelectPackages("p") @IncludeClassNamePatterns("(?i)\\Qp.\\EODD") class Patterned {}`,
      '@Suite @SelectPackages("p") @SelectClasses(Odd.class) @ExcludeClassNamePatterns(".*(Odd|Old)") class Pruned {}',
      '@Suite @SelectPackages({ "p", "pp" }) @IncludePackages("p") @ExcludePackages("p.sub") class Packaged {}',
      '@Suite @SelectPackages("p") @IncludeEngines("junit-vintage") class Engined {}',
      '@Suite @SelectClasses(Listed.class) @IncludeTags("db") @ExcludeTags("slow") class Tagged {}',
      `@Suite @SelectMethod("p.Odd#b") @SelectMethod(type = DbTest.class, name = "a") @Select("class:pp.OtherTest")
       class Methods {}`,
      '@Suite @SelectClasses({ Pong.class, pp.OtherTest.class }) class Ping {}',
      '@Suite @SelectClasses({ Ping.class, DbTest.class }) class Pong {}',
      'class Heir extends Pruned {}',
      '@Suite @SelectPackages("nowhere") class Empty {}',
      '@Suite(failIfNoTests = false) @SelectPackages("nowhere") class Lenient {}',
      '@Suite @SelectMethod("p.Odd#gone") @SelectMethod("p.Odd#a") class Stale { @BeforeSuite static void b() {} }',
      '@Suite @SelectMethod("p.Odd#helper") @SelectMethod("p.Odd#a") class Helped {}',
      '@Suite @SelectClasses({ Empty.class, Odd.class }) @IncludeEngines("junit-jupiter") class AroundEmpty {}',
      '@Suite @SelectClasspathResource("features") class Cucumber {}',
      '@Suite @SelectClasses({ Gone.class, DbTest.class }) class Broken {}',
      '@Suite @SelectClasses(Hooked.class) class Hooks { @BeforeSuite static void b() {} @AfterSuite static void a() {} }',
      `@Suite @SelectClasses(Tuned.class) @ConfigurationParameter(key = "a", value = "1")
       @ConfigurationParametersResource("suite.properties") class Configured {}`,
    ],
  ),
  ...java(
    'v',
    [...JUNIT4, 'org.junit.experimental.categories.*', 'org.junit.experimental.runners.*', 'junit.framework.TestSuite'],
    [
      'public interface Slow {}',
      'public interface Glacial extends Slow {}',
      `public class A { ${T4} @Test @Category(Glacial.class) public void slow() {} }`,
      `public class B { ${T4} }`,
      `public class Held { ${T4} @Test public void u() {} }`,
      `public class Deeper { ${T4} }`,
      'public class Three extends junit.framework.TestCase { public void testIt() {} }',
      `${suite4('B', 'A', 'Plain')} public class Plain {}`,
      `@Ignore ${suite4('B')} public class Off {}`,
      `${suite4('Deeper')} public class AnInner { @ClassRule public static org.junit.rules.TestRule rule; }`,
      `${suite4('Held', 'AnInner')} public class SetUp { @BeforeClass public static void b() {} }`,
      `@RunWith(Categories.class) @Categories.IncludeCategory(Slow.class) @Suite.SuiteClasses(Plain.class)
       public class OnlySlow {}`,
      `@RunWith(Categories.class) @Categories.ExcludeCategory(Slow.class) @Suite.SuiteClasses(A.class)
       public class NotSlow {}`,
      `@RunWith(Categories.class) @Categories.IncludeCategory(Slow.class) @Suite.SuiteClasses(B.class)
       public class NoneSlow {}`,
      `@RunWith(Enclosed.class) public abstract class Box {
         public static class One { ${T4} } public abstract static class No { ${T4} } }`,
      'public class AllThree { public static junit.framework.Test suite() { return new TestSuite(Three.class); } }',
    ],
  ),
};
let apk;
beforeAll(async () => {
  const libraries = [...junit5(), JUNIT_4];
  const entries = { 'suite.properties': '# comment\na=0\nb : caf\\u00e9\n' };
  apk = archive(
    await buildApk({ sources, libraries, compileOnly: junit5(undefined, 'suite-api'), omit: 'Gone', entries }),
  );
});
const run = (...suites) => plan(apk, { suites });

describe('a suite is expanded into its classes', () => {
  test.each([
    ['Listed', 'Odd#a Odd#b() Odd#b(org.junit.jupiter.api.TestInfo) DbTest#a DbTest#b OtherTest#t'],
    ['Scanned', 'DbTest#a DbTest#b TestOld#t'],
    ['Patterned', 'Odd#a Odd#b() Odd#b(org.junit.jupiter.api.TestInfo)'],
    ['Pruned', 'DbTest#a DbTest#b'],
    ['Heir', 'DbTest#a DbTest#b'],
    ['Packaged', 'DbTest#a DbTest#b'],
    ['Engined', 'TestOld#t'],
    ['Tagged', 'DbTest#a'],
    ['Methods', 'OtherTest#t Odd#b() DbTest#a'],
    ['Ping', 'DbTest#a DbTest#b OtherTest#t'],
    ['Plain', 'B#t A#t A#slow'],
    ['OnlySlow', 'A#slow'],
    ['NotSlow', 'A#t'],
    ['Box', 'Box$One#t'],
  ])('%s', async (name, tests) => {
    const found = await run(name);
    expect(testsIn(found).join(' ')).toBe(tests);
    expect(found.units.map((unit) => unit.name)).toEqual(found.units.map((unit) => unit.classes[0].className));
  });

  test('the parts of a class that several suites select come together', async () => {
    expect((await run('OnlySlow')).units).toMatchObject([{ partial: true }]);
    expect((await run('OnlySlow', 'NotSlow')).units).toMatchObject([{ partial: false, runner: 'spec' }]);
  });

  test('with no selection, every test is there once', async () => {
    const tests = testsIn(await plan(apk));
    expect(tests).toHaveLength(17);
    expect(new Set(tests).size).toBe(17);
  });
});

describe('a suite with set-up holds its members', () => {
  test('JUnit 4 gets the outermost', async () => {
    const { units } = await plan(apk, { filters: ['Held', 'Deeper'] });
    expect(units).toMatchObject([{ name: 'v.SetUp', roots: ['v.SetUp'], runner: 'junit', partial: false }]);
    expect(units[0].reason).toBe('it is a suite with its own @BeforeClass');
    expect(testsIn({ units }).sort()).toEqual(['Deeper#t', 'Held#t', 'Held#u']);
  });

  test('a member runs alone only when the suite is not selected', async () => {
    expect((await plan(apk, { classes: ['Held'] })).units).toMatchObject([{ name: 'v.Held', runner: 'spec' }]);
    expect((await plan(apk, { classes: ['Held', 'SetUp'] })).units).toMatchObject([{ name: 'v.SetUp' }]);
    expect((await plan(apk, { filters: ['Held.u'] })).units).toMatchObject([{ name: 'v.SetUp', partial: true }]);
  });

  test('the Platform gets the members and the hooks', async () => {
    expect((await plan(apk, { filters: ['Hooked'] })).units).toMatchObject([
      { name: 's.Hooks', roots: ['p.Hooked'], suiteHooks: { before: [['s.Hooks', 'b']], after: [['s.Hooks', 'a']] } },
    ]);
  });

  test('so does a suite() method, with the classes that it names', async () => {
    const { units } = await plan(apk, { filters: ['*Three'] });
    expect(units).toMatchObject([{ name: 'v.AllThree', roots: ['v.AllThree'], opaque: true, partial: false }]);
    expect(testsIn({ units })).toEqual(['Three#testIt']);
  });
});

test('configuration parameters reach the members, and keep spec away', async () => {
  const [unit] = (await plan(apk, { filters: ['Tuned'] })).units;
  expect(unit).toMatchObject({ name: 'p.Tuned', runner: 'junit' });
  expect(Object.fromEntries(unit.configuration)).toEqual({ a: '1', b: 'café' });
});

test('a member that no archive has is left to fail on the device', async () => {
  const { units, notices } = await plan(apk, { suites: ['Broken'], runner: 'spec' });
  expect(units).toMatchObject([{ name: 'p.Gone', opaque: true, runner: 'junit' }, { name: 'p.DbTest' }]);
  expect(notices).toEqual(['s.Broken lists p.Gone, which is not in tests.apk: add its APK with another --apk']);
});

test('an ignored suite is left to JUnit, without its members', async () => {
  expect((await run('Off')).units).toMatchObject([{ name: 'v.Off', opaque: true, classes: [{ tests: [] }] }]);
});

test('a suite that selects nothing says why', async () => {
  expect(await refusal(run('Lenient'))).toMatch(/^Lenient selects no tests\n.*IncludeClassNamePatterns/);
  expect((await run('Lenient', 'B')).notices).toEqual(['the suite s.Lenient selects no tests']);
});

test.each([
  ['Empty', { 's.Empty': expect.stringMatching(/selects no tests.*IncludeClassNamePatterns/) }],
  ['AroundEmpty', { 's.Empty': expect.stringContaining('selects no tests') }],
  ['NoneSlow', { 'v.NoneSlow': expect.stringContaining('categories') }],
  ['Stale', { 's.Stale': 'it selects p.Odd#gone(), and there is no such method' }],
  ['Helped', {}],
  ['Lenient', {}],
])('%s fails the run where JUnit fails it, beside other tests too', async (name, faults) => {
  const refused = (await run(name, 'B')).units.filter(({ engines }) => engines?.lack);
  expect(Object.fromEntries(refused.map(({ name, engines }) => [name, engines.lack]))).toEqual(faults);
});

test('a suite that selects files cannot run without an engine that reads them', async () => {
  const engines = { selectors: [['resource', 'features']], lack: expect.stringContaining('no engine') };
  expect((await run('Cucumber')).units).toMatchObject([{ name: 's.Cucumber', opaque: true, engines }]);
});

test.each(['Slow', 'v.Slow', 'Glacial'])('the category %s is a tag', async (tag) => {
  expect(testsIn(await plan(apk, { tags: [tag] }))).toEqual(['A#slow']);
});
