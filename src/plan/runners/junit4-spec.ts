// Works out how `spec` runs a plain JUnit 4 class, or why JUnit has to.
import { Access, is } from '../../dex/access.js';
import { annotationOf, type Annotation } from '../../dex/annotation.js';
import type { DexClass, DexMethod } from '../../dex/dex-class.js';
import { isSameList } from '../../core/collections.js';
import type { DiscoveryContext } from '../discovery/context.js';
import { junit4VersionOf, scanMethods, sorterOf } from '../discovery/junit4-methods.js';
import { innermostName, JUnit4 } from '../junit-names.js';
import type { MethodRef, SpecPlan } from '../plan.js';
import type { Decline } from '../test-tree.js';
import { initialisesNothing } from './inert-class.js';
import { uncomparedJUnit4 } from './junit-versions.js';

const MARKS = [JUnit4.test, JUnit4.beforeClass, JUnit4.before, JUnit4.after, JUnit4.afterClass];
const CATCHES_ASSUMPTIONS = /^java\.lang\.(Throwable|(Runtime)?Exception)$|\.AssumptionViolatedException$/;

export function planJUnit4Spec(context: DiscoveryContext, type: DexClass, tests: DexMethod[]): SpecPlan | Decline {
  const lineage = context.classPath.lineage(type);
  const objection =
    context.allowList.objectionTo(type) ?? classFault(type, lineage) ?? uncomparedJUnit4(context.classPath);
  if (objection !== undefined) return objection;
  const newer = scanMethods(lineage, '4.13');
  const older = lineage.length === 1 ? newer : scanMethods(lineage, '4.12');
  for (const mark of MARKS) {
    const name = `@${innermostName(mark)}`;
    if (!isSameList(older(mark), newer(mark))) return `JUnit's versions differ on the order of its ${name} methods`;
    for (const method of newer(mark)) {
      const fault = methodFault(method, mark);
      if (fault !== undefined) return `the ${name} method ${method.name}() ${fault}`;
    }
  }
  const calls = (mark: string): MethodRef[] => newer(mark).map((method) => [method.owner.name, method.name]);
  const ignored = annotationOf(type.annotations.runtime, JUnit4.ignore);
  const spec: SpecPlan = {
    instancePerClass: false,
    initialisesNothing: initialisesNothing(context.classPath, type),
    beforeAll: calls(JUnit4.beforeClass),
    beforeEach: calls(JUnit4.before),
    afterEach: calls(JUnit4.after),
    afterAll: calls(JUnit4.afterClass),
    ...(ignored && { disabledReason: reasonOf(ignored) }),
    inherited: [],
    disabled: [],
    expected: [],
  };
  for (const { name, owner, annotations } of tests) {
    if (owner !== type) spec.inherited.push([name, owner.name]);
    const ignore = annotationOf(annotations.runtime, JUnit4.ignore);
    if (ignore !== undefined) spec.disabled.push([name, reasonOf(ignore)]);
    const expected = annotationOf(annotations.runtime, JUnit4.test)?.string('expected');
    if (expected === undefined || expected === `${JUnit4.test}$None`) continue;
    if (!context.classPath.has(expected) && !expected.startsWith('java.')) {
      return `the test ${name}() expects ${expected}, which no archive has`;
    }
    if (CATCHES_ASSUMPTIONS.test(expected) && junit4VersionOf(context.classPath) === '4.12') {
      return `the test ${name}() expects ${innermostName(expected)}, which in JUnit 4.12 leaves out a failed assumption`;
    }
    spec.expected.push([name, expected]);
  }
  return spec;
}

function classFault(type: DexClass, lineage: DexClass[]): Decline | undefined {
  if (!is(type, Access.public)) return 'it is not public';
  const constructors = type.directMethods.filter((method) => method.name === '<init>' && is(method, Access.public));
  if (constructors.length !== 1) return `it has ${constructors.length} public constructors`;
  if (constructors[0]?.parameters.length !== 0) return 'its constructor takes parameters';
  return lineage.some((ancestor) => sorterOf(ancestor) === 'JVM')
    ? 'the VM decides the order of its methods'
    : undefined;
}

function methodFault(method: DexMethod, mark: string): string | undefined {
  const mustBeStatic = mark === JUnit4.beforeClass || mark === JUnit4.afterClass;
  if (!is(method, Access.public)) return 'is not public';
  // 4.13 makes such a method accessible, and 4.12 fails on it.
  if (!is(method.owner, Access.public)) return `is declared by ${method.owner.name}, which is not public`;
  if (is(method, Access.static) !== mustBeStatic) return mustBeStatic ? 'is not static' : 'is static';
  if (method.parameters.length > 0) return 'takes parameters';
  if (method.returns !== 'void') return 'returns a value';
  const { runtime } = method.annotations;
  if (mark !== JUnit4.test) return annotationOf(runtime, JUnit4.category) && 'has @Category';
  return annotationOf(runtime, JUnit4.test)?.number('timeout') ? 'has a timeout' : undefined;
}

function reasonOf(ignore: Annotation): string {
  return ignore.string() ?? '';
}
