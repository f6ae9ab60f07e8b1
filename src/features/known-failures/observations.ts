// What a run shows about each name that a known failure can have, on each kind of device.
import { CLASS_RESULTS, fullTestName, withModule, withoutCaseIndex, type TestId } from '../../core/test-id.js';
import type { TestResult } from '../../events/events.js';
import { asItRan } from '../../events/known.js';
import { isExcusable } from '../../run/ledger/attempts.js';
import { classOf, holdsOn, namesFor, type KnownEntry, type Platform } from './entry.js';

/** The results of all devices with one API level and ABI. */
export class Observations {
  readonly platform: Platform;
  /** By full name. One failure among repetitions counts. */
  readonly failures = new Map<string, TestResult>();
  /** Both have each name with its module, and without. */
  readonly #failing = new Set<string>();
  readonly #passing = new Set<string>();

  constructor(platform: Platform) {
    this.platform = platform;
  }

  add(reported: TestResult): void {
    const result = asItRan(reported);
    if (isExcusable(result)) {
      this.failures.set(fullTestName(result), result);
      for (const name of spellings(namesFor(result), result)) this.#failing.add(name);
    } else if (result.verdict === 'passed') {
      for (const name of spellings(namesFor(result), result)) this.#passing.add(name);
    }
    if (!result.scope && result.verdict !== 'not-run' && result.verdict !== 'skipped') this.#noteSurroundings(result);
  }

  hasPassed(name: string): boolean {
    return this.#passing.has(name) && !this.#failing.has(name);
  }

  /** Undefined if the run does not tell. What stands for several tests has passed only if its class ran whole. */
  verdictOn(entry: KnownEntry, wholeClasses: ReadonlySet<string>): 'fails' | 'passes' | undefined {
    if (!holdsOn(entry, this.platform)) return undefined;
    const name = withModule(entry.test, entry);
    if (this.#failing.has(name)) return 'fails';
    const isForSeveral = /(?:#\*|\[\*\])$/.test(entry.test) || entry.test.endsWith(`#${CLASS_RESULTS.tearDown}`);
    return this.#passing.has(name) && (!isForSeveral || wholeClasses.has(withModule(classOf(entry), entry)))
      ? 'passes'
      : undefined;
  }

  /** A class's set-up, its tear-down and a source of cases have a result only when they fail. */
  #noteSurroundings({ className, name, module }: TestId): void {
    const method = withoutCaseIndex(name);
    const around = [
      CLASS_RESULTS.setUp,
      CLASS_RESULTS.tearDown,
      CLASS_RESULTS.rest,
      ...(method === name ? [] : [method]),
    ];
    const names = around.map((each) => `${className}#${each}`);
    for (const each of spellings(names, { module })) this.#passing.add(each);
  }
}

export function spellings(names: string[], owner: Pick<TestId, 'module'>): string[] {
  return owner.module === undefined ? names : [...names, ...names.map((name) => withModule(name, owner))];
}
