// Gives a runner's tests the names that they have in a plain run: a method, and for its cases a position.
import { fullTestName, type TestId } from '../../core/test-id.js';
import { groupBy } from '../../core/collections.js';
import type { Unit } from '../../plan/plan.js';
import type { Found } from '../executor.js';
import type { Named } from './run-reader.js';

/** What `Object.toString` puts in the name of a case. It differs from process to process. */
const IDENTITY_HASH = /@[0-9a-f]{4,8}\b/g;

export interface Case {
  test: Found;
  /** The planned test that it is, or is a case of. */
  method: string;
  /** The runner's name for it. */
  given: string;
}

/** Names the tests of one unit as they come. Positions are counted, so a method has to run whole or be listed first. */
export class Cases {
  /** The planned tests, with those that only a replay runs. */
  readonly planned: readonly Case[];
  /** The runner's own list, if it was asked for one. */
  readonly listed: readonly Case[] | undefined;
  /** The planned names for each way to call a test. Two tests may have one display name. */
  readonly #methods = new Map<string, string[]>();
  readonly #counts = new Map<string, number>();
  /** The runner's names for the tests that have started and fit no planned one. */
  readonly #strangers: string[] = [];
  readonly #seenMethods = new Set<string>();
  /** Jupiter counts its cases from 1, and JUnit 4 from 0. */
  readonly #firstIndex: number;
  /** A `@Nested` class that is inherited is planned under its heir's name. */
  readonly #plannedClasses = new Map<string, string>();
  #awaited = new Set<Case>();
  #last: Case | undefined;
  #awaitedByName = new Map<string, Case[]>();

  constructor({ classes, framework, instrumentation }: Unit, listing?: Named[]) {
    this.#firstIndex = framework === 'platform' ? 1 : 0;
    this.planned = classes.flatMap(({ className, tests, allTests = tests }) =>
      allTests.map((name) => ({ test: { className, name, key: idOf(className, name) }, method: name, given: name })),
    );
    for (const { test } of this.planned) this.#learn(test, [test.name]);
    for (const test of instrumentation?.platformTests ?? []) {
      this.#plannedClasses.set(test.reportedClass, test.className);
      const shown = asReported(test.displayName);
      // The last two are what Jupiter's generators Simple and ReplaceUnderscores make of a name.
      const simple = shown.replace(/(?<=\w)\[/, ' [');
      this.#learn(test, [test.method, shown, simple, simple.replaceAll('_', ' ')]);
    }
    this.listed = listing?.flatMap(({ className, given }) => (given === undefined ? [] : this.#next(className, given)));
    this.expectOnly(this.listed ?? []);
  }

  /** Of the listed cases, the others were left out. */
  expectOnly(cases: readonly Case[]): void {
    this.#awaited = new Set(cases);
    this.#awaitedByName = groupBy([...cases], ({ test, given }) => idOf(test.className, stableName(given)));
  }

  /** The listed cases that have not started. */
  get awaited(): Case[] {
    return [...this.#awaited];
  }

  /** The planned tests of which no case has started. */
  get unseen(): Case[] {
    return this.planned.filter(({ test }) => !this.#seenMethods.has(test.key));
  }

  plannedClassOf(reported: string): string {
    return this.#plannedClasses.get(reported) ?? reported;
  }

  /** Whether the runner's next test of this name would be a planned one that has not run, or a further case of one. */
  expects({ className: reported, given }: Required<Named>): boolean {
    const className = this.plannedClassOf(reported);
    const method = this.plannedAs(className, given);
    if (method === undefined) return false;
    return (
      !this.#seenMethods.has(idOf(className, method)) || (this.#last?.method === method && this.#last.given !== given)
    );
  }

  /** The planned test that the runner means by a name, if any. Runners decorate a name, as in `adds[1: 2+2]`. */
  plannedAs(className: string, given: string): string | undefined {
    let methods = this.#methods.get(idOf(className, given));
    for (const { index } of methods ? [] : given.matchAll(/(?<=.)(?:[[(:{]| - )/gs)) {
      methods = this.#methods.get(idOf(className, given.slice(0, index).trim())) ?? methods;
    }
    return methods?.find((method) => !this.#counts.has(idOf(className, method))) ?? methods?.at(-1);
  }

  /** Whether a test that no plan knows has run under this name, or as a case of it. */
  hasRunAsStranger(className: string, listed: string): boolean {
    const id = idOf(className, listed);
    return this.#strangers.some((name) => name === id || name.startsWith(`${id} - `));
  }

  /** The case that has just started. One that nobody expected gets the next position. */
  take(className: string, given: string): Case {
    const taken = this.#takeAwaited(className, given) ?? this.#next(className, given);
    this.#seenMethods.add(idOf(className, taken.method));
    if (!this.#methods.has(idOf(className, taken.method))) this.#strangers.push(idOf(className, given));
    this.#last = taken;
    return taken;
  }

  #takeAwaited(className: string, given: string): Case | undefined {
    if (this.#awaited.size === 0) return undefined;
    const namesakes = this.#awaitedByName.get(idOf(className, stableName(given)));
    const expected = namesakes?.shift();
    if (expected) this.#awaited.delete(expected);
    return expected;
  }

  #learn({ className, name }: TestId, spellings: string[]): void {
    for (const id of spellings.map((spelling) => idOf(className, spelling))) {
      this.#methods.set(id, [...new Set([...(this.#methods.get(id) ?? []), name])]);
    }
  }

  #next(className: string, given: string): Case {
    const method = this.plannedAs(className, given) ?? /^[\w$]+(?=\[)/.exec(given)?.[0] ?? given;
    const index = this.#counts.get(idOf(className, method)) ?? 0;
    this.#counts.set(idOf(className, method), index + 1);
    const isUndecorated = given === method || given === `${method}()` || this.#methods.has(idOf(className, given));
    const name = index === 0 && isUndecorated ? method : `${method}[${index + this.#firstIndex}]`;
    const displayName = given !== name && given !== `${name}()` && { displayName: given };
    return { test: { className, name, key: idOf(className, name), ...displayName }, method, given };
  }
}

/** Whether another process would know the case by this name, and a list can hold it. */
export function isNameable({ given }: Case): boolean {
  return stableName(given) === given && !/[\r\n]/.test(given);
}

/** As android-junit5 spells it, since JUnit 4's names cannot hold round brackets. */
export function asReported(displayName: string): string {
  return displayName.replaceAll('()', '').replaceAll('(', '[').replaceAll(')', ']').replaceAll('"', '');
}

function stableName(given: string): string {
  return given.replace(IDENTITY_HASH, '@');
}

function idOf(className: string, name: string): string {
  return fullTestName({ className, name });
}
