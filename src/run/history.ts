// What a project's earlier runs have shown, in `.artrun/history.json`: durations, failures, and the last inputs.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileAtomically } from '../core/cache.js';
import { fullTestName, withoutCaseIndex, type TestId } from '../core/test-id.js';
import type { Unit } from '../plan/plan.js';
import type { RunEvent } from '../events/events.js';
import type { RunOptions } from './options.js';
import { resultsIn, type PackedPasses } from '../events/passes.js';
import { isFailing } from '../events/totals.js';

const VERSION = 1;
const MAX_DURATIONS = 200_000;
const REMEMBERED_OPTIONS = [
  ...['apk', 'classpath', 'src', 'dependency', 'gradle', 'maven', 'variant', 'junitVersion', 'minApi'],
  ...['suite', 'class', 'filter', 'exclude', 'tag', 'excludeTag', 'runner'],
  ...['stackSize', 'heap', 'define', 'env', 'vmArg', 'abi', 'launcher', 'push'],
] as (keyof RunOptions)[];

interface Saved {
  version: number;
  /** Milliseconds by class, the most recently run last. */
  durations: [string, number][];
  /** An empty name stands for the whole class. */
  failed: TestId[];
  lastRun?: Partial<RunOptions>;
}

export class History {
  readonly lastRun: Partial<RunOptions> | undefined;
  readonly file: string;
  readonly #isWritable: boolean;
  readonly #durations: Map<string, number>;
  readonly #failed: Map<string, TestId>;
  readonly #failedNow = new Map<string, TestId>();
  readonly #starts = new Map<string, number>();
  readonly #durationsNow = new Map<string, number>();

  constructor(projectFolder: string) {
    this.file = join(projectFolder, '.artrun', 'history.json');
    const saved = read(this.file);
    this.#isWritable = !(saved && saved.version > VERSION);
    const usable = saved?.version === VERSION ? saved : undefined;
    this.#durations = new Map(usable?.durations);
    this.#failed = new Map(usable?.failed.map((test) => [fullTestName(test), test]));
    this.lastRun = usable?.lastRun;
  }

  get failed(): TestId[] {
    return [...this.#failed.values()];
  }

  /** A unit's expected milliseconds: as recorded, else by its number of tests. */
  costsOf(units: Unit[]): (unit: Unit) => number {
    const size = (unit: Unit): number => Math.max(1, countTests(unit));
    let [knownMs, knownTests] = [0, 0];
    for (const unit of units) {
      knownMs += this.#durations.get(unit.name) ?? 0;
      knownTests += this.#durations.has(unit.name) ? size(unit) : 0;
    }
    const perTest = knownMs > 0 ? knownMs / knownTests : 1;
    return (unit) => this.#durations.get(unit.name) ?? size(unit) * perTest;
  }

  observe(event: RunEvent | PackedPasses): void {
    if (event.type === 'passes' && this.#failed.size === 0) return;
    for (const { verdict, className, name, scope } of resultsIn(event)) {
      const test = { className, name: scope ? '' : withoutCaseIndex(name) };
      if (isFailing(verdict) && scope !== 'run') this.#failedNow.set(fullTestName(test), test);
      if (verdict !== 'not-run') this.#failed.delete(fullTestName(test));
      if (verdict === 'passed') this.#failed.delete(`${className}#`);
    }
    if (event.type === 'class-started') {
      this.#starts.set(`${event.lane} ${event.device}`, event.at);
    } else if (event.type === 'class-finished') {
      const duration = event.at - (this.#starts.get(`${event.lane} ${event.device}`) ?? event.at);
      this.#durationsNow.set(event.className, (this.#durationsNow.get(event.className) ?? 0) + duration);
    }
  }

  /** Only a unit that ran whole, and once, says how long it takes. */
  save(options: RunOptions, measured: Unit[]): void {
    for (const { name, partial } of measured) {
      const duration = this.#durationsNow.get(name);
      if (duration === undefined || partial) continue;
      this.#durations.delete(name);
      this.#durations.set(name, Math.round((duration / options.repeat) * 10) / 10);
    }
    const saved: Saved = {
      version: VERSION,
      durations: [...this.#durations].slice(-MAX_DURATIONS),
      failed: [...new Map([...this.#failed, ...this.#failedNow]).values()],
      lastRun: Object.fromEntries(REMEMBERED_OPTIONS.map((key) => [key, options[key]])),
    };
    try {
      if (this.#isWritable) writeFileAtomically(this.file, JSON.stringify(saved));
      const ignoreFile = join(this.file, '..', '.gitignore');
      if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, '*\n');
    } catch {
      // A read-only project can still be tested, with --out elsewhere.
    }
  }
}

export function countTests(unit: Unit): number {
  return unit.classes.reduce((sum, { tests }) => sum + tests.length, 0);
}

/** A damaged history only costs its hints, so it counts as none. */
function read(file: string): Saved | undefined {
  try {
    const saved = JSON.parse(readFileSync(file, 'utf8')) as Saved;
    const isSound =
      saved.version > VERSION ||
      (saved.durations.every(([name, ms]) => typeof name === 'string' && Number.isFinite(ms)) &&
        saved.failed.every(({ className, name }) => typeof className === 'string' && typeof name === 'string'));
    return isSound ? saved : undefined;
  } catch {
    return undefined;
  }
}
