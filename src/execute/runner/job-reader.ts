import type { TestId } from '../../core/test-id.js';
import type { Attempt } from '../../events/events.js';
import { isFailing } from '../../events/totals.js';
import type { Fact, Found, Job } from '../executor.js';
import { Printed } from './capped-output.js';
import { withEvidence } from './evidence.js';
import type { FactQueue } from './fact-queue.js';
import { namerFor } from './namer.js';
import type { RunnerSettings } from './settings.js';
import type { Vm } from './vm.js';
import type { Blame } from './watchdog.js';
import { WireError } from './wire/chunks.js';
import type { TestNode } from './wire/frames.js';
import type { SpecCalls } from './wire/spec-job.js';

const END_BYTES_OVER_BUDGET = 512;

export interface JobContext {
  device: string;
  vm: Vm;
  queue: FactQueue;
  settings: RunnerSettings;
}

/** A node that has started and not finished. */
interface Open {
  /** The runner counts the nodes of a job from 1, but for the tests of `spec`, which have 0. */
  number: number;
  found: Found;
  kind: 'test' | 'test and container' | 'cases' | 'class';
  role: TestNode['role'];
  holdsWanted: boolean;
  start: number;
  testsBefore: number;
  passedOverBefore: number;
  printed?: Printed;
}

/** Turns one job's frames into facts. Times are in microseconds. */
export class JobReader {
  /** By the class, outside its tests. */
  readonly printed = new Printed();
  /** The runner could ask JUnit for only so many cases, and more may follow. */
  leavesCases = false;
  hasBegun = false;
  readonly job: Job;
  readonly #calls: SpecCalls | undefined;
  readonly #context: JobContext;
  /** The latest last. An engine need not finish them in that order. */
  readonly #open: Open[] = [];
  readonly #classesWithTests = new Set<string>();
  readonly #foundOf: (node: TestNode) => Found;
  #nodes = 0;
  #tests = 0;
  #passedOver = 0;
  #lastChange = 0;

  constructor(job: Job, calls: SpecCalls | undefined, context: JobContext) {
    this.job = job;
    this.#calls = calls;
    this.#foundOf = namerFor(job.unit);
    this.#context = context;
  }

  get running(): TestId | undefined {
    return this.#runningTest?.found;
  }

  /** False while JUnit is still looking for the tests. */
  get isUnderWay(): boolean {
    return this.#open.length > 0;
  }

  /** Whether all that has started in it has finished too. */
  get isAtRest(): boolean {
    return this.#nodes > 0 && !this.isUnderWay;
  }

  get currentOutput(): Printed {
    const test = this.#runningTest;
    return test ? (test.printed ??= new Printed()) : this.printed;
  }

  get #runningTest(): Open | undefined {
    return this.#open.findLast(isTest);
  }

  begin(time: number): void {
    this.hasBegun = true;
    this.#lastChange = time;
  }

  /** At each of these times the next test of a `spec` job starts, and one that was running has passed. */
  nextTests(times: number[]): void {
    const { tests = [], wanted } = this.#calls ?? {};
    const names = tests.slice(this.#tests, this.#tests + times.length);
    if (times.length > 1 && (wanted || names.length < times.length))
      return times.forEach((time) => this.nextTests([time]));
    const [first = 0, start = first] = [times[0], times.at(-1)];
    if (this.#runningTest) this.finish(0, { verdict: 'passed' }, first);
    const [className, name] = [this.job.unit.name, names.at(-1)];
    if (name === undefined) throw new WireError('more tests than were sent');
    this.#context.vm.log?.markEach(times, className, names);
    if (names.length > 1) {
      const microseconds = times.slice(1).map((time, index) => time - (times[index] ?? 0));
      this.#context.queue.add({ kind: 'passed', className, names: names.slice(0, -1), microseconds });
    }
    this.#tests += times.length - 1;
    this.#push(0, { className, name, key: name }, 'test', wanted?.has(name) === false ? 'past' : 'wanted', start);
  }

  start(node: TestNode, time: number): void {
    const found = this.#foundOf(node);
    const kind =
      node.method === undefined ? 'class' : !node.isTest ? 'cases' : node.isContainer ? 'test and container' : 'test';
    if (node.role === 'wanted' && kind !== 'class') for (const around of this.#open) around.holdsWanted = true;
    this.#push(++this.#nodes, found, kind, node.role, time);
    if (node.isTest) this.#context.vm.log?.mark(time, found);
  }

  /** The number 0 stands for the latest node. */
  finish(number: number, outcome: Blame, time: number, isFatal = false): void {
    const position = number === 0 ? this.#open.length - 1 : this.#open.findLastIndex((each) => each.number === number);
    const open = this.#open[position];
    if (open === undefined) throw new WireError('something ended that had not started');
    this.#open.splice(position, 1);
    if (open.role === 'searched') open.role = isFailing(outcome.verdict) ? 'wanted' : 'unselected';
    if (isTest(open)) this.#finishTest(open, outcome, time, isFatal);
    else if (open.kind === 'cases') this.#finishCases(open, outcome, time, isFatal);
    else this.#finishClass(open.found, this.#tests > open.testsBefore, open.start, outcome, time, isFatal);
    this.#lastChange = time;
    this.#context.vm.log?.mark(time, this.running);
  }

  passOver(node: TestNode, outcome: Blame, time: number): void {
    const test = this.#foundOf(node);
    this.#passedOver++;
    this.#tell(outcome, [time, time], undefined, (attempt) => ({ kind: 'passed-over', test, attempt }));
  }

  /** A class failed or was skipped outside any scope of its own. */
  classProblem(node: Pick<TestNode, 'className' | 'key'>, outcome: Blame, time: number, isFatal = false): void {
    const { className, key } = node;
    const isAround = (other: string): boolean =>
      className === this.job.unit.name || other === className || other.startsWith(`${className}$`);
    const start = this.#open.at(-1)?.start ?? this.#lastChange;
    this.#finishClass(
      { className, name: '', key },
      [...this.#classesWithTests].some(isAround),
      start,
      outcome,
      time,
      isFatal,
    );
  }

  /** The runner has reached the job's end, and what is still open will never finish. */
  end(time: number): void {
    const unfinished: Blame = { verdict: 'not-run', reason: 'it started, and JUnit never told how it ended' };
    // What started after it need not have been inside it.
    for (const open of this.#open) open.holdsWanted = false;
    for (let open; (open = this.#open.at(-1));) this.finish(0, isTest(open) ? unfinished : { verdict: 'passed' }, time);
  }

  /** The VM ended, and whatever started last is to blame. */
  blame(outcome: Blame, time: number): void {
    const className = this.job.unit.name;
    if (this.#open.length > 0) this.finish(0, outcome, time, true);
    else this.classProblem({ className, key: `[${className}]` }, outcome, time, true);
  }

  #push(number: number, found: Found, kind: Open['kind'], role: Open['role'], start: number): void {
    const before = { testsBefore: this.#tests, passedOverBefore: this.#passedOver };
    const open = { number, found, kind, role, holdsWanted: false, start, ...before };
    this.#open.push(open);
    this.#lastChange = start;
    if (!isTest(open)) return;
    this.#tests++;
    this.#classesWithTests.add(found.className);
  }

  #finishTest(open: Open, outcome: Blame, time: number, isFatal: boolean): void {
    const { found: test, kind, role, holdsWanted, start, printed } = open;
    const { className, name, key, displayName, pickedBy } = test;
    const replayed = role === 'past' || (role === 'unselected' && !(holdsWanted && kind !== 'test'));
    if (replayed && !isFatal) return;
    if (outcome.verdict === 'passed' && !printed && displayName === undefined && !pickedBy) {
      return this.#context.queue.add({
        kind: 'passed',
        className,
        names: [name],
        microseconds: [time - start],
        keys: [key],
      });
    }
    const disabled = outcome.verdict === 'skipped' && this.job.unit.spec?.disabled.find(([each]) => each === name);
    // A disabled test's constructor runs first, and may have skipped it for a reason of its own.
    const reason = disabled && disabled[1] ? { reason: outcome.reason ?? disabled[1] } : {};
    const details = { test, encloses: kind !== 'test', replayed, isFatal };
    this.#tell(
      { ...outcome, ...reason },
      [start, time],
      printed,
      (attempt) => ({ kind: 'outcome', attempt, ...details }),
      isFatal,
    );
  }

  #finishCases(open: Open, outcome: Blame, time: number, isFatal: boolean): void {
    const { found: scope, role, holdsWanted, passedOverBefore } = open;
    // The tests inside a skipped container speak for it, as in JUnit's own counts.
    const isSpokenFor = outcome.verdict === 'skipped' && this.#passedOver > passedOverBefore;
    const told = isSpokenFor ? { verdict: 'passed' as const } : outcome;
    // To have passed says that none of its cases is left.
    if (told.verdict === 'passed' && (this.leavesCases || role !== 'wanted')) return;
    // What is no test has no verdict to keep, so its failure counts whenever it holds a wanted test.
    const details = { scope, phase: 'cases', replayed: role !== 'wanted' && !holdsWanted, isFatal } as const;
    const printed = told.verdict === 'passed' ? undefined : this.printed;
    this.#tell(told, [this.#lastChange, time], printed, (attempt) => ({ kind: 'scope', attempt, ...details }), isFatal);
  }

  #finishClass(scope: Found, hadTests: boolean, start: number, outcome: Blame, time: number, isFatal: boolean): void {
    if (outcome.verdict === 'passed') return;
    const details = { scope, phase: hadTests ? 'tear-down' : 'set-up', replayed: false, isFatal } as const;
    const [span, printed] = isFailing(outcome.verdict) ? [hadTests ? this.#lastChange : start, this.printed] : [time];
    this.#tell(outcome, [span, time], printed, (attempt) => ({ kind: 'scope', attempt, ...details }), isFatal);
  }

  #tell(
    outcome: Blame,
    [start, end]: [number, number],
    printed: Printed | undefined,
    factOf: (attempt: Attempt) => Fact,
    isFatal = false,
  ): void {
    const { device, vm, queue, settings } = this.#context;
    const failing = isFailing(outcome.verdict);
    const texts = printed?.texts(failing || settings.outputBudget.bytesLeft > 0 ? undefined : END_BYTES_OVER_BUDGET);
    settings.outputBudget.bytesLeft -= (texts?.stdout?.length ?? 0) + (texts?.stderr?.length ?? 0);
    const attempt = { ...outcome, durationMs: Math.round(Math.max(0, end - start)) / 1000, device, ...texts };
    // A dying VM logs after its last frame.
    queue.add(failing ? withEvidence(vm, attempt, [start, isFatal ? Infinity : end], factOf) : factOf(attempt));
  }
}

function isTest({ kind }: Open): boolean {
  return kind === 'test' || kind === 'test and container';
}
