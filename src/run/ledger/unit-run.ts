import { fullTestName, withoutCaseIndex, type TestId } from '../../core/test-id.js';
import type { Unit } from '../../plan/plan.js';
import type { Attempt } from '../../events/events.js';
import type { PackedPasses } from '../../events/passes.js';
import type { TestName } from '../../execute/runner/wire/frames.js';
import type { Job } from '../../execute/runner/wire/job.js';
import { casesAfter, endsWindow, isAddressableCase } from './case-window.js';
import { jobFor } from './job-for.js';
import { TestSet } from './test-set.js';
import { Verdicts, type Subject, type VerdictContext } from './verdicts.js';

export const SET_UP = 'initializationError';
export const TEAR_DOWN = 'executionError';

export interface LedgerContext extends VerdictContext {
  replay: boolean;
  isolatesTests: boolean;
}

/** Some tests to run, in as many jobs as crashes make it take. Without `targets`, whatever JUnit finds. */
interface Pass {
  targets?: TestSet;
  replays: boolean;
}

/** A class whose tests will not start, and the verdict that this gives them. */
export interface Obstacle {
  className: string;
  attempt: Attempt;
}

/** What is known and owed for one unit, across VMs and devices. It gives every planned test exactly one verdict. */
export class UnitRun {
  readonly unit: Unit;
  /** The devices that were lost while it ran; one that rejoined counts anew. */
  readonly lostTargets = new Set<object>();
  readonly #context: LedgerContext;
  readonly #verdicts: Verdicts;
  /** Tests with an outcome, and methods whose cases are over. */
  readonly #done = new TestSet();
  readonly #fatal = new TestSet();
  readonly #methodsWithCases = new TestSet();
  /** By method: the unique id of the case to resume after, and of one that ended its window. */
  readonly #windows = new Map<string, { after: string; next?: string }>();
  readonly #retriedCases = new Map<string, string>();
  /** The next one last. */
  readonly #laterPasses: Pass[] = [];
  #pass: Pass | undefined;
  #planned: TestSet | undefined;
  #isUntouched = true;
  /** Set when a job ended early, so that tests which the plan does not know may remain. */
  #mayHaveMore = true;
  #classFailures = 0;

  constructor(unit: Unit, context: LedgerContext, repetition?: number) {
    this.unit = unit;
    this.#context = context;
    this.#verdicts = new Verdicts(context, repetition);
    if (context.isolatesTests) {
      const replays = context.replay && unit.state === 'ordered';
      const passes: Pass[] = this.#plannedTests().map((test) => ({ targets: new TestSet([test]), replays }));
      if (unit.opaque && !unit.partial) passes.push({ replays });
      this.#laterPasses = passes.reverse();
      this.#pass = this.#laterPasses.pop();
    } else {
      this.#pass = { targets: unit.partial ? new TestSet(this.#plannedTests()) : undefined, replays: this.#replays };
    }
  }

  get isFinished(): boolean {
    return this.#pass === undefined;
  }

  get #replays(): boolean {
    return this.#context.replay && this.unit.state !== 'independent';
  }

  nextJob(): Job {
    const { targets, replays = false } = this.#pass ?? {};
    const wanted = this.#isUntouched && !targets ? undefined : this.#pending();
    const cases = (wanted ?? []).flatMap((test) => {
      const window = this.#windows.get(fullTestName(test));
      return window ? casesAfter(window.after) : (this.#retriedCases.get(fullTestName(test)) ?? []);
    });
    return jobFor(this.unit, { wanted, isOpenEnded: !targets, done: this.#done, fatal: this.#fatal, replays, cases });
  }

  /** The identity of a test that JUnit found. Parameter types are part of it only where the plan needed them. */
  subjectOf({ className, method = '', parameterTypes, indexes, displayName, uniqueId }: TestName): Subject {
    this.#planned ??= new TestSet(this.#plannedTests());
    const overload = `${method}(${parameterTypes})`;
    const name = (this.#planned.has({ className, name: overload }) ? overload : method) + indexes;
    const isTelling = displayName !== undefined && displayName !== name && !displayName.startsWith(`${method}(`);
    return { className, name, uniqueId, displayName: isTelling ? displayName : undefined };
  }

  /** False for a test that is only being replayed. */
  wants(test: TestId): boolean {
    if (this.#pass === undefined || this.#done.has(test)) return false;
    const { targets } = this.#pass;
    if (targets?.has(test)) return true;
    const method = { className: test.className, name: withoutCaseIndex(test.name) };
    return (!targets || targets.has(method)) && !this.#done.has(method);
  }

  /** True while every test that a job runs is wanted, so that its passes can take `addPlainPasses`. */
  get isFirstFullJob(): boolean {
    return this.#isUntouched && this.#pass !== undefined && this.#pass.targets === undefined;
  }

  addPlainPasses(passes: PackedPasses): void {
    this.#verdicts.addPlainPasses(passes);
  }

  /** Ends a first full job that gave every test its outcome, none of which awaits a retry. */
  endIfSettled(): boolean {
    if (this.#verdicts.held.length === 0) this.#pass = undefined;
    return this.isFinished;
  }

  /** The tests of a first full job that have had `addPlainPasses`. */
  markPassed(className: string, names: string[]): void {
    const done = this.#done.namesOf(className);
    for (const name of names) done.add(name);
  }

  record(subject: Subject, attempt: Attempt): void {
    if (!this.wants(subject)) return;
    const method = { className: subject.className, name: withoutCaseIndex(subject.name) };
    const isMethodPending = method.name !== subject.name && this.wants(method);
    this.#done.add(subject);
    this.#verdicts.add(subject, attempt);
    if (isMethodPending) this.#methodsWithCases.add(method);
    if (attempt.verdict === 'crashed' || attempt.verdict === 'timed-out') this.noteFatal(subject);
    else if (isMethodPending) this.noteCase(subject);
  }

  /** The VM ended in this test, so it is never replayed. After a case, its method goes on if JUnit can be told so. */
  noteFatal({ className, name, uniqueId }: Subject): void {
    this.#fatal.add({ className, name });
    const method = { className, name: withoutCaseIndex(name) };
    if (!this.wants(method) || (this.unit.runner === 'junit' && this.unit.framework === 'junit4')) return;
    if (this.unit.runner === 'junit' && isAddressableCase(uniqueId)) {
      this.#windows.set(fullTestName(method), { after: uniqueId });
    } else {
      this.#settle(method, notRun(`JUnit cannot be made to run only the cases after ${name}`));
    }
  }

  noteCase({ className, name, uniqueId }: Subject): void {
    const window = this.#windows.size > 0 ? this.#windows.get(`${className}#${withoutCaseIndex(name)}`) : undefined;
    if (window && uniqueId !== undefined && endsWindow(window.after, uniqueId)) window.next ??= uniqueId;
  }

  /** A method that generates cases has come to its end without a failure of its own. */
  closeMethod(method: Subject, device: string): void {
    const window = this.#windows.get(fullTestName(method));
    if (window?.next !== undefined || !this.wants(method)) return;
    if (this.#verdicts.isHeld(method)) this.#verdicts.add(method, { verdict: 'passed', durationMs: 0, device });
    this.#done.add(method);
  }

  /** A failure around the tests. One in the set-up can be retried, together with the tests that it kept from running. */
  recordClassFailure(className: string, phase: typeof SET_UP | typeof TEAR_DOWN, attempt: Attempt): void {
    const subject: Subject = { className, name: phase, scope: 'class' };
    if (this.#done.has(subject)) subject.name += `[${++this.#classFailures + 1}]`;
    this.#verdicts.add(subject, attempt, subject.name === SET_UP);
    if (!this.#verdicts.isHeld(subject)) this.#done.add(subject);
  }

  /** Whether a failed set-up will be tried again, so that the tests behind it are still owed. */
  willRetrySetUp(className: string): boolean {
    return this.#verdicts.isHeld({ className, name: SET_UP });
  }

  /** `isComplete` if the runner reached the job's end; otherwise what is not behind an obstacle is still owed. */
  endJob(obstacles: Obstacle[], isComplete: boolean, device: string): void {
    this.#isUntouched = false;
    const blocksAll = obstacles.find(({ className }) => className === this.unit.name);
    const obstacleOf = ({ className }: TestId): Obstacle | undefined =>
      obstacles.find((each) => className === each.className || className.startsWith(`${each.className}$`)) ?? blocksAll;
    const isSetUpRetried = obstacles.some(({ className }) => this.willRetrySetUp(className));
    for (const subject of isComplete && !isSetUpRetried ? this.#verdicts.held : []) {
      if (subject.scope === 'class') this.#settleSetUp(subject, device);
    }
    for (const test of isComplete || obstacles.length > 0 ? this.#pending() : []) {
      const obstacle = obstacleOf(test);
      const window = this.#windows.get(fullTestName(test));
      if (obstacle && this.willRetrySetUp(obstacle.className)) continue;
      else if (obstacle && !(isComplete && this.#methodsWithCases.has(test) && !window))
        this.#settle(test, obstacle.attempt);
      else if (!isComplete) continue;
      else if (window?.next !== undefined) this.#windows.set(fullTestName(test), { after: window.next });
      else if (!this.#verdicts.isHeld(test) && (this.unit.opaque || this.#methodsWithCases.has(test)))
        this.#done.add(test);
      else this.#settle(test, { verdict: 'skipped', durationMs: 0, device, reason: 'JUnit did not select it' });
    }
    this.#mayHaveMore = isSetUpRetried || (!isComplete && !blocksAll);
    if (blocksAll && !isSetUpRetried) this.#blockLaterPasses(blocksAll.attempt);
    this.#advance();
  }

  /** Ends the unit now. Failures that awaited a retry stand, and tests without an outcome get this one. */
  settleAll(attemptFor: (test: TestId) => Attempt): void {
    for (; this.#pass !== undefined; this.#pass = this.#laterPasses.pop()) {
      const pending = this.#pending();
      for (const test of pending) this.#settle(test, attemptFor(test));
      const isAllUnknown = this.unit.opaque && this.#mayHaveMore && this.#plannedTests().length === 0;
      const rest = { className: this.unit.name, name: 'remainingTests' };
      if (isAllUnknown && pending.length === 0) this.#settle(rest, attemptFor(rest));
    }
    this.#verdicts.releaseAll();
  }

  #settleSetUp(subject: Subject, device: string): void {
    this.#verdicts.add(subject, { verdict: 'passed', durationMs: 0, device });
    this.#done.add(subject);
  }

  #settle(test: TestId, attempt: Attempt): void {
    this.#done.add(test);
    this.#verdicts.add(test, attempt, false);
  }

  /** Under --isolate test, a class that cannot be set up is not tried again for each of its tests. */
  #blockLaterPasses(attempt: Attempt): void {
    for (const { targets } of this.#laterPasses.splice(0).reverse()) {
      for (const test of targets?.list() ?? []) this.#settle(test, attempt);
    }
  }

  #advance(): void {
    const hasUnknown = this.unit.opaque && this.#mayHaveMore && this.#pass?.targets === undefined;
    if (hasUnknown || this.#pending().length > 0) return;
    if (this.#laterPasses.length === 0) this.#planRetries();
    this.#pass = this.#laterPasses.pop();
    this.#mayHaveMore = true;
    if (this.#pass === undefined) this.#verdicts.releaseAll();
  }

  #planRetries(): void {
    const failed = this.#verdicts.held.filter((subject) => subject.scope === undefined);
    for (const subject of failed) {
      this.#done.delete(subject);
      this.#fatal.delete(subject);
      this.#windows.delete(fullTestName(subject));
      if (this.unit.runner === 'junit' && isAddressableCase(subject.uniqueId)) {
        this.#retriedCases.set(fullTestName(subject), subject.uniqueId);
      }
    }
    const groups = this.#context.isolatesTests ? failed.map((subject) => [subject]).reverse() : [failed];
    for (const group of failed.length > 0 ? groups : []) {
      this.#laterPasses.push({ targets: new TestSet(group), replays: this.#replays });
    }
  }

  #pending(): TestId[] {
    return (this.#pass?.targets?.list() ?? this.#plannedTests()).filter((test) => !this.#done.has(test));
  }

  #plannedTests(): TestId[] {
    return this.unit.classes.flatMap(({ className, tests }) => tests.map((name) => ({ className, name })));
  }
}

export function notRun(reason: string): Attempt {
  return { verdict: 'not-run', durationMs: 0, reason };
}
