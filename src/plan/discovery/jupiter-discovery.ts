// Finds the tests that the JUnit Platform would find in a class: Jupiter's, and what can be seen of other engines'.
import { memoize } from '../../core/memoize.js';
import { simpleName } from '../../core/test-id.js';
import { Access, is } from '../../dex/access.js';
import type { AnnotationSet } from '../../dex/annotation.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass, DexMethod } from '../../dex/dex-class.js';
import { compareText, unique } from '../../core/collections.js';
import { Jupiter, TESTABLE } from '../junit-names.js';
import { planJupiterSpec } from '../runners/jupiter-spec.js';
import { planJupiterTree, type FoundClass } from '../runners/jupiter-tree.js';
import { testsOf, UNSEEN, type Test, type TestClass, type TestTree } from '../test-tree.js';
import { isConcrete, isInner, standsAlone } from './class-kinds.js';
import type { DiscoveryContext } from './context.js';
import { engineUseOf, visibleMethodsOf } from './engines.js';
import { sortedByKey, sortedByName } from './method-order.js';

const MAX_NESTING = 100;
const DEFAULT_ORDER = 2 ** 30 - 1;
const ORDERER = 'org.junit.jupiter.api.MethodOrderer$';
const VOID_TESTS = new Set<string>([
  Jupiter.test,
  Jupiter.testTemplate,
  Jupiter.repeatedTest,
  Jupiter.parameterizedTest,
]);
const CASE_MAKERS = [Jupiter.repeatedTest, Jupiter.parameterizedTest];

type TestKind = 'void' | 'factory' | 'other engine';

export class JupiterDiscovery {
  readonly #context: DiscoveryContext;
  readonly #classPath: ClassPath;

  constructor(context: DiscoveryContext) {
    this.#context = context;
    this.#classPath = context.classPath;
  }

  treeOf(type: DexClass): TestTree | undefined {
    if (!isConcrete(type) || !standsAlone(type)) return undefined;
    const { annotations } = this.#context;
    const root = this.#testsDeclaredFor([type]);
    const nested = this.#nestedTests([type]);
    const tests = root.tests.concat(nested);
    const hasMarkedMethod =
      annotations.isOnMethodsOf(type, TESTABLE) &&
      root.methods.some((method) => this.#kindOf(method.annotations) === 'other engine');
    const engines = engineUseOf(type, hasMarkedMethod, this.#context);
    const hasJupiterTests =
      engines && tests.some(({ method }) => method && this.#kindOf(method.annotations) !== 'other engine');
    const opaque = engines !== undefined;
    const testClass: TestClass = root.tests[0]?.testClass ?? { name: type.name, path: [type], state: 'independent' };
    if (engines)
      tests.push(...testsOf(testClass, visibleMethodsOf(type, engines, this.#context)), { testClass, name: UNSEEN });
    if (tests.length === 0) return undefined;
    const classTags = memoize(({ path }: TestClass) =>
      this.#tagsOn(path.flatMap((it) => this.#classPath.hierarchy(it))),
    );
    return {
      name: type.name,
      framework: 'platform',
      tests,
      opaque,
      hidesNames: opaque,
      plainJUnit4: false,
      // A class with Jupiter's tests too is not one engine's to take or leave.
      engines: engines && (hasJupiterTests ? { ...engines, id: undefined } : engines),
      tagsOf: ({ testClass, method }) => [...classTags(testClass), ...this.#tagsOn(method ? [method] : [])],
      planSpec: () => {
        if (opaque) return 'another engine of the JUnit Platform runs it';
        const makesCases = CASE_MAKERS.some((mark) => annotations.isOnMethodsOf(type, mark));
        if (makesCases || this.#nestedClassesOf(type).length > 0)
          return planJupiterTree(this.#context, this.#classesFrom([type]));
        return root.decline ?? planJupiterSpec(this.#context, type, root.methods);
      },
    };
  }

  readonly #kindOf = memoize((set: AnnotationSet): TestKind | undefined => {
    let kind: TestKind | undefined;
    for (const { type } of this.#context.annotations.expand(set)) {
      if (VOID_TESTS.has(type)) return 'void';
      if (type === Jupiter.testFactory) return 'factory';
      if (type === TESTABLE) kind = 'other engine';
    }
    return kind;
  });

  readonly #declaresTests = memoize((type: DexClass) => type.methodAnnotations.some(this.#kindOf));

  readonly #orderOf = memoize(
    (annotations: AnnotationSet) =>
      this.#context.annotations.on({ annotations }, Jupiter.order)?.number() ?? DEFAULT_ORDER,
  );

  #testsDeclaredFor(path: DexClass[]): { tests: Test[]; methods: DexMethod[]; decline?: string } {
    const type = path.at(-1);
    if (type === undefined || !this.#classPath.hierarchy(type).some(this.#declaresTests))
      return { tests: [], methods: [] };
    const { annotations, jupiterMethods, platform, notices } = this.#context;
    const found = jupiterMethods.find(type, (method) => this.#kindOf(method.annotations) !== undefined, 'top-down');
    let decline = found.disputed && `JUnit's versions differ on inheriting ${found.disputed.name}()`;
    const methods = found.methods.filter((method) => {
      const fault = this.#faultOf(method);
      if (fault === undefined) return !is(method, Access.abstract);
      notices.add(`JUnit ignores the test ${method.owner.name}#${method.name}, because it ${fault}`);
      decline ??= `the test ${method.name}() ${fault}`;
      return false;
    });
    const orderer = annotations.inheritedBy(type, Jupiter.testMethodOrder)?.string();
    const lifecycle = annotations.inheritedBy(type, Jupiter.testInstance)?.string() ?? platform.defaultLifecycle;
    const isOrdered = orderer === undefined ? platform.hasDefaultOrder : orderer !== `${ORDERER}Random`;
    const state = isOrdered ? 'ordered' : lifecycle === 'PER_CLASS' ? 'shared' : 'independent';
    const ordered = this.#inOrder(methods, orderer);
    if (ordered === undefined) decline ??= `its methods are ordered by ${orderer}`;
    const inOrder = ordered ?? methods;
    return { tests: testsOf({ name: reportedName(path), path, state }, inOrder), methods: inOrder, decline };
  }

  #faultOf(method: DexMethod): string | undefined {
    const kind = this.#kindOf(method.annotations);
    if (kind === 'other engine') return undefined;
    if (is(method, Access.static)) return 'is static';
    if (is(method, Access.private)) return 'is private';
    if (kind === 'factory') return method.returns === 'void' ? 'is a factory that returns nothing' : undefined;
    if (method.returns === 'void') return undefined;
    if (method.parameters.at(-1) !== 'kotlin.coroutines.Continuation') return 'returns a value';
    return this.#context.platform.isJUnit6 ? undefined : 'is a suspend function';
  }

  #inOrder(methods: DexMethod[], orderer: string | undefined): DexMethod[] | undefined {
    switch (orderer) {
      case undefined:
        return methods;
      case `${ORDERER}OrderAnnotation`:
        return sortedByKey(methods, (method) => this.#orderOf(method.annotations));
      case `${ORDERER}MethodName`:
      case `${ORDERER}Alphanumeric`:
        return sortedByName(methods);
      default:
        return undefined;
    }
  }

  #nestedTests(path: DexClass[]): Test[] {
    const type = path.at(-1);
    if (type === undefined || path.length > MAX_NESTING) return [];
    // A nested class that extends one around it inherits itself, and its siblings.
    const isCycle = this.#classPath.hierarchy(type).some((it) => it !== type && path.includes(it));
    return (isCycle ? this.#declaredNestedClasses(type) : this.#nestedClassesOf(type)).flatMap((nested) => [
      ...this.#testsDeclaredFor([...path, nested]).tests,
      ...this.#nestedTests([...path, nested]),
    ]);
  }

  /** Inherited ones are named but not followed, so there is no cycle. */
  #classesFrom(path: DexClass[]): FoundClass[] {
    const type = path.at(-1) as DexClass;
    const found = { ...this.#testsDeclaredFor(path), path, nested: this.#nestedClassesOf(type) };
    if (path.length > MAX_NESTING) return [{ ...found, decline: 'it is nested too deeply' }];
    return [found, ...this.#declaredNestedClasses(type).flatMap((nested) => this.#classesFrom([...path, nested]))];
  }

  #nestedClassesOf(type: DexClass): DexClass[] {
    return unique(this.#classPath.hierarchy(type).flatMap(this.#declaredNestedClasses));
  }

  readonly #declaredNestedClasses = memoize((type: DexClass) =>
    this.#classPath
      .findAll(type.memberClasses.toSorted(compareText))
      .filter((member) => isInner(member) && isConcrete(member) && !is(member, Access.private))
      .filter((member) => this.#context.annotations.onClass(member, Jupiter.nested)),
  );

  #tagsOn(elements: { annotations: AnnotationSet }[]): string[] {
    return this.#context.annotations.repeated(elements, Jupiter.tag).flatMap((tag) => tag.string()?.trim() ?? []);
  }
}

/** A `@Nested` class that is inherited goes under its heir, as `Heir$Base$Inner`. The runner's PlatformNames agrees. */
function reportedName(path: DexClass[]): string {
  const parts = path.map(({ name }, index) => {
    const outer = path[index - 1]?.name;
    return outer === undefined ? name : name.startsWith(`${outer}$`) ? name.slice(outer.length + 1) : simpleName(name);
  });
  return parts.join('$');
}
