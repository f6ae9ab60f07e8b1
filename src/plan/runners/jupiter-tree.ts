// Works out how `spec` runs a Jupiter class with @Nested classes, parameterised or repeated tests, or why JUnit has to.
import { Access, is } from '../../dex/access.js';
import type { Annotation } from '../../dex/annotation.js';
import type { DexClass, DexMethod } from '../../dex/dex-class.js';
import type { DiscoveryContext } from '../discovery/context.js';
import { innermostName, Jupiter, METHOD_SOURCE } from '../junit-names.js';
import type { TreeClass, TreeTest } from '../plan.js';
import type { Decline } from '../test-tree.js';
import { disabledReasonOf, planLifecycle } from './jupiter-spec.js';

/** What discovery found for one class. */
export interface FoundClass {
  /** From the root down to the class. */
  path: DexClass[];
  methods: DexMethod[];
  nested: DexClass[];
  decline?: Decline;
}

const TEST_MARKS = [Jupiter.test, Jupiter.repeatedTest, Jupiter.parameterizedTest];
const SINCE_5_8 = 'org.junit.jupiter.api.ClassOrderer';
const PARAMS_EXTENSION = 'org.junit.jupiter.params.ParameterizedTestExtension';
const DEFAULT_REPETITION_NAME = 'repetition {currentRepetition} of {totalRepetitions}';

/** `classes` has the root first. */
export function planJupiterTree(context: DiscoveryContext, classes: FoundClass[]): TreeClass[] | Decline {
  const { classPath, platform } = context;
  if (platform.isJUnit6 || !classPath.has(SINCE_5_8) || classPath.mentions('j$.')) {
    return 'its nested classes or cases are left to JUnit, unless that is 5.8 to 5.14 without library desugaring';
  }
  const planned: TreeClass[] = [];
  for (const found of classes) {
    const plan = found.decline ?? nestingFault(context, found) ?? planClass(context, found);
    if (typeof plan !== 'string') planned.push(plan);
    else return found.path.length === 1 ? plan : `${plan}, in ${innermostName(found.path.at(-1)?.name ?? '')}`;
  }
  return planned;
}

/** JUnit's versions differ on each of these. */
function nestingFault({ annotations, classPath }: DiscoveryContext, { path, nested }: FoundClass): Decline | undefined {
  const [type, around] = [path.at(-1) as DexClass, path.slice(0, -1)];
  const members = classPath.hierarchy(type).flatMap(({ memberClasses }) => classPath.findAll(memberClasses));
  const marked = members.filter((member) => annotations.onClass(member, Jupiter.nested));
  if (marked.length !== nested.length) return 'it has a @Nested class that is static, private or abstract';
  if (nested.some(({ enclosingClass }) => enclosingClass !== type.name)) return 'it inherits a @Nested class';
  const isOrdered = (each: DexClass): boolean => annotations.inheritedBy(each, Jupiter.testMethodOrder) !== undefined;
  return around.some(isOrdered) && !isOrdered(type) ? 'the class around it has a @TestMethodOrder' : undefined;
}

function planClass(context: DiscoveryContext, { path, methods }: FoundClass): TreeClass | Decline {
  const type = path.at(-1) as DexClass;
  const lifecycle = context.treeAllowList.objectionTo(type) ?? planLifecycle(context, type, path.at(-2));
  if (typeof lifecycle === 'string') return lifecycle;
  if (context.classPath.hierarchy(type).some(({ annotatesParameters }) => annotatesParameters)) {
    return 'a parameter has an annotation';
  }
  const tests: TreeTest[] = [];
  for (const method of methods) {
    const fault = testFault(context, type, method);
    if (fault !== undefined) return `the test ${method.name}() ${fault}`;
    tests.push(planTest(context, method));
  }
  return { className: type.name, ...lifecycle, tests };
}

function testFault(context: DiscoveryContext, type: DexClass, method: DexMethod): string | undefined {
  const { annotations, classPath } = context;
  const [mark, another] = TEST_MARKS.flatMap((each) => annotations.on(method, each) ?? []);
  if (mark === undefined || another) return 'is marked as several kinds of test';
  if (mark.type !== Jupiter.parameterizedTest) {
    if (method.parameters.length > 0) return 'takes parameters';
    return mark.type === Jupiter.repeatedTest ? repetitionFault(mark) : undefined;
  }
  // JUnit 5.12 checks the count in an interceptor, and the runner calls none.
  if (mark.string('argumentCountValidation') !== undefined) return 'sets argumentCountValidation';
  if (!classPath.has(PARAMS_EXTENSION)) return 'needs junit-jupiter-params';
  if (method.parameters.some((name) => name.startsWith('org.junit.'))) return "takes one of JUnit's own types";
  // The runner finds a method by its name and its number of parameters.
  const isTwin = (other: DexMethod): boolean =>
    other.name === method.name && other.parameters.length === method.parameters.length && !is(other, Access.synthetic);
  if (context.jupiterMethods.named(method.owner, method.name).filter(isTwin).length > 1) return 'is overloaded';
  const factories = annotations
    .repeated([method], METHOD_SOURCE)
    .flatMap((source) => (source.strings().length > 0 ? source.strings() : ['']));
  return factories.every((name) => isPlainFactory(context, type, name || method.name))
    ? undefined
    : 'has a factory that may take parameters';
}

function repetitionFault(repeated: Annotation): string | undefined {
  if (repeated.number('failureThreshold') !== undefined) return 'has a failureThreshold';
  return (repeated.number() ?? 0) > 0 && repeated.string('name')?.trim() !== '' ? undefined : 'is not valid';
}

/** Only JUnit's engine could supply a factory's parameters. */
function isPlainFactory(context: DiscoveryContext, type: DexClass, reference: string): boolean {
  const { annotations, classPath, jupiterMethods } = context;
  const [name = '', className] = reference.replace(/\(\)$/, '').split('#').reverse();
  const owner = className === undefined ? type : classPath.find(className);
  const namesakes = (owner ? classPath.hierarchy(owner) : []).flatMap((each) => jupiterMethods.named(each, name));
  const candidates = namesakes.filter((method) => !annotations.on(method, Jupiter.parameterizedTest));
  return candidates.length > 0 && candidates.every(({ parameters }) => parameters.length === 0);
}

function planTest({ annotations }: DiscoveryContext, method: DexMethod): TreeTest {
  const repeated = annotations.on(method, Jupiter.repeatedTest);
  return {
    method: [method.owner.name, method.name],
    arity: method.parameters.length,
    cases: annotations.on(method, Jupiter.parameterizedTest) ? 'parameterized' : repeated?.number(),
    repetitionName: repeated && (repeated.string('name')?.trim() ?? DEFAULT_REPETITION_NAME),
    displayName: annotations.on(method, Jupiter.displayName)?.string()?.trim(),
    disabledReason: disabledReasonOf(annotations.on(method, Jupiter.disabled), method),
  };
}
