import type { TestId } from '../../core/test-id.js';
import { Printed } from '../../execute/runner/capped-output.js';
import type { Attempt } from '../../events/events.js';
import { notRun, SET_UP, TEAR_DOWN, type Obstacle, type UnitRun } from '../ledger/unit-run.js';
import type { Subject } from '../ledger/verdicts.js';
import { isFailing } from '../../events/totals.js';
import { WireError } from '../../execute/runner/wire/chunks.js';
import type { Outcome, TestName } from '../../execute/runner/wire/frames.js';
import type { Job } from '../../execute/runner/wire/job.js';
import type { VmLog } from '../../execute/runner/vm-log.js';

/** A run keeps this much of what its passing tests print in full, and then only this much of each end. */
export interface OutputBudget {
  bytesLeft: number;
}
const END_BYTES_OVER_BUDGET = 512;

export interface JobContext {
  device: string;
  log: VmLog | undefined;
  outputBudget: OutputBudget;
  /** Gives a failure its log lines and hints, before its event goes out. */
  enrich(attempt: Attempt, start: number, end: number): void;
}

interface Scope {
  name: TestName;
  start: number;
}

/** Follows one job's frames, and enters what they say in its unit's ledger. Times are in microseconds. */
export class JobRun {
  readonly task: UnitRun;
  readonly job: Job;
  /** By the class, outside its tests. */
  readonly printed = new Printed();
  readonly #context: JobContext;
  /** A first full `spec` job, whose passes need no look at the ledger. */
  readonly #isPlain: boolean;
  readonly #scopes: Scope[] = [];
  readonly #obstacles: Obstacle[] = [];
  readonly #notRun: [Subject, Attempt][] = [];
  readonly #classesWithTests = new Set<string>();
  #running: Subject | undefined;
  #printedByTest: Printed | undefined;
  #lastChange = 0;
  #nextIndex = 0;
  #hasProgressed = false;

  constructor(task: UnitRun, job: Job, context: JobContext) {
    this.task = task;
    this.job = job;
    this.#context = context;
    this.#isPlain = job.runner === 'spec' && task.isFirstFullJob;
  }

  get running(): TestId | undefined {
    return this.#running;
  }

  /** False while JUnit is still looking for the tests. */
  get isUnderWay(): boolean {
    return this.#running !== undefined || this.#scopes.length > 0;
  }

  get currentOutput(): Printed {
    return this.#running ? (this.#printedByTest ??= new Printed()) : this.printed;
  }

  start(time: number): void {
    this.#lastChange = time;
  }

  /** At each of these times the next test of a `spec` job starts, and one that was running has passed. */
  nextTests(times: number[]): void {
    const [first = 0, last = first] = [times[0], times.at(-1)];
    const names = this.job.tests?.slice(this.#nextIndex, this.#nextIndex + times.length) ?? [];
    if (times.length > 1 && (!this.#isPlain || names.length < times.length)) {
      return times.forEach((time) => this.nextTests([time]));
    }
    if (this.#running) this.pass(first);
    else this.#classesWithTests.add(this.job.name);
    const name = names.at(-1);
    if (name === undefined) throw new WireError('more tests than were sent');
    this.#context.log?.markEach(times, this.job.name, names);
    if (names.length > 1) this.#passPlainly(names.slice(0, -1), gapsBetween(times));
    this.#nextIndex += times.length;
    this.#running = { className: this.job.name, name };
    this.#lastChange = last;
  }

  startTest(name: TestName, time: number): void {
    if (this.#running) throw new WireError('a test started inside another');
    this.#running = this.task.subjectOf(name);
    this.#classesWithTests.add(name.className);
    this.#lastChange = time;
    this.#context.log?.mark(time, this.#running);
  }

  pass(time: number): void {
    const running = this.#running;
    if (!this.#isPlain || running === undefined || this.#printedByTest)
      return this.finishTest({ verdict: 'passed' }, time);
    this.#passPlainly([running.name], [time - this.#lastChange]);
    this.#running = undefined;
    this.#lastChange = time;
  }

  finishTest(outcome: Omit<Attempt, 'durationMs'>, time: number): void {
    if (this.#running === undefined) throw new WireError('a test ended that had not started');
    const { className, name, displayName, uniqueId } = this.#running;
    if (this.task.wants(this.#running)) {
      this.#hasProgressed = true;
      const disabled = outcome.verdict === 'skipped' && this.task.unit.spec?.disabled.find(([test]) => test === name);
      // A disabled test's constructor runs first, and may have skipped it for a reason of its own.
      const reason = disabled && disabled[1] ? { reason: outcome.reason ?? disabled[1] } : {};
      const attempt = this.#attempt({ ...outcome, ...reason }, this.#lastChange, time, this.#printedByTest);
      this.task.record({ className, name, displayName, uniqueId }, attempt);
    }
    this.#running = this.#printedByTest = undefined;
    this.#lastChange = time;
  }

  /** JUnit 4 names the tests that it passes over. Those behind a failure wait, in case the failure is retried. */
  skipTest(name: TestName, outcome: Outcome, time: number): void {
    const entry: [Subject, Attempt] = [this.task.subjectOf(name), this.#attempt(outcome, time, time)];
    if (outcome.verdict === 'not-run') this.#notRun.push(entry);
    else this.task.record(...entry);
  }

  startScope(name: TestName, time: number): void {
    this.#scopes.push({ name, start: time });
    this.#lastChange = time;
  }

  finishScope(outcome: Omit<Attempt, 'durationMs'>, time: number): void {
    const scope = this.#scopes.pop();
    if (scope === undefined) throw new WireError('a scope ended that had not started');
    const { name } = scope;
    if (name.method === undefined) return this.classProblem(name.className, outcome, time);
    const subject = this.task.subjectOf(name);
    if (outcome.verdict !== 'passed')
      this.task.record(subject, this.#attempt(outcome, this.#lastChange, time, this.printed));
    else if (name.indexes === '') this.task.closeMethod(subject, this.#context.device);
    else this.task.noteCase(subject);
  }

  classProblem(className: string, outcome: Omit<Attempt, 'durationMs'>, time: number): void {
    if (outcome.verdict === 'passed') return;
    if (!isFailing(outcome.verdict)) {
      this.#obstacles.push({ className, attempt: this.#attempt(outcome, time, time) });
      return;
    }
    const isAround = (other: string): boolean =>
      className === this.job.name || other === className || other.startsWith(`${className}$`);
    const phase = [...this.#classesWithTests].some(isAround) ? TEAR_DOWN : SET_UP;
    const attempt = this.#attempt(
      outcome,
      phase === SET_UP ? (this.#scopes.at(-1)?.start ?? this.#lastChange) : this.#lastChange,
      time,
      this.printed,
    );
    this.task.recordClassFailure(className, phase, attempt);
    if (phase === TEAR_DOWN) return;
    const failed = attempt.verdict === 'timed-out' ? 'timed out' : attempt.verdict;
    this.#obstacles.push({ className, attempt: notRun(`its class's set-up ${failed}`) });
  }

  /** The runner has reached the job's end. */
  finish(): void {
    if (this.#running) throw new WireError('a job ended inside a test');
    const ranAll = this.#isPlain && this.#nextIndex === this.job.tests?.length;
    if (!ranAll || !this.task.endIfSettled()) this.#end(true);
  }

  /** The VM ended, and whatever was running is to blame. */
  blame(outcome: Omit<Attempt, 'durationMs'>, time: number): void {
    const running = this.#running;
    const scope = this.#scopes.at(-1)?.name;
    const generator = scope?.method === undefined ? undefined : this.task.subjectOf(scope);
    const culprit = running ?? generator;
    if (culprit && this.task.wants(culprit)) {
      if (running) this.finishTest(outcome, time);
      else this.finishScope(outcome, time);
      if (outcome.verdict === 'failed') this.task.noteFatal(culprit);
    } else if (culprit) {
      const reason = `${outcome.reason ?? 'the VM ended'}, in the replay of ${culprit.name}`;
      this.task.recordClassFailure(
        culprit.className,
        TEAR_DOWN,
        this.#attempt({ ...outcome, reason }, this.#lastChange, time, this.#printedByTest),
      );
      this.#obstacles.push({ className: this.job.name, attempt: notRun(`the replay of ${culprit.name} ended the VM`) });
    } else {
      this.classProblem(scope?.className ?? this.job.name, outcome, time);
      if (this.#obstacles.length === 0 && !this.#hasProgressed && !this.#isPlain) {
        this.#obstacles.push({ className: this.job.name, attempt: notRun('the VM ended again before it') });
      }
    }
    this.interrupt();
  }

  /** The VM ended through no fault of this job, whose running test has no outcome. */
  interrupt(): void {
    this.#end(false);
  }

  #passPlainly(names: string[], microseconds: number[]): void {
    const [className, device] = [this.job.name, this.#context.device];
    this.task.addPlainPasses({ type: 'passes', className, device, names, microseconds });
  }

  #end(isComplete: boolean): void {
    if (this.#isPlain) {
      const finished = this.#nextIndex - (this.#running ? 1 : 0);
      this.task.markPassed(this.job.name, this.job.tests?.slice(0, finished) ?? []);
    }
    const isRetried = this.#obstacles.some(({ className }) => this.task.willRetrySetUp(className));
    for (const entry of isRetried ? [] : this.#notRun) this.task.record(...entry);
    this.task.endJob(this.#obstacles, isComplete, this.#context.device);
  }

  #attempt(outcome: Omit<Attempt, 'durationMs'>, start: number, end: number, printed?: Printed): Attempt {
    const { device, outputBudget } = this.#context;
    const failing = isFailing(outcome.verdict);
    const texts = printed?.texts(failing || outputBudget.bytesLeft > 0 ? undefined : END_BYTES_OVER_BUDGET);
    outputBudget.bytesLeft -= (texts?.stdout?.length ?? 0) + (texts?.stderr?.length ?? 0);
    const attempt = { ...outcome, durationMs: Math.round(Math.max(0, end - start)) / 1000, device, ...texts };
    if (failing) this.#context.enrich(attempt, start, end);
    return attempt;
  }
}

function gapsBetween(times: number[]): number[] {
  return times.slice(1).map((time, index) => time - (times[index] ?? 0));
}
