// What discovery finds, before any selection.
import type { DexClass, DexMethod } from '../dex/dex-class.js';
import { groupBy } from '../core/collections.js';
import type { EngineUse, SpecPlan, TreeClass, Unit } from './plan.js';

/** The tests that one framework finds when it is given one class. */
export interface TestTree {
  name: string;
  framework: Unit['framework'];
  /** In JUnit's order within each class, as far as the DEX tells it. Never empty. */
  tests: Test[];
  opaque: boolean;
  /** It is opaque, and may have tests that are not named after the methods that the DEX shows. */
  hidesNames: boolean;
  plainJUnit4: boolean;
  engines?: EngineUse;
  tentative?: boolean;
  tagsOf: (test: Test) => string[];
  /** How `spec` runs the class, or why it cannot. */
  planSpec: () => SpecPlan | TreeClass[] | Decline;
}

export type Decline = string;

export interface TestClass {
  name: string;
  /** The tree's root, then the `@Nested` classes down to this one. Empty if no archive has the class. */
  path: DexClass[];
  state: Unit['state'];
}

export interface Test {
  testClass: TestClass;
  /** The `TestId` name, or `UNSEEN`. */
  name: string;
  method?: DexMethod;
}

/** An opaque tree has one test of this name, which stands for those that only the run can tell. */
export const UNSEEN = '';

/** Overloads are told apart by their parameter types. */
export function testsOf(testClass: TestClass, methods: DexMethod[]): Test[] {
  if (new Set(methods.map((method) => method.name)).size === methods.length) {
    return methods.map((method) => ({ testClass, name: method.name, method }));
  }
  const distinct = [...groupBy(methods, signatureOf).values()].flatMap((namesakes) => namesakes.slice(0, 1));
  const overloads = groupBy(distinct, (method) => method.name);
  return distinct.map((method) => ({
    testClass,
    name: overloads.get(method.name)?.length === 1 ? method.name : signatureOf(method),
    method,
  }));
}

export function signatureOf(method: DexMethod): string {
  return `${method.name}(${method.parameters.join(',')})`;
}

/** A class that a suite lists and no archive has. It fails on the device, where the other classes go on. */
export function missingTree(name: string, framework: Unit['framework']): TestTree {
  return {
    name,
    framework,
    tests: [{ testClass: { name, path: [], state: 'independent' }, name: UNSEEN }],
    opaque: true,
    hidesNames: false,
    plainJUnit4: false,
    tagsOf: () => [],
    planSpec: () => 'a suite lists it, but no archive has it',
  };
}

/** A class of which the DEX shows no test. */
export function unseenTree(type: DexClass, framework: Unit['framework'], reason: string): TestTree {
  const testClass: TestClass = { name: type.name, path: [type], state: 'independent' };
  return {
    ...missingTree(type.name, framework),
    tests: [{ testClass, name: UNSEEN }],
    hidesNames: true,
    planSpec: () => reason,
  };
}

/** Its tests are not run, for that reason, which fails the run. */
export function refused(tree: TestTree, lack: string): TestTree {
  return { ...tree, hidesNames: false, engines: { idle: [], lack }, planSpec: () => lack };
}

/** Another engine of the Platform has tags of its own, which only it can read. */
export function hasOwnTags({ hidesNames, framework }: TestTree): boolean {
  return hidesNames && framework === 'platform';
}

export function isMissing(tree: TestTree): boolean {
  return tree.tests[0]?.testClass.path.length === 0;
}
