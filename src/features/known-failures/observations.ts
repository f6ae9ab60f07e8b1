// What a run shows about each name that a known failure can have, on each kind of device.
import { CLASS_RESULTS, withModule, withoutCaseIndex, type TestId } from '../../core/test-id.js';
import type { TestResult } from '../../events/events.js';
import { classOf, excuses, holdsOn, namesFor, type Failed, type KnownEntry, type Platform } from './entry.js';

/** The results of all devices with one API level and ABI. */
export class Observations {
  readonly platform: Platform;
  readonly failures: Failed[] = [];
  /** Both have each name with its module, and without. */
  readonly #failing = new Map<string, Failed[]>();
  readonly #passing = new Set<string>();

  constructor(platform: Platform) {
    this.platform = platform;
  }

  /** `result` is as it ran, and comes with `failed` if an entry could excuse it. */
  add(result: TestResult, failed: Failed | undefined): void {
    if (failed) this.failures.push(failed);
    for (const name of spellings(namesFor(result), result)) {
      if (failed && !this.#failing.get(name)?.push(failed)) this.#failing.set(name, [failed]);
      if (result.verdict === 'passed') this.#passing.add(name);
    }
    if (!result.scope && result.verdict !== 'not-run' && result.verdict !== 'skipped') this.#noteSurroundings(result);
  }

  hasPassed(name: string): boolean {
    return this.#passing.has(name) && !this.#failing.has(name);
  }

  excusedBy(entry: KnownEntry): Failed[] {
    const named = holdsOn(entry, this.platform) ? this.#failing.get(withModule(entry.test, entry)) : undefined;
    return (named ?? []).filter((failed) => excuses(entry, failed));
  }

  /** Undefined if the run does not tell. */
  verdictOn(entry: KnownEntry, wholeClasses: ReadonlySet<string>): 'fails' | 'differs' | 'passes' | undefined {
    if (this.excusedBy(entry).length > 0) return 'fails';
    if (!holdsOn(entry, this.platform) || !hasRunWhole(entry, wholeClasses)) return undefined;
    const name = withModule(entry.test, entry);
    if (this.#failing.has(name)) return 'differs';
    return this.#passing.has(name) ? 'passes' : undefined;
  }

  /** A class's set-up, its tear-down and a source of cases have a result only when they fail. */
  #noteSurroundings({ className, name, module }: TestId): void {
    const method = withoutCaseIndex(name);
    const around = [...Object.values(CLASS_RESULTS), ...(method === name ? [] : [method])];
    const names = around.map((each) => `${className}#${each}`);
    for (const each of spellings(names, { module })) this.#passing.add(each);
  }
}

/** What stands for several tests has shown all its results only if its class ran whole. */
export function hasRunWhole(entry: KnownEntry, wholeClasses: ReadonlySet<string>): boolean {
  const isForSeveral = /(?:#\*|\[\*\])$/.test(entry.test) || entry.test.endsWith(`#${CLASS_RESULTS.tearDown}`);
  return !isForSeveral || wholeClasses.has(withModule(classOf(entry), entry));
}

export function spellings(names: string[], owner: Pick<TestId, 'module'>): string[] {
  return owner.module === undefined ? names : [...names, ...names.map((name) => withModule(name, owner))];
}
