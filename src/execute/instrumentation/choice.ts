// Which of a unit's cases a job wants, and what to ask the runner for.
import { fullTestName, withoutCaseIndex, type TestId } from '../../core/test-id.js';
import type { PlatformTest } from '../../plan/android/instrumented.js';
import { TestPatterns } from '../../plan/selection/test-patterns.js';
import type { Job } from '../executor.js';
import { asReported, isNameable, type Case, type Cases } from './cases.js';

/** Names are `Class` or `Class#name`, in the runner's spelling. */
export interface Request {
  included: string[];
  leftOut: string[];
  /** The job wants more than one process may run. */
  isPart?: boolean;
}

export class Choice {
  readonly #job: Job;
  readonly #past: Set<string>;
  readonly #again: Set<string>;
  /** The job's `only` or `allBut`. A name that the DEX does not show may turn up in any class, so it has none. */
  readonly #names = new Map<string, TestId>();
  readonly #filters: TestPatterns | undefined;
  readonly #excludes: TestPatterns | undefined;

  constructor(job: Job) {
    const { want, unit } = job;
    this.#job = job;
    this.#past = new Set([...job.skip, ...job.never]);
    this.#again = new Set(job.again);
    for (const test of 'only' in want ? want.only : want.allBut) {
      const name = withoutCaseIndex(test.name);
      const isUnseen = unit.classes.some(({ unseen }) => unseen?.includes(test.name));
      this.#names.set(fullTestName({ className: 'only' in want && isUnseen ? '' : test.className, name }), test);
    }
    const { filters, excludes } = unit.unseenSelection ?? {};
    this.#filters = filters?.length ? new TestPatterns(filters) : undefined;
    this.#excludes = excludes && new TestPatterns(excludes);
  }

  /** Nothing of the unit has run yet. */
  get isFirst(): boolean {
    return this.#past.size + this.#again.size === 0;
  }

  /** It wants whatever the runner finds in the unit's roots. */
  get isWhole(): boolean {
    const { want, unit } = this.#job;
    return this.isFirst && 'allBut' in want && want.allBut.length === 0 && unit.unseenSelection === undefined;
  }

  wants(each: Case): boolean {
    return this.#again.has(each.test.key) || (!this.#past.has(each.test.key) && this.#selects(each));
  }

  /** The name of the job's that stands for it. */
  nameFor({ test: { className }, method, given }: Case): TestId | undefined {
    if (this.#names.size === 0) return undefined;
    const names = [`${className}#${method}`, `${className}#${given}`, `${className}#`, `#${method}`];
    return names.map((name) => this.#names.get(name)).find(Boolean);
  }

  /** Those of the planned tests that the job has to run, as a whole or for one of their cases. */
  owed(planned: readonly Case[]): Case[] {
    const { skip, again, never } = this.#job;
    const [past, retried, fatal] = [skip, again, never].map((keys) => new Set(keys.map(withoutCaseIndex)));
    // The last process may have ended between two cases of a method.
    const last = skip.at(-1) ?? '';
    if (withoutCaseIndex(last) !== last) past?.delete(withoutCaseIndex(last));
    return planned.filter((each) => {
      const { key } = each.test;
      return !fatal?.has(key) && (retried?.has(key) || (!past?.has(key) && this.#selects(each)));
    });
  }

  /** Tells `cases` what to expect. Undefined if there is nothing to run. */
  request(cases: Cases, isolatesCases: boolean): Request | undefined {
    if (cases.listed) return this.#requestListed(cases, cases.listed, isolatesCases);
    const { unit, want } = this.#job;
    const whole = { included: unit.roots, leftOut: [] };
    if (this.isWhole || (unit.opaque && ('allBut' in want || cases.planned.length === 0))) return whole;
    const chosen = this.#withReplays(cases.planned, this.owed(cases.planned));
    if (chosen.length === 0) return undefined;
    // Asked for a method of an ignored class, the runner says nothing.
    if (unit.instrumentation?.isIgnored || (!unit.partial && chosen.length === cases.planned.length)) return whole;
    const { platformTests } = unit.instrumentation ?? {};
    const included = platformTests ? platformNames(chosen, platformTests) : chosen.map(spell);
    return included ? { included, leftOut: [] } : whole;
  }

  /** To name a suite's members would leave the suite out, so the unwanted ones are named. */
  #requestListed(cases: Cases, listed: readonly Case[], isolatesCases: boolean): Request | undefined {
    const { unit, again, never } = this.#job;
    const wanted = listed.filter((each) => this.wants(each));
    const chosen = this.#withReplays(listed, isolatesCases ? wanted.slice(0, 1) : wanted);
    const keys = new Set(listed.map(({ test }) => test.key));
    const mayHaveOthers = keys.size === 0 || [...again, ...never].some((key) => !keys.has(key));
    const names = new Set(chosen.map(spell));
    // The runner knows no positions, so the namesakes of a chosen case run too.
    const runs = (each: Case): boolean => names.has(spell(each)) || !isNameable(each);
    cases.expectOnly(listed.filter(runs));
    if (chosen.length === 0 && !mayHaveOthers) return undefined;
    const leftOut = new Set(listed.filter((each) => !runs(each)).map(spell));
    return { included: unit.roots, leftOut: [...leftOut], isPart: !wanted.every(runs) };
  }

  #selects(each: Case): boolean {
    if ('only' in this.#job.want === (this.nameFor(each) === undefined)) return false;
    const testClass = { name: each.test.className, path: [], state: 'independent' as const };
    const test = { testClass, name: each.method };
    return this.#filters?.matchesTest(test) !== false && !this.#excludes?.matchesTest(test);
  }

  #withReplays(all: readonly Case[], wanted: Case[]): Case[] {
    const { replays, never, unit } = this.#job;
    if (!replays || wanted.length === 0) return wanted;
    const fatal = new Set(unit.framework === 'platform' ? never.map(withoutCaseIndex) : never);
    const planned = new Set(
      unit.classes.flatMap(({ className, tests, allTests = tests }) => allTests.map((name) => `${className}#${name}`)),
    );
    const isReplayed = ({ test, method }: Case): boolean =>
      !fatal.has(test.key) && planned.has(`${test.className}#${method}`);
    const chosen = new Set(wanted);
    const upToLast = all.slice(0, all.findLastIndex((each) => chosen.has(each)) + 1);
    return upToLast.filter((each) => chosen.has(each) || isReplayed(each));
  }
}

/**
 * android-junit5 selects the methods that `-e class` names and their class declares. AndroidJUnitRunner then drops the
 * class unless the list also has one of their display names. Undefined if a test cannot be asked for so.
 */
function platformNames(chosen: Case[], tests: PlatformTest[]): string[] | undefined {
  const keys = new Set(chosen.map(({ test }) => test.key));
  const picked = tests.filter((test) => keys.has(fullTestName(test)));
  if (picked.length < keys.size || picked.some(({ isInherited, method }) => isInherited || method.includes(',')))
    return undefined;
  const names = picked.flatMap(({ className, method, displayName }) =>
    [method, asReported(displayName), asReported(displayName).replaceAll('_', ' ')].map((it) => `${className}#${it}`),
  );
  return [...new Set(names)].filter((name) => !/[\r\n]/.test(name));
}

function spell({ test: { className }, given }: Case): string {
  return fullTestName({ className, name: given });
}
