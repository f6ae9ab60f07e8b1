import { beforeAll, describe, expect, test } from 'vitest';
import { buildApk, dex, JUNIT_4, junit5, KOTLIN_STDLIB, mavenJars } from '../../../scripts/support/toolchain.js';
import { ClassPath } from '../../../src/dex/class-path.js';
import { findMainClass } from '../../../src/plan/main-class.js';
import { keyOfKnownJUnit } from '../../../src/plan/runners/junit-shortcuts.js';
import { archive, fixture, java, JUPITER, plan, refusal } from '../../fixtures/plan/planning.js';
import { repacked, testsIn, unitOf } from '../../fixtures/plan/planning.js';

const imports = [
  ...JUPITER,
  'java.lang.annotation.*',
  'org.junit.jupiter.api.extension.*',
  'org.junit.jupiter.params.*',
  'org.junit.jupiter.params.provider.*',
];
const RUNTIME = '@Retention(RetentionPolicy.RUNTIME)';
const declined = {
  Timed: ['class Timed { @Test @Timeout(1) void t() {} }', 't() has @Timeout'],
  Extended: ['@ExtendWith(Extension.class) class Extended { @Test void t() {} }', 'it has @ExtendWith'],
  ExtendedAbove: ['class ExtendedAbove extends Extended {}', 'it has @ExtendWith, in j.Extended'],
  ExtendedInside: ['class ExtendedInside { @Wired @Test void t() {} }', 't() has @ExtendWith'],
  Marked: ['class Marked { @Marker void helper() {} @Test void t() {} }', 'helper() has @Marker'],
  Field: ['class Field { @RegisterExtension Extension e; @Test void t() {} }', 'the field e has @RegisterExtension'],
  Injected: ['class Injected { @Test void t(TestInfo i) {} }', 'the test t() takes parameters'],
  Built: ['class Built { Built(TestInfo i) {} @Test void t() {} }', 'its constructor takes parameters'],
  Twice: ['class Twice { Twice() {} Twice(int i) {} @Test void t() {} }', 'it has several constructors'],
  NotStatic: [
    'class NotStatic { @BeforeAll void b() {} @Test void t() {} }',
    'the @BeforeAll method b() is not static',
  ],
  Private: [
    'class Private { @AfterEach private void a() {} @Test void t() {} }',
    'the @AfterEach method a() is private',
  ],
  Invalid: ['class Invalid { @Test static void s() {} @Test void t() {} }', 'the test s() is static'],
  Hiding: ['class Hiding extends Base { static void baseAll() {} }', "JUnit's versions differ on inheriting baseAll()"],
  Orphan: ['class Orphan extends Gone { @Test void t() {} }', 'it inherits from j.Gone, which no archive has'],
  Shuffled: [
    '@TestMethodOrder(MethodOrderer.Random.class) class Shuffled { @Test void t() {} }',
    'its methods are ordered by org.junit.jupiter.api.MethodOrderer$Random',
  ],
};
const sources = java('j', imports, [
  ...Object.values(declined).map(([source]) => source),
  `${RUNTIME} @interface Marker {}`,
  `${RUNTIME} @ExtendWith(Extension.class) @interface Wired {}`,
  `${RUNTIME} @Test @Tag("fast") @interface Fast {}`,
  `${RUNTIME} @Inherited @Disabled("off") @interface Off {}`,
  `${RUNTIME} @org.junit.platform.commons.annotation.Testable @interface Property {}`,
  'class Gone { @Test void lost() {} }',
  'class Heir extends Gone {}',
  // "Aa" and "BB" have one hash code, and that of "polygenelubricants" is the least there is.
  'class Hashed { @Test void BB() {} @Test void z() {} @Test void Aa() {} @Test void polygenelubricants() {} }',
  `@TestMethodOrder(MethodOrderer.OrderAnnotation.class) class Ordered {
     @Test @Order(Integer.MAX_VALUE) void last() {} @Test void plain() {} @Test @Order(300) void aa() {}
     @Test @Order(300) void z() {} @Test @Order(Integer.MIN_VALUE) void first() {} }`,
  '@TestMethodOrder(MethodOrderer.MethodName.class) class Named { @Test void b() {} @Test void ab() {} @Test void B() {} }',
  `interface Face { @BeforeAll static void faceAll() {} @BeforeEach default void faceEach() {}
     @AfterEach default void faceAfter() {} @Test default void fromFace() {} }`,
  `abstract class Base { @BeforeAll static void baseAll() {} @BeforeEach void baseEach() {} @AfterEach void baseAfter() {}
     @Test void fromBase() {} @Test void dropped() {} }`,
  `@TestInstance(Lifecycle.PER_CLASS) @DisplayName("x") @Deprecated class Full extends Base implements Face, java.io.Serializable {
     @BeforeAll void all() {} @BeforeEach void each() {} @AfterEach void after() {} @AfterAll void end() {}
     @Override void dropped() {} @Fast void own() {} @Test @Disabled("later") void skipped() {} }`,
  '@Disabled class Dead { @Test @Disabled protected final void t() throws Exception {} }',
  'class Alive extends Dead {}',
  '@Off abstract class OffBase {}',
  'class OffHeir extends OffBase { @Test void t() {} }',
  `class Dynamic { @ParameterizedTest @ValueSource(ints = 1) void p(int i) {} @Test void p() {} @RepeatedTest(2) void r() {}
     @ParameterizedTest @NullSource void p(String[] s) {} @TestFactory java.util.List<DynamicTest> f() { return null; } }`,
  `class Outer { @Test void o() {} @Nested class Inner { @Test void i() {} @Nested class Deep { @Test void d() {} } }
     class NotNested { @Test void no() {} } static class Alone { @Test void a() {} }
     private static class Secret { @Test void no() {} } Object anonymous = new Hashed() {}; }`,
  'class Cyclic { @Test void t() {} @Nested class Again extends Cyclic {} }',
  'abstract class Shared { @Nested class Part { @Test void p() {} } }',
  'class Sharer extends Shared {}',
  'abstract class Generic<T> { @Test void t(T value) {} }',
  'class Specific extends Generic<TestInfo> { @Test @Override void t(TestInfo value) {} }',
  'class Foreign { @Property boolean holds(int i) { return true; } }',
]);
let apk;
beforeAll(async () => {
  apk = archive(await buildApk({ sources, libraries: junit5(), omit: 'Gone' }));
});
const selected = async (...classes) => testsIn(await plan(apk, { classes }));

describe('order', () => {
  test.each([
    ['Hashed', ['polygenelubricants', 'z', 'Aa', 'BB'], 'independent'],
    ['Ordered', ['first', 'z', 'aa', 'plain', 'last'], 'ordered'],
    ['Named', ['B', 'ab', 'b'], 'ordered'],
  ])('%s', async (name, tests, state) => {
    expect(await unitOf(apk, name)).toMatchObject({ runner: 'spec', state, classes: [{ tests }] });
  });
});

describe('spec', () => {
  test('gets the lifecycle of a class, its superclass and its interface', async () => {
    const unit = await unitOf(apk, 'Full');
    expect(unit).toMatchObject({ state: 'shared', roots: ['j.Full'], partial: false, opaque: false });
    expect(unit.classes).toEqual([
      { className: 'j.Full', sourceFile: 'Full.java', tests: ['fromBase', 'fromFace', 'own', 'skipped'] },
    ]);
    const calls = (phase) => unit.spec[phase].map((call) => call.join('.').slice(2)).join(' ');
    expect(calls('beforeAll')).toBe('Base.baseAll Face.faceAll Full.all');
    expect(calls('beforeEach')).toBe('Base.baseEach Face.faceEach Full.each');
    expect(calls('afterEach')).toBe('Full.after Face.faceAfter Base.baseAfter');
    expect(calls('afterAll')).toBe('Full.end');
    expect(unit.spec).toMatchObject({ instancePerClass: true, disabled: [['skipped', 'later']] });
    expect(Object.fromEntries(unit.spec.inherited)).toEqual({ fromBase: 'j.Base', fromFace: 'j.Face' });
  });

  test('@Disabled is inherited only inside an @Inherited annotation, and is worded as by JUnit', async () => {
    expect((await unitOf(apk, 'Dead')).spec).toMatchObject({
      disabledReason: 'class j.Dead is @Disabled',
      disabled: [['t', 'protected final void j.Dead.t() throws java.lang.Exception is @Disabled']],
    });
    expect((await unitOf(apk, 'Alive')).spec.disabledReason).toBeUndefined();
    expect((await unitOf(apk, 'OffHeir')).spec.disabledReason).toBe('off');
  });

  test.each(Object.entries(declined))('declines %s', async (name, [, reason]) => {
    const unit = await unitOf(apk, name);
    expect([unit.runner, unit.reason, unit.spec]).toEqual(['junit', reason, undefined]);
  });

  test('when forced, names the classes that it cannot take', async () => {
    const text = await refusal(plan(apk, { runner: 'spec', classes: ['Full', 'Timed', 'Twice'] }));
    expect(text).toContain('cannot run j.Timed (t() has @Timeout), j.Twice (it has several constructors)\n');
  });

  test('declines when anything outside the class could change it', async () => {
    const reason = async (changes, options) => (await unitOf(await repacked(apk, changes), 'Hashed', options)).reason;
    const listeners = 'META-INF/services/org.junit.platform.launcher.TestExecutionListener';
    expect(await reason({}, { propertyNames: ['a', 'junit.x'] })).toContain('-Djunit.x');
    expect(await reason({ [listeners]: '\ufeff# mine\r\nmy.Listener\r\n' })).toContain('my.Listener is registered');
    expect(await reason({}, { propertyNames: ['a'] })).toContain('only plain tests');
    const properties = 'junit.jupiter.testinstance.lifecycle.default = \\\n  per_class\n';
    expect(await unitOf(await repacked(apk, { 'junit-platform.properties': properties }), 'Hashed')).toMatchObject({
      reason: 'junit-platform.properties can change how it runs',
      state: 'shared',
    });
  });
});

describe('discovery', () => {
  test('names overloads by their parameters', async () => {
    const tests = ['f', 'p()', 'p(int)', 'p(java.lang.String[])', 'r'];
    expect(await selected('Dynamic')).toEqual(tests.map((name) => `Dynamic#${name}`));
    expect(await selected('Specific')).toEqual(['Specific#t']);
  });

  test('keeps @Nested classes in their outer class, and static ones apart', async () => {
    const { units } = await plan(apk, { filters: ['Outer*'] });
    expect(units.map((unit) => [unit.name, unit.runner, testsIn({ units: [unit] })])).toEqual([
      ['j.Outer', 'spec', ['Outer#o', 'Outer$Inner#i', 'Outer$Inner$Deep#d']],
      ['j.Outer$Alone', 'spec', ['Outer$Alone#a']],
    ]);
    expect(await selected('Cyclic')).toEqual(['Cyclic#t', 'Cyclic$Again#t']);
  });

  test.each(['Inner', 'Outer$Inner', 'Outer.Inner', 'j.Outer.Inner', 'j.Outer$Inner'])('selects %s', async (name) => {
    const unit = await unitOf(apk, name);
    expect(unit).toMatchObject({ name: 'j.Outer', roots: ['j.Outer'], partial: true });
    expect(testsIn({ units: [unit] })).toEqual(['Outer$Inner#i', 'Outer$Inner$Deep#d']);
  });

  test('an inherited @Nested class runs in its heir', async () => {
    expect(await unitOf(apk, 'Part')).toMatchObject({
      name: 'j.Sharer',
      classes: [{ className: 'j.Sharer$Shared$Part' }],
    });
  });

  test("another engine's methods make an opaque unit", async () => {
    expect(await unitOf(apk, 'Foreign')).toMatchObject({
      opaque: true,
      runner: 'junit',
      classes: [{ tests: ['holds'] }],
    });
  });

  test('says which tests JUnit ignores, and why a class has none', async () => {
    const { notices } = await plan(apk, { classes: ['Invalid'] });
    expect(notices).toEqual(['JUnit ignores the test j.Invalid#s, because it is static']);
    expect(await refusal(selected('Base'))).toMatch(/j.Base is abstract.*\nselect j.Full, j.Hiding/);
    expect(await refusal(selected('Heir'))).toMatch(/superclass j.Gone is not in tests.apk\n.*--apk/);
    expect(await refusal(selected('NotNested'))).toContain('make it static, or @Nested');
  });
});

describe('what the APK has to hold', () => {
  let bare;
  beforeAll(async () => {
    bare = archive(await buildApk({ sources, compileOnly: junit5(), omit: 'Gone' }));
  });

  test('spec needs none of JUnit', async () => {
    const { units, junit } = await plan(bare, { classes: ['Full'] });
    expect(units).toEqual([await unitOf(apk, 'Full')]);
    expect(junit).toEqual({ isJUnit6: false, hidesApiGuardian: false });
  });

  test('the others name the Gradle lines', async () => {
    const text = await refusal(plan(bare, { classes: ['Dynamic'] }));
    for (const name of ['platform-launcher', 'jupiter-engine', 'jupiter-params']) {
      expect(text).toMatch(new RegExp(`androidTestImplementation\\("[\\w.]+:junit-${name}:[\\d.]+"\\)`));
    }
    expect(await refusal(plan(apk, { runner: 'console' }))).toContain('junit-platform-console');
  });

  test.each([undefined, 'org.junit.vintage.engine.VintageTestEngine'])('a service file of %s', async (content) => {
    const dropped = await repacked(apk, { 'META-INF/services/org.junit.platform.engine.TestEngine': content });
    expect(await refusal(plan(dropped))).toMatch(/has the Jupiter engine, but no META-INF.*\n.*resources.merges/);
    expect((await unitOf(dropped, 'Full')).runner).toBe('spec');
  });

  test('a JUnit that is later than any that was compared runs every class itself', async () => {
    const mark = '@org.apiguardian.api.API(status = org.apiguardian.api.API.Status.STABLE, since = "6.9")';
    const sources = java('org.junit.jupiter.api', [], [`${mark} public class Novelty {}`]);
    const later = archive(await buildApk({ sources, compileOnly: junit5() }));
    expect(await unitOf([apk, later], 'Full')).toMatchObject({
      runner: 'junit',
      reason: expect.stringContaining('6.9'),
    });
    expect(keyOfKnownJUnit(await ClassPath.open([apk]))).toBeDefined();
    expect(keyOfKnownJUnit(await ClassPath.open([apk, later]))).toBeUndefined();
  });

  test('JUnit 6 is recognised', async () => {
    const jars = await mavenJars(['org.junit.jupiter:junit-jupiter-api:6.0.1']);
    const [code] = await dex(jars.filter((jar) => jar.includes('jupiter-api')));
    const six = await repacked(bare, { 'classes2.dex': code });
    expect((await plan(six, { classes: ['Full'] })).junit.isJUnit6).toBe(true);
    expect((await plan(apk, { classes: ['Full'] })).junit.isJUnit6).toBe(false);
  });
});

describe('Kotlin', () => {
  let kotlin;
  beforeAll(async () => {
    const recipe = { sources: { 'Tests.kt': fixture('Tests.kt') }, compileOnly: [KOTLIN_STDLIB], minApi: 30 };
    kotlin = archive(await buildApk({ ...recipe, libraries: [...junit5(), JUNIT_4] }));
  });

  test('a companion with @JvmStatic sets up the class', async () => {
    expect((await unitOf(kotlin, 'WithCompanion')).spec).toMatchObject({
      beforeAll: [['k.WithCompanion', 'start']],
      afterAll: [],
    });
    expect((await unitOf(kotlin, 'Vintage')).spec.beforeAll).toEqual([['k.Vintage', 'start']]);
  });

  test("finds each test once, and none in the compiler's own classes", async () => {
    const found = await plan(kotlin);
    expect(testsIn(found).sort()).toEqual([
      'Implementation#holds',
      'Outer$when empty#is empty',
      'Returning#fine',
      'Vintage#works',
      'WithCompanion#adds twice',
      'WithCompanion#hidden$main',
      'WithCompanion#table 12 in a café',
    ]);
    expect(found.notices.join('\n')).toMatch(/forgotUnit, because it returns a value/);
    expect(found.notices.join('\n')).toMatch(/suspends, because it is a suspend function/);
  });

  test.each(['adds twice', 'table 12 in a café'])('selects `%s`', async (name) => {
    const expected = [`WithCompanion#${name}`];
    expect(testsIn(await plan(kotlin, { classes: expected }))).toEqual(expected);
    expect(testsIn(await plan(kotlin, { filters: [`WithCompanion.${name}`] }))).toEqual(expected);
  });

  test("finds a file's main", async () => {
    expect(await findMainClass([kotlin], undefined)).toBe('k.TestsKt');
    expect(await refusal(findMainClass([kotlin], 'Tests'))).toContain('did you mean k.TestsKt?');
  });
});
