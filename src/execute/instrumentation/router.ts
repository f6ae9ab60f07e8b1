// One process runs the tests of many jobs, and says only which class each is of.
import type { Blame } from '../runner/watchdog.js';
import type { AppLog } from './app-log.js';
import type { JobRun } from './job-run.js';
import type { Named, RunListener, Told } from './run-reader.js';
import { failureOf } from './stack.js';

export class Router implements RunListener {
  /** The job of the last test to start. */
  current: JobRun | undefined;
  readonly #runs: JobRun[];
  readonly #app: AppLog;
  readonly #owners = new Map<string, JobRun[]>();
  readonly #toldClasses = new Set<string>();

  /** `runs` are in the order in which the runner is expected to take them. */
  constructor(runs: JobRun[], app: AppLog) {
    this.#runs = runs;
    this.#app = app;
    for (const run of runs) {
      for (const name of run.classNames) this.#owners.set(name, [...(this.#owners.get(name) ?? []), run]);
    }
  }

  started({ className, given }: Named): void {
    if (given === undefined) return;
    const owners = this.#owners.get(className) ?? [];
    const knower = owners.length > 1 ? owners.find(({ cases }) => cases.expects({ className, given })) : undefined;
    this.current = knower ?? owners[0] ?? this.#hostOfStranger();
    this.current.started({ className, given });
  }

  ended(told: Told): void {
    const { test, stack = '' } = told;
    if (test.given !== undefined) return this.current?.finish(test, outcomeOf(told), this.#app);
    this.#toldClasses.add(test.className);
    const text = `${test.className}\n${stack}`;
    const owner =
      this.#owners.get(test.className)?.[0] ??
      this.#runs.find(({ classNames }) => [...classNames].some((name) => mentions(text, name)));
    (owner ?? this.#hostOfStranger()).finish(test, outcomeOf(told), this.#app);
  }

  /** Once the process has ended: what the runner said of classes in its log alone. */
  addFromLog(): void {
    const untold = this.#app.classTroubles.filter(({ test }) => !this.#toldClasses.has(test.className));
    for (const told of untold) this.ended(told);
  }

  /** The tests of a class that no plan has are most likely those of a suite or a runner that makes its own. */
  #hostOfStranger(): JobRun {
    const { current } = this;
    const hosts = this.#runs.filter(({ unit }) => unit.opaque);
    const next = hosts.find((run) => run.isSilent && run.cases.planned.length === 0);
    const isOwn = current?.unit.opaque && (current.unit.mayHoldClasses || next === undefined);
    return (isOwn ? current : next) ?? current ?? (this.#runs[0] as JobRun);
  }
}

function mentions(text: string, className: string): boolean {
  return [`${className}.`, `${className})`, `${className}\n`].some((form) => text.includes(form));
}

function outcomeOf({ how, stack = 'java.lang.Throwable: the runner gave no trace' }: Told): Blame {
  if (how === 'passed') return { verdict: 'passed' };
  if (how === 'failed') return { verdict: 'failed', failures: [failureOf(stack)] };
  if (how === 'untold') return { verdict: 'not-run', reason: 'it started, and the runner never told how it ended' };
  if (how === 'ignored') return { verdict: 'skipped' };
  return { verdict: 'skipped', reason: failureOf(stack).message.split('\n', 1).join() || 'an assumption failed' };
}
