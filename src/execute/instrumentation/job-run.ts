import type { LogEntry } from '../../core/log-entry.js';
import { withoutCaseIndex } from '../../core/test-id.js';
import type { Attempt } from '../../events/events.js';
import { isFailing } from '../../events/totals.js';
import { classNamesOf, type Unit } from '../../plan/plan.js';
import type { Job } from '../executor.js';
import { asides } from '../runner/fact-queue.js';
import type { Blame } from '../runner/watchdog.js';
import { STREAMS, type AppLog } from './app-log.js';
import { Cases, type Case } from './cases.js';
import { Choice } from './choice.js';
import type { Named } from './run-reader.js';
import type { Turns } from './turns.js';

export interface JobTerms {
  device: string;
  lane: number;
  turns: Turns;
  /** The runner is left to find the tests, so whatever it runs is wanted. */
  isBare: boolean;
}

/** Turns what the runner tells of one job's tests into facts, each with its lines of the log. */
export class JobRun {
  readonly job: Job;
  readonly unit: Unit;
  readonly choice: Choice;
  readonly classNames: Set<string>;
  cases: Cases;
  readonly #terms: JobTerms;
  readonly #classesWithTests = new Set<string>();
  /** What keeps the tests of a class from starting. The unit's name stands for all. */
  readonly #obstacles = new Map<string, Blame>();
  #running: Case | undefined;
  #since = performance.now();

  constructor(job: Job, terms: JobTerms) {
    this.job = job;
    this.unit = job.unit;
    this.choice = new Choice(job);
    const reported = job.unit.instrumentation?.platformTests?.map(({ reportedClass }) => reportedClass) ?? [];
    this.classNames = new Set([...classNamesOf(job.unit), ...job.unit.roots, ...reported]);
    this.cases = new Cases(job.unit);
    this.#terms = terms;
  }

  get hasRunTests(): boolean {
    return this.#classesWithTests.size > 0;
  }

  get isSilent(): boolean {
    return !this.hasRunTests && this.#obstacles.size === 0;
  }

  /** The planned tests that the job wants, and of which the runner has said nothing, not even through their class. */
  get missing(): Case[] {
    const listed = new Set(this.cases.listed?.map(({ test, method }) => `${test.className}#${method}`));
    return this.choice.owed(this.cases.unseen).filter(({ test }) => !listed.has(test.key) && !this.#obstacleOf(test));
  }

  get awaited(): Case[] {
    return this.cases.awaited.filter((each) => this.choice.wants(each));
  }

  useListing(listing: Named[]): void {
    this.cases = new Cases(this.unit, listing);
    for (const { className } of listing) this.classNames.add(className);
  }

  started({ className: reported, given }: Required<Named>): void {
    const className = this.cases.plannedClassOf(reported);
    const { turns, device, lane } = this.#terms;
    const running = this.cases.take(className, given);
    this.#running = running;
    this.#since = performance.now();
    this.#classesWithTests.add(className);
    const event = { type: 'test-running', test: { className, name: running.test.name }, device, lane } as const;
    turns.add(this.job, () => (this.#running === running && this.#wants(running) ? asides([event]) : []));
  }

  /** Ends the running test, or a class. What the log tells of a class may come while a test is still running. */
  finish(test: Named, outcome: Blame, app: AppLog, isFatal = false): void {
    const running = test.given === undefined ? undefined : this.#running;
    const durationMs = running ? Math.round(performance.now() - this.#since) : 0;
    const attempt = { ...outcome, durationMs, device: this.#terms.device };
    if (running) {
      this.#running = undefined;
      this.#finishTest(running, test, attempt, app, isFatal);
    } else if (outcome.verdict !== 'passed') this.#finishClass(test.className, attempt, app, isFatal);
  }

  /** For a test that never started. */
  passOver({ test }: Pick<Case, 'test'>, fallback: Blame): void {
    const { turns, device } = this.#terms;
    const attempt = { ...(this.#obstacleOf(test) ?? fallback), durationMs: 0, device };
    turns.add(this.job, { kind: 'passed-over', test, attempt });
  }

  /** android-junit5 runs a method with all its cases or not at all, so none can follow one that ends the process. */
  passOverCasesBehindCrashes(): void {
    for (const key of this.unit.framework === 'platform' ? this.job.never : []) {
      const [, className = '', index] = /^(.*?)#.*\[(\d+)\]$/s.exec(key) ?? [];
      const next = `${withoutCaseIndex(key)}[${Number(index) + 1}]`;
      if (index === undefined || this.job.skip.includes(next)) continue;
      const test = { className, name: next.slice(className.length + 1), key: next };
      this.passOver({ test }, BEHIND_FATAL_CASE);
    }
  }

  #wants(each: Case): boolean {
    return this.#terms.isBare || this.choice.wants(each);
  }

  #obstacleOf({ className }: { className: string }): Blame | undefined {
    const around = [...this.#obstacles].find(([name]) => `${className}$`.startsWith(`${name}$`));
    return around?.[1] ?? this.#obstacles.get(this.unit.name);
  }

  #finishTest(running: Case, named: Named, told: Attempt, app: AppLog, isFatal: boolean): void {
    const { turns, device } = this.#terms;
    const caughtUp = app.lines.catchUp();
    const replayed = !this.#wants(running);
    const { className, name, key, displayName } = running.test;
    const picker = this.choice.nameFor(running);
    const isOwnName = picker === undefined || (picker.className === className && picker.name === running.method);
    const test = isOwnName ? running.test : { ...running.test, pickedBy: picker };
    turns.add(this.job, async () => {
      await caughtUp;
      const span = app.takeSpan(named, { className, name });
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

  #finishClass(told: string, attempt: Attempt, app: AppLog, isFatal: boolean): void {
    const { name } = this.unit;
    // A runner may also blame a part of a class, such as one set of parameters.
    const className = this.classNames.has(told) || CLASS_NAME.test(told) ? told : name;
    const hadTests = className === name ? this.hasRunTests : this.#classesWithTests.has(className);
    const failing = isFailing(attempt.verdict);
    // JUnit tells the faults of one class one by one, and each would spend a retry.
    if (!hadTests && !isFatal && this.#obstacles.get(className)?.verdict === 'not-run') return;
    if (failing && !hadTests) this.#obstacles.set(className, BEHIND_SET_UP);
    else if (!failing && !this.#obstacles.has(className)) {
      const { verdict, reason } = attempt;
      this.#obstacles.set(className, { verdict, ...(reason && { reason }) });
    }
    const scope = { className, name: '', key: `[${className}]` };
    const caughtUp = app.lines.catchUp();
    this.#terms.turns.add(this.job, async () => {
      await caughtUp;
      const evidence = failing && sorted(isFatal ? app.lines.take(-Infinity, Infinity) : app.takeLinesBefore(told));
      const phase = hadTests ? 'tear-down' : 'set-up';
      return [{ kind: 'scope', scope, phase, attempt: { ...attempt, ...evidence }, replayed: false, isFatal }];
    });
  }
}

const CLASS_NAME = /^(?!junit\.framework\.)[\p{L}\w$]+(\.[\p{L}\w$]+)+$/u;
const BEHIND_SET_UP: Blame = { verdict: 'not-run', isBehindFailure: true, reason: "its class's set-up failed" };
const BEHIND_FATAL_CASE: Blame = {
  verdict: 'not-run',
  isBehindFailure: true,
  reason: 'JUnit cannot be made to run only what follows the case that ended the process',
};

function sorted(entries: LogEntry[]): Pick<Attempt, 'stdout' | 'stderr' | 'log'> {
  const parts: Pick<Attempt, 'stdout' | 'stderr' | 'log'> = {};
  for (const entry of entries) {
    const stream = STREAMS.get(entry.tag);
    if (stream) parts[stream] = `${parts[stream] ?? ''}${entry.message}\n`;
    else (parts.log ??= []).push(entry);
  }
  return parts;
}
