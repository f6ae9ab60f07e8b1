// JUnit's searches must answer the same with artrun's shortcuts as without. ARTRUN_SEED picks other annotations.
import { expect } from 'vitest';
import { java, JUPITER, seeded } from '../fixtures/plan/planning.js';
import { classes, runTests } from './cli.js';

const range = (length) => Array.from({ length }, (_, index) => index);
const [ANNOTATIONS, TYPES, METHODS] = [range(12), range(24), range(6)];

/** Annotations that carry one another, in cycles too, on interfaces, classes and their members. */
function randomSources(random) {
  const marks = (odds) =>
    ANNOTATIONS.filter(() => random(odds) === 0)
      .flatMap((index) => range(index % 2 === 0 ? 1 + random(2) : 1).map(() => `@A${index}(${random(3)})`))
      .join(' ');
  const annotations = ANNOTATIONS.flatMap((index) => {
    const head = `@Retention(RetentionPolicy.RUNTIME) ${index % 3 === 0 ? '@Inherited' : ''}`;
    const own = `${head} ${marks(10)} ${index % 2 === 0 ? `@Repeatable(All${index}.class)` : ''} @interface A${index} { int value(); }`;
    return index % 2 === 0 ? [own, `${head} @interface All${index} { A${index}[] value(); }`] : [own];
  });
  const types = TYPES.map((index) => {
    const isInterface = index < 6;
    const parents = range(Math.min(index, 6))
      .filter(() => random(5) === 0)
      .map((each) => `T${each}`);
    const methods = METHODS.filter(() => random(2) === 0).map(
      (each) => `${marks(8)} ${isInterface ? `default void i${index}m` : 'public void m'}${each}(${marks(8)} int a) {}`,
    );
    const above = isInterface ? 'extends' : 'implements';
    const superclass = index > 6 && random(2) === 0 ? `extends T${6 + random(index - 6)}` : '';
    return `${marks(10)} ${isInterface ? 'interface' : 'class'} T${index} ${superclass} ${parents.length > 0 ? `${above} ${parents}` : ''} {
      ${marks(8)} int field = 0; ${methods.join('\n')} }`;
  });
  const probe = `class Probe { @Test void prints() {
    List<Class<? extends Annotation>> wanted = Arrays.asList(${ANNOTATIONS.map((index) => `A${index}.class`)});
    for (Class<?> type : Arrays.asList(${TYPES.map((index) => `T${index}.class`)})) {
      List<AnnotatedElement> elements = new ArrayList<>(Arrays.asList(type, type.getDeclaredFields()[0]));
      for (Method method : ReflectionSupport.findMethods(type, any -> true, HierarchyTraversalMode.TOP_DOWN)) {
        elements.addAll(Arrays.asList(method, method.getParameters()[0]));
      }
      StringBuilder found = new StringBuilder();
      for (int round = 0; round < 2; round++) for (AnnotatedElement element : elements) for (Class<? extends Annotation> each : wanted) {
        found.append(element).append(AnnotationSupport.findAnnotation(element, each));
        if (each.isAnnotationPresent(Repeatable.class)) found.append(AnnotationSupport.findRepeatableAnnotations(element, each));
      }
      System.out.println(type + " found " + (found.toString().split("@").length - 1) + " " + found.toString().hashCode());
    }
    ReflectionUtils.isMethodPresent(Probe.class, any -> {
      throw new AssertionError(Arrays.toString(new Throwable().getStackTrace()).contains("Shortcuts") ? "short" : "long");
    });
  } }`;
  const imports = [
    'java.lang.annotation.*',
    'java.lang.reflect.*',
    'java.util.*',
    'org.junit.platform.commons.support.*',
  ];
  return java(
    's',
    [...JUPITER, ...imports, 'org.junit.platform.commons.util.ReflectionUtils'],
    [...annotations, ...types, probe],
  );
}

/** Enough tests for all of JUnit to be copied. */
export const MANY = java('s', JUPITER, [
  `class Many { ${range(1000)
    .map((index) => `@Test void t${index}() {}`)
    .join(' ')} }`,
]);

/** With two classes copied, with all of them, and untouched. */
export async function compareShortcuts(serial, apkOf) {
  const sources = { ...randomSources(seeded(Number(process.env.ARTRUN_SEED ?? 1))), ...MANY };
  const apk = await apkOf(sources);
  const probe = async (...words) => {
    const { result, results, text } = await runTests(serial, ['--apk', apk, '--runner', 'junit', ...words]);
    const { stdout, failures } = result('Probe#prints');
    expect(
      results.filter(({ verdict }) => verdict !== 'passed'),
      text,
    ).toHaveLength(1);
    return { stdout, way: failures[0].message, tests: results.length };
  };
  const { stdout, way } = await probe(...classes('Probe'), '--no-junit-shortcuts');
  expect(way).toBe('long');
  expect(stdout.match(/found [1-9]\d+ /g).length).toBeGreaterThan(TYPES.length / 2);
  expect(await probe(...classes('Probe'))).toEqual({ stdout, way: 'short', tests: 1 });
  expect(await probe()).toEqual({ stdout, way: 'short', tests: 1001 });
}
