// Which of a unit's cases a job wants, and what to ask the runner for.
import { fullTestName, withoutCaseIndex, type TestId } from '../../core/test-id.js';
import { TestPatterns } from '../../plan/selection/test-patterns.js';
import type { Job } from '../executor.js';
import { isNameable, type Case, type Cases } from './cases.js';

/** Names are `Class#name`, in the runner's spelling. */
export interface Request {
  roots: string[];
  only: string[];
  leftOut: string[];
}

export class Choice {
  readonly #job: Job;
  readonly #past: Set<string>;
  /** The job's `only` or `allBut`. A name that the DEX does not show may turn up in any class, so it has none. */
  readonly #names = new Map<string, TestId>();
  readonly #filters: TestPatterns | undefined;
  readonly #excludes: TestPatterns | undefined;

  constructor(job: Job) {
    const { want, unit } = job;
    this.#job = job;
    this.#past = new Set([...job.skip, ...job.never]);
    for (const test of 'only' in want ? want.only : want.allBut) {
      const name = withoutCaseIndex(test.name);
      const isUnseen = unit.classes.some(({ unseen }) => unseen?.includes(test.name));
      this.#names.set(fullTestName({ className: 'only' in want && isUnseen ? '' : test.className, name }), test);
      this.#names.set(fullTestName({ ...test, name: name.replace(/(?<=\w)\([^()]*\)$/, '') }), test);
    }
    const { filters, excludes } = unit.unseenSelection ?? {};
    this.#filters = filters?.length ? new TestPatterns(filters) : undefined;
    this.#excludes = excludes && new TestPatterns(excludes);
  }

  wants(each: Case): boolean {
    const { again, want } = this.#job;
    const { key, className } = each.test;
    if (again.includes(key)) return true;
    if (this.#past.has(key) || 'only' in want === (this.nameFor(each) === undefined)) return false;
    const test = { testClass: { name: className, path: [], state: 'independent' as const }, name: each.method };
    return this.#filters?.matchesTest(test) !== false && !this.#excludes?.matchesTest(test);
  }

  /** The name of the job's that stands for it. */
  nameFor({ test: { className }, method, given }: Case): TestId | undefined {
    const names = [`${className}#${method}`, `${className}#${given}`, `${className}#`, `#${method}`];
    return names.map((name) => this.#names.get(name)).find(Boolean);
  }

  /** Tells `cases` what to expect. Undefined if there is nothing to run. */
  request(cases: Cases, isListed: boolean): Request | undefined {
    const { unit, again, never } = this.#job;
    const chosen = this.#withReplays(cases.all);
    const keys = new Set(cases.all.map(({ test }) => test.key));
    const mayHaveOthers = isListed && (keys.size === 0 || [...again, ...never].some((key) => !keys.has(key)));
    if (chosen.length === 0 && !mayHaveOthers) return undefined;
    const names = new Set(chosen.map(spell));
    // The runner knows no positions, so the namesakes of a chosen case run too.
    const running = cases.all.filter((each) => names.has(spell(each)) || (isListed && !isNameable(each)));
    cases.expectOnly(running);
    const { roots } = unit;
    if (!isListed) return { roots, only: unit.partial || names.size < keys.size ? [...names] : [], leftOut: [] };
    const leftOut = cases.all.filter((each) => !names.has(spell(each)) && isNameable(each));
    return { roots, only: [], leftOut: [...new Set(leftOut.map(spell))] };
  }

  #withReplays(all: readonly Case[]): Case[] {
    const { replays, never, unit } = this.#job;
    const last = all.findLastIndex((each) => this.wants(each));
    const isReplayed = ({ test, method }: Case): boolean =>
      !never.includes(test.key) &&
      unit.classes.some(
        ({ className, tests, allTests = tests }) => className === test.className && allTests.includes(method),
      );
    return all.filter((each, index) => this.wants(each) || (replays && index < last && isReplayed(each)));
  }
}

function spell({ test: { className }, given }: Case): string {
  return fullTestName({ className, name: given });
}
