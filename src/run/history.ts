// What a project's earlier runs have shown, in `.artrun/history.json`: durations, failures, and the last inputs.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileAtomically } from '../core/atomic-file.js';
import { withFileLock } from '../core/file-lock.js';
import { fullTestName, withModule, withoutCaseIndex, type TestId } from '../core/test-id.js';
import { classNamesOf, isWholeUnit, type Unit, unitKey, weightOf } from '../plan/plan.js';
import type { Emitted, Sink } from '../events/sink.js';
import type { RunOptions } from './options.js';
import type { TestResult } from '../events/events.js';
import { isFailing } from '../events/totals.js';

const VERSION = 1;
const MAX_DURATIONS = 200_000;
const REMEMBERED_OPTIONS = [
  ...['apk', 'classpath', 'src', 'dependency', 'gradle', 'maven', 'variant', 'junitVersion', 'minApi'],
  ...['module', 'mavenProfile', 'buildSettings', 'accept', 'runnerArg'],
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

export class History implements Sink {
  readonly lastRun: Partial<RunOptions> | undefined;
  readonly failed: TestId[];
  readonly file: string;
  readonly #durations: Map<string, number>;
  readonly #failedNow = new Map<string, TestId>();
  /** What has had a verdict in this run, so that an earlier failure of it is out of date. */
  readonly #judged: { className: string; module?: string; names: string[]; hasPassed: boolean }[] = [];
  /** The classes with a test that was not run. */
  readonly #cutShort = new Set<string>();
  readonly #starts = new Map<string, number>();
  readonly #durationsNow = new Map<string, number>();

  constructor(projectFolder: string) {
    this.file = join(projectFolder, '.artrun', 'history.json');
    const saved = read(this.file);
    const usable = saved?.version === VERSION ? saved : undefined;
    this.#durations = new Map(usable?.durations);
    this.failed = usable?.failed ?? [];
    this.lastRun = usable?.lastRun;
  }

  /** Milliseconds, of those that have run whole before. */
  recorded(units: Unit[]): number[] {
    return units.flatMap((unit) => this.#durations.get(unitKey(unit)) ?? []);
  }

  /** A unit's expected milliseconds: as recorded, else by its number of tests. */
  costsOf(units: Unit[]): (unit: Unit) => number {
    let [knownMs, knownTests] = [0, 0];
    for (const unit of units) {
      knownMs += this.#durations.get(unitKey(unit)) ?? 0;
      knownTests += this.#durations.has(unitKey(unit)) ? weightOf(unit) : 0;
    }
    const perTest = knownMs > 0 ? knownMs / knownTests : 1;
    return (unit) => this.#durations.get(unitKey(unit)) ?? weightOf(unit) * perTest;
  }

  write(events: readonly Emitted[]): void {
    for (const event of events) {
      if (event.type === 'passes')
        this.#judged.push({ className: event.className, module: event.module, names: event.names, hasPassed: true });
      else if (event.type === 'test-finished') this.#noteResult(event.result);
      else if (event.type === 'class-started') this.#starts.set(`${event.lane} ${event.device}`, event.at);
      else if (event.type === 'class-finished') {
        const duration = event.at - (this.#starts.get(`${event.lane} ${event.device}`) ?? event.at);
        const key = withModule(event.className, event);
        this.#durationsNow.set(key, (this.#durationsNow.get(key) ?? 0) + duration);
      }
    }
  }

  close(): void {}

  /** Adds this run to the file as it is now, since another may have ended meanwhile. `finished` ran to their ends. */
  async save(options: RunOptions, finished: Unit[]): Promise<void> {
    try {
      await withFileLock(this.file, () => {
        const saved = read(this.file);
        if (saved && saved.version > VERSION) return;
        const whole = finished.filter(isWholeUnit);
        const merged: Saved = {
          version: VERSION,
          durations: this.#mergeDurations(saved?.version === VERSION ? saved.durations : [], whole, options.repeat),
          failed: this.#mergeFailures(saved?.version === VERSION ? saved.failed : [], whole),
          lastRun: Object.fromEntries(REMEMBERED_OPTIONS.map((key) => [key, options[key]])),
        };
        // It holds the values of properties and variables.
        writeFileAtomically(this.file, JSON.stringify(merged), 0o600);
      });
      const ignoreFile = join(this.file, '..', '.gitignore');
      if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, '*\n');
    } catch {
      // A read-only project can still be tested, with --out elsewhere.
    }
  }

  #noteResult({ verdict, className, name, scope, unit, module }: TestResult): void {
    const test = { className: unit ?? className, name: scope ? '' : withoutCaseIndex(name), module };
    if (isFailing(verdict) && scope !== 'run') this.#failedNow.set(fullTestName(test), test);
    if (verdict === 'not-run') this.#cutShort.add(withModule(test.className, test));
    else this.#judged.push({ className: test.className, module, names: [test.name], hasPassed: verdict === 'passed' });
  }

  /** Only a unit that ran whole says how long it takes. */
  #mergeDurations(earlier: Saved['durations'], whole: Unit[], repetitions: number): Saved['durations'] {
    const durations = new Map(earlier);
    for (const name of whole.map(unitKey)) {
      const duration = this.#durationsNow.get(name);
      if (duration === undefined) continue;
      durations.delete(name);
      durations.set(name, Math.round((duration / repetitions) * 10) / 10);
    }
    return [...durations].slice(-MAX_DURATIONS);
  }

  #mergeFailures(earlier: TestId[], whole: Unit[]): TestId[] {
    // A class that names its own tests may have had other names before, which no result of this run would clear.
    const renamed = new Set(
      whole.filter(({ opaque }) => opaque).flatMap((unit) => classNamesOf(unit).map((name) => withModule(name, unit))),
    );
    const isCurrent = (test: TestId): boolean =>
      !renamed.has(withModule(test.className, test)) || this.#cutShort.has(withModule(test.className, test));
    const failed = new Map(earlier.filter(isCurrent).map((test) => [fullTestName(test), test]));
    const classes = new Set(earlier.map(({ className }) => className));
    for (const { className, module, names, hasPassed } of this.#judged.filter(({ className }) =>
      classes.has(className),
    )) {
      for (const name of hasPassed ? [...names, ''] : names) {
        const test = { className, name: withoutCaseIndex(name) };
        failed.delete(fullTestName(test));
        failed.delete(fullTestName({ ...test, module }));
      }
    }
    return [...new Map([...failed, ...this.#failedNow]).values()];
  }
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
