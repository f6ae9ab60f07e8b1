// A test's name, which does not depend on the selection, the attempt or the VM.

export interface TestId {
  /** The binary name, such as `com.example.Outer$Inner`. */
  className: string;
  /**
   * The method's name; then `(int,java.lang.String)` if several tests of the class share that name; then `[index]`
   * for each level of a parameterised, repeated or dynamic test.
   */
  name: string;
  /** Absent where the project has one module. */
  module?: string;
}

export function simpleName(className: string): string {
  return className.slice(className.lastIndexOf('.') + 1);
}

export function fullTestName(test: TestId): string {
  return withModule(`${test.className}#${test.name}`, test);
}

export function shortTestName(test: TestId): string {
  return withModule(`${simpleName(test.className)}#${test.name}`, test);
}

export function withModule(name: string, { module }: Pick<TestId, 'module'>): string {
  return module === undefined ? name : `${name} (${module})`;
}

/** The planned test that a run-time case such as `adds[2]` belongs to. */
export function withoutCaseIndex(name: string): string {
  return name.replace(/(\[\d+\])+$/, '');
}

export function methodName(name: string): string {
  return withoutCaseIndex(name).replace(/\([^()]*\)$/, '');
}

/** The names of results that stand for a class: its set-up, its tear-down, and tests that only its run could name. */
export const CLASS_RESULTS = { setUp: 'initializationError', tearDown: 'executionError', rest: 'remainingTests' };

/** What was stored of a project with one module, or by hand, names none. */
export function mayBeSameModule(a: Pick<TestId, 'module'>, b: Pick<TestId, 'module'>): boolean {
  return a.module === undefined || b.module === undefined || a.module === b.module;
}

export function packageOf(className: string): string {
  return className.slice(0, Math.max(0, className.lastIndexOf('.')));
}
