import type { LogEntry } from '../../core/log-entry.js';
import type { Attempt } from '../../events/events.js';
import { isFailing } from '../../events/totals.js';
import { classNamesOf, type Unit } from '../../plan/plan.js';
import type { Fact } from '../executor.js';
import type { FactQueue } from '../runner/fact-queue.js';
import type { Blame } from '../runner/watchdog.js';
import type { AppLog } from './app-log.js';
import type { Case, Cases } from './cases.js';
import type { Choice } from './choice.js';
import type { Named, RunListener, Told } from './run-reader.js';
import { failureOf } from './stack.js';

/** An app's standard streams go to the log, under these tags. */
export const STREAMS = new Map<string, 'stdout' | 'stderr'>([
  ['System.out', 'stdout'],
  ['System.err', 'stderr'],
]);

export interface JobTerms {
  unit: Unit;
  cases: Cases;
  choice: Choice;
  app: AppLog;
  device: string;
  lane: number;
  queue: FactQueue;
}

/** Turns what one process tells into a job's facts, each with its lines of the log. */
export class JobFacts implements RunListener {
  readonly #terms: JobTerms;
  readonly #classesWithTests = new Set<string>();
  /** What keeps the tests of a class from starting. The unit's name stands for all. */
  readonly #obstacles = new Map<string, Blame>();
  #running: Case | undefined;
  #since = performance.now();

  constructor(terms: JobTerms) {
    this.#terms = terms;
  }

  get isSilent(): boolean {
    return this.#classesWithTests.size + this.#obstacles.size === 0;
  }

  get hasObstacles(): boolean {
    return this.#obstacles.size > 0;
  }

  started({ className, given }: Named): void {
    if (given === undefined) return;
    const { cases, choice, queue, device, lane } = this.#terms;
    const running = cases.take(className, given);
    [this.#running, this.#since] = [running, performance.now()];
    this.#classesWithTests.add(className);
    const test = { className, name: running.test.name };
    if (choice.wants(running)) queue.add({ kind: 'aside', event: { type: 'test-running', test, device, lane } });
  }

  ended(told: Told): void {
    this.finish(told.test, outcomeOf(told), false);
  }

  /** Ends the running test, or else the class. */
  finish(test: Named, outcome: Blame, isFatal: boolean): void {
    const running = this.#running;
    const durationMs = Math.round(performance.now() - this.#since);
    [this.#running, this.#since] = [undefined, performance.now()];
    const attempt = { ...outcome, durationMs, device: this.#terms.device };
    if (running) this.#finishTest(running, test, attempt, isFatal);
    else if (outcome.verdict !== 'passed') this.#finishClass(test.className, attempt, isFatal);
  }

  /** After the process has finished: a test that the runner had listed, and then said nothing of. */
  passOver({ test }: Case, fallback: Blame): void {
    const { unit, queue, device } = this.#terms;
    const outcome = this.#obstacles.get(test.className) ?? this.#obstacles.get(unit.name) ?? fallback;
    queue.add({ kind: 'passed-over', test, attempt: { ...outcome, durationMs: 0, device } });
  }

  #finishTest(running: Case, named: Named, told: Attempt, isFatal: boolean): void {
    const { app, choice, queue, device } = this.#terms;
    const caughtUp = app.lines.catchUp();
    const replayed = !choice.wants(running);
    const { className, name, key, displayName } = running.test;
    const picker = choice.nameFor(running);
    const isOwnName = picker === undefined || (picker.className === className && picker.name === running.method);
    const test = isOwnName ? running.test : { ...running.test, pickedBy: picker };
    queue.add(async () => {
      await caughtUp;
      const span = app.takeSpan(named);
      const facts = asides(span ? app.lines.release(span.start) : []);
      const hasRun = span !== undefined || told.verdict !== 'skipped';
      const { log, ...printed } = sorted(
        hasRun ? app.lines.take(-Infinity, isFatal ? Infinity : (span?.end ?? Infinity)) : [],
      );
      if (replayed && !isFatal) return facts;
      // The device's clock is truer than the arrival of the output.
      const durationMs = span && span.end < Infinity ? Math.round(span.end - span.start) / 1000 : told.durationMs;
      const failing = isFailing(told.verdict);
      const attempt = { ...told, durationMs, ...printed, ...(failing && log && { log }) };
      if (told.verdict === 'passed' && isOwnName && !displayName && !printed.stdout && !printed.stderr) {
        const microseconds = [Math.round(durationMs * 1000)];
        facts.push({ kind: 'passed', className, names: [name], microseconds, keys: [key] });
      } else facts.push({ kind: 'outcome', test, attempt, encloses: false, replayed, isFatal });
      if (failing || !log) return facts;
      return [...facts, ...asides([{ type: 'log', device, test: { className, name }, entries: log }])];
    });
  }

  #finishClass(told: string, attempt: Attempt, isFatal: boolean): void {
    const { unit, cases, app, queue } = this.#terms;
    // A runner may also blame a part of a class, such as one set of parameters.
    const isClass = classNamesOf(unit).includes(told) || cases.all.some(({ test }) => test.className === told);
    const className = isClass ? told : unit.name;
    const hadTests = className === unit.name ? this.#classesWithTests.size > 0 : this.#classesWithTests.has(className);
    const failing = isFailing(attempt.verdict);
    // JUnit tells the faults of one class one by one, and each would spend a retry.
    if (!hadTests && !isFatal && this.#obstacles.get(className)?.verdict === 'not-run') return;
    if (failing || !this.#obstacles.has(className)) {
      const { verdict, reason } = attempt;
      this.#obstacles.set(
        className,
        failing ? { verdict: 'not-run', reason: "its class's set-up failed" } : { verdict, ...(reason && { reason }) },
      );
    }
    const scope = { className, name: '', key: `[${className}]` };
    const caughtUp = app.lines.catchUp();
    queue.add(async () => {
      await caughtUp;
      const evidence = failing && sorted(app.lines.take(-Infinity, Infinity));
      const phase = hadTests ? 'tear-down' : 'set-up';
      return [{ kind: 'scope', scope, phase, attempt: { ...attempt, ...evidence }, replayed: false, isFatal }];
    });
  }
}

function outcomeOf({ how, stack = 'java.lang.Throwable: the runner gave no trace' }: Told): Blame {
  if (how === 'passed') return { verdict: 'passed' };
  if (how === 'failed') return { verdict: 'failed', failures: [failureOf(stack)] };
  if (how === 'untold') return { verdict: 'not-run', reason: 'it started, and the runner never told how it ended' };
  return how === 'ignored' ? { verdict: 'skipped' } : skippedFor(failureOf(stack).message);
}

export function skippedFor(assumption: string): Blame {
  return { verdict: 'skipped', reason: assumption.split('\n', 1).join() || 'an assumption failed' };
}

function sorted(entries: LogEntry[]): Pick<Attempt, 'stdout' | 'stderr' | 'log'> {
  const parts: Pick<Attempt, 'stdout' | 'stderr' | 'log'> = {};
  for (const entry of entries) {
    const stream = STREAMS.get(entry.tag);
    if (stream) parts[stream] = `${parts[stream] ?? ''}${entry.message}\n`;
    else (parts.log ??= []).push(entry);
  }
  return parts;
}

export function asides(events: Extract<Fact, { kind: 'aside' }>['event'][]): Fact[] {
  return events.map((event) => ({ kind: 'aside', event }));
}
