// Gives a runner's tests the names that they have in a plain run: a method, and for its cases a position.
import { fullTestName } from '../../core/test-id.js';
import type { Unit } from '../../plan/plan.js';
import type { Found } from '../executor.js';
import type { Named } from './run-reader.js';

/** What `Object.toString` puts in the name of a case. It differs from process to process. */
const IDENTITY_HASH = /@[0-9a-f]{4,8}\b/g;

export interface Case {
  test: Found;
  method: string;
  /** The runner's name for it. */
  given: string;
}

/** The tests that one process is expected to tell of, in their order. */
export class Cases {
  readonly all: readonly Case[];
  /** The planned name for each way to call a test. */
  readonly #methods = new Map<string, string>();
  readonly #counts = new Map<string, number>();
  #awaited: Case[];
  #isWhole = true;

  /** Without the runner's own `listing`, the tests are those of the plan. */
  constructor({ classes }: Unit, listing?: Named[]) {
    const planned = classes.flatMap(({ className, tests, allTests = tests }) =>
      allTests.map((given) => ({ className, given })),
    );
    for (const { className, given } of planned) {
      for (const name of [given.replace(/\(.*\)$/, ''), given]) this.#methods.set(idOf(className, name), name);
    }
    const tests = (listing ?? planned).flatMap(({ className, given }) =>
      given === undefined ? [] : { className, given, method: this.#methodOf(className, given) },
    );
    const totals = new Map<string, number>();
    for (const { className, method } of tests) increment(totals, idOf(className, method));
    this.all = tests.map(({ className, given, method }) =>
      this.#next(className, given, totals.get(idOf(className, method)) !== 1),
    );
    this.#awaited = [...this.all];
  }

  /** The others were left out. */
  expectOnly(cases: Case[]): void {
    this.#isWhole = cases.length === this.all.length;
    this.#awaited = [...cases];
  }

  get unseen(): readonly Case[] {
    return this.#awaited;
  }

  /** The case that has just started. One that nobody expected gets the next position. */
  take(className: string, given: string): Case {
    const [method, stable] = [this.#methodOf(className, given), stableName(given)];
    const find = (fits: (each: Case) => boolean): number =>
      this.#awaited.findIndex((each) => each.test.className === className && fits(each));
    let position = find((each) => stableName(each.given) === stable);
    if (position < 0 && this.#isWhole) position = find((each) => each.method === method);
    const [expected] = position < 0 ? [] : this.#awaited.splice(position, 1);
    return expected ?? this.#next(className, given, false);
  }

  #next(className: string, given: string, hasNamesakes: boolean): Case {
    const method = this.#methodOf(className, given);
    const index = increment(this.#counts, idOf(className, method));
    const isUndecorated = given === `${method}()` || given === method || this.#methods.has(idOf(className, given));
    const isOnlyCase = index === 0 && !hasNamesakes && isUndecorated;
    const name = isOnlyCase ? method : `${method}[${index}]`;
    const displayName = given !== name && given !== `${name}()` && { displayName: given };
    return { test: { className, name, key: idOf(className, name), ...displayName }, method, given };
  }

  /** Runners decorate a method's name, as in `adds[1: 2+2]`. */
  #methodOf(className: string, given: string): string {
    const heads = [...given.matchAll(/(?<=.)(?:[[(:{]| - )/gs)].map(({ index }) => given.slice(0, index).trim());
    const planned = [given, ...heads].map((name) => this.#methods.get(idOf(className, name))).find(Boolean);
    return planned ?? /^[\w$]+(?=\[)/.exec(given)?.[0] ?? given;
  }
}

/** Whether another process would know the case by this name, and a list can hold it. */
export function isNameable({ given }: Case): boolean {
  return stableName(given) === given && !/[\r\n]/.test(given);
}

function stableName(given: string): string {
  return given.replace(IDENTITY_HASH, '@');
}

function idOf(className: string, name: string): string {
  return fullTestName({ className, name });
}

/** Returns the count before. */
function increment(counts: Map<string, number>, key: string): number {
  const count = counts.get(key) ?? 0;
  counts.set(key, count + 1);
  return count;
}
