// Finds the tests that JUnitCore would find in a class, JUnit 3's included.
import { Access, is } from '../../dex/access.js';
import { annotationOf } from '../../dex/annotation.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass, DexMethod } from '../../dex/dex-class.js';
import { simpleName } from '../../core/test-id.js';
import { innermostName, JUnit4 } from '../junit-names.js';
import { planJUnit4Spec } from '../runners/junit4-spec.js';
import { refused, testsOf, UNSEEN, type Test, type TestClass, type TestTree } from '../test-tree.js';
import { isConcrete } from './class-kinds.js';
import type { DiscoveryContext } from './context.js';
import { inheritedAnnotation, junit4VersionOf, scanMethods, sorterOf } from './junit4-methods.js';
import { isTestCase, type JUnit4Style } from './junit4-style.js';
import { sortedByHash, sortedByName } from './method-order.js';

/** Runners whose every test is a marked method, or a case of one. */
const KEEP_TO_METHODS =
  /^(org\.junit\.runners\.Parameterized|org\.junit\.experimental\.theories\.Theories|junitparams\.|org\.mockito\.|com\.google\.testing\.junit\.testparameterinjector\.)/;

const NO_ROBOLECTRIC = 'it needs Robolectric, which rewrites class files as a JVM loads them, and so cannot run on ART';

/** For a class that stands alone and is no suite that artrun expands. */
export function junit4TreeOf(context: DiscoveryContext, type: DexClass, style: JUnit4Style): TestTree | undefined {
  if (!isConcrete(type) || style.kind === 'platform') return undefined;
  const { classPath } = context;
  const lineage = classPath.lineage(type);
  const opaque = !['plain', 'android', 'junit3'].includes(style.kind);
  const isJUnit3 = style.kind === 'junit3' || (style.kind === 'suite method' && isTestCase(lineage));
  const methods = isJUnit3 ? junit3Methods(lineage) : annotatedMethods(classPath, lineage, opaque);
  if (methods.length === 0 && !opaque) return undefined;
  const isOrdered = lineage.some(sorterOf) || inheritedAnnotation(lineage, JUnit4.orderWith) !== undefined;
  const testClass: TestClass = { name: type.name, path: [type], state: isOrdered ? 'ordered' : 'independent' };
  const tree: TestTree = {
    name: type.name,
    framework: 'junit4',
    tests: [...testsOf(testClass, methods), ...(opaque ? [{ testClass, name: UNSEEN }] : [])],
    opaque,
    hidesNames: opaque && !(methods.length > 0 && KEEP_TO_METHODS.test(style.runner ?? '')),
    plainJUnit4: style.kind === 'android',
    tagsOf: (test) => categoriesOf(classPath, test).flatMap((name) => [name, simpleName(name), innermostName(name)]),
    planSpec: () => {
      if (style.kind === 'junit3') return 'it is a JUnit 3 TestCase';
      if (!opaque) return planJUnit4Spec(context, type, methods);
      return style.runner === undefined ? 'it has a suite() method' : `it has @RunWith(${innermostName(style.runner)})`;
    },
  };
  if (!needsRobolectric(classPath, style)) return tree;
  return refused(
    methods.length > 0 ? { ...tree, tests: tree.tests.filter(({ method }) => method), opaque: false } : tree,
    NO_ROBOLECTRIC,
  );
}

function needsRobolectric(classPath: ClassPath, { runner }: JUnit4Style): boolean {
  if (runner === undefined) return false;
  const isOfIt = (name = ''): boolean => name.startsWith('org.robolectric.');
  return (
    isOfIt(runner) ||
    classPath.findAll([runner]).some((type) => classPath.lineage(type).some(({ superclass }) => isOfIt(superclass)))
  );
}

/** The test's categories and those that they extend, as JUnit's Categories runner matches them. */
export function categoriesOf(classPath: ClassPath, { testClass, method }: Test): string[] {
  const lineage = testClass.path.flatMap((type) => classPath.lineage(type));
  return [
    inheritedAnnotation(lineage, JUnit4.category),
    annotationOf(method?.annotations.runtime ?? [], JUnit4.category),
  ]
    .flatMap((annotation) => annotation?.strings() ?? [])
    .flatMap((name) => {
      const category = classPath.find(name);
      return category === undefined ? [name] : classPath.hierarchy(category).map((type) => type.name);
    });
}

function annotatedMethods(classPath: ClassPath, lineage: DexClass[], withTheories: boolean): DexMethod[] {
  const marks: string[] = withTheories ? [JUnit4.test, JUnit4.theory] : [JUnit4.test];
  const declaresTests = (type: DexClass): boolean =>
    marks.some((mark) => type.origin.dex.mentions(mark)) &&
    type.methodAnnotations.some((set) => set.runtime.some((annotation) => marks.includes(annotation.type)));
  if (!lineage.some(declaresTests)) return [];
  return marks.flatMap(scanMethods(lineage, junit4VersionOf(classPath)));
}

function junit3Methods(lineage: DexClass[]): DexMethod[] {
  const isTest = (method: DexMethod): boolean =>
    method.name.startsWith('test') &&
    method.parameters.length === 0 &&
    method.returns === 'void' &&
    is(method, Access.public);
  return lineage.flatMap((type) =>
    (sorterOf(type) === 'NAME_ASCENDING' ? sortedByName : sortedByHash)(type.methods.filter(isTest)),
  );
}
