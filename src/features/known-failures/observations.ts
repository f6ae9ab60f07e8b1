// What a run shows about each name that a known failure can have, on each kind of device.
import { CLASS_RESULTS, fullTestName, withoutCaseIndex, type TestId } from '../../core/test-id.js';
import type { TestResult } from '../../events/events.js';
import { asItRan } from '../../events/known.js';
import { isExcusable } from '../../run/ledger/attempts.js';
import { classOf, holdsOn, namesFor, type KnownEntry, type Platform } from './entry.js';

/** The results of all devices with one API level and ABI. */
export class Observations {
  readonly platform: Platform;
  /** By full name. One failure among repetitions counts. */
  readonly failures = new Map<string, TestResult>();
  readonly #failing = new Set<string>();
  readonly #passing = new Set<string>();

  constructor(platform: Platform) {
    this.platform = platform;
  }

  add(reported: TestResult): void {
    const result = asItRan(reported);
    if (isExcusable(result)) {
      this.failures.set(fullTestName(result), result);
      for (const name of namesFor(result)) this.#failing.add(name);
    } else if (result.verdict === 'passed') for (const name of namesFor(result)) this.#passing.add(name);
    if (!result.scope && result.verdict !== 'not-run' && result.verdict !== 'skipped') this.#noteSurroundings(result);
  }

  hasPassed(name: string): boolean {
    return this.#passing.has(name) && !this.#failing.has(name);
  }

  /** Undefined if the run does not tell. What stands for several tests has passed only if its class ran whole. */
  verdictOn(entry: KnownEntry, wholeClasses: ReadonlySet<string>): 'fails' | 'passes' | undefined {
    if (!holdsOn(entry, this.platform)) return undefined;
    if (this.#failing.has(entry.test)) return 'fails';
    const isForSeveral = /(?:#\*|\[\*\])$/.test(entry.test) || entry.test.endsWith(`#${CLASS_RESULTS.tearDown}`);
    return this.#passing.has(entry.test) && (!isForSeveral || wholeClasses.has(classOf(entry))) ? 'passes' : undefined;
  }

  /** A class's set-up, its tear-down and a source of cases have a result only when they fail. */
  #noteSurroundings({ className, name }: TestId): void {
    const method = withoutCaseIndex(name);
    const around = [
      CLASS_RESULTS.setUp,
      CLASS_RESULTS.tearDown,
      CLASS_RESULTS.rest,
      ...(method === name ? [] : [method]),
    ];
    for (const each of around) this.#passing.add(`${className}#${each}`);
  }
}
