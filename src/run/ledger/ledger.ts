import { CLASS_RESULTS, fullTestName, type TestId } from '../../core/test-id.js';
import type { Attempt } from '../../events/events.js';
import type { Emitted } from '../../events/sink.js';
import { isFailing } from '../../events/totals.js';
import type { Found, Job, JobFact, TestKey } from '../../execute/executor.js';
import type { FilteredTest } from '../../plan/android/filters.js';
import { isWholeUnit, type Unit } from '../../plan/plan.js';
import { Attempts, behindFailure, notRun, type KnownRule, type Subject } from './attempts.js';
import { Filtered } from './filtered.js';
import { JobNotes } from './job-notes.js';
import { PlannedTests, Standing } from './planned-tests.js';
import { roundsAlone, roundsOf, without, type Round } from './rounds.js';
import { noticeOfGuesses, verdictOfVanished } from './vanished.js';

export interface LedgerRules {
  retries: number;
  replay: boolean;
  isolatesTests: boolean;
  /** Something that the user gave JUnit may take planned tests away from it. */
  isFiltered: boolean;
  known?: KnownRule;
}

/** How many set-ups, one inside the other, can each have all their retries. */
const MAX_RETRIED_LEVELS = 8;

type FactOf<Kind> = Extract<JobFact, { kind: Kind }>;
type How = Partial<Pick<FactOf<'outcome'>, 'isFatal' | 'isProvisional' | 'encloses'>>;

/**
 * What is known and owed for one unit, across processes and devices. It gives every planned test exactly one verdict.
 * It has no I/O, clock or callback: facts go in, and events come out.
 */
export class Ledger {
  readonly unit: Unit;
  readonly #rules: LedgerRules;
  readonly #repetition: number | undefined;
  readonly #planned: PlannedTests;
  readonly #attempts: Attempts;
  /** The current one last. */
  readonly #rounds: Round[];
  /** The keys of all that has had an outcome, in the batches in which they came. */
  readonly #past: (readonly TestKey[])[] = [];
  readonly #filtered = new Filtered();
  readonly #never: TestKey[] = [];
  /** How many results each scope has had, since it can fail in any job. */
  readonly #scopeResults = new Map<string, number>();
  /** A job has been through the whole round, so only retries can be left of it. */
  #isSwept = false;
  /** Those that came to their end. */
  #jobsOfRound = 0;
  #job!: JobNotes;
  #events: Emitted[] = [];

  constructor(unit: Unit, rules: LedgerRules, repetition?: number) {
    this.unit = unit;
    this.#rules = rules;
    this.#repetition = repetition;
    this.#planned = new PlannedTests(unit.classes);
    this.#attempts = new Attempts(rules.retries, repetition, rules.known);
    this.#rounds = roundsOf(unit, this.#planned, rules).reverse();
  }

  get isFinished(): boolean {
    return this.#rounds.length === 0;
  }

  /** Undefined when nothing is owed. A job that never starts needs no undoing. */
  nextJob(): Job | undefined {
    const round = this.#rounds.at(-1);
    if (round === undefined) return undefined;
    const closed = this.#job === undefined ? [] : this.#planned.list(Standing.closed);
    const want = without(round.want, [...closed, ...this.#filtered.tests]);
    const again = [...this.#attempts.held.keys()];
    const whole = this.#filtered.takeOutOf(this.unit);
    const unit = round.root === undefined ? whole : { ...whole, roots: [round.root] };
    return { unit, want, skip: this.#past.flat(), again, never: [...this.#never], replays: round.replays };
  }

  apply(fact: JobFact, serial: string): Emitted[] {
    if (fact.kind === 'passed') this.#onPasses(fact);
    else if (fact.kind === 'job-started') this.#job = new JobNotes(this.unit.name, serial, this.#attempts.held.keys());
    else if (fact.kind === 'job-finished') this.#endJob(fact.how);
    else if (fact.kind === 'passed-over') this.#onPassedOver(fact);
    else {
      this.#job.sawDeath ||= fact.isFatal;
      if (fact.kind === 'scope') this.#onScope(fact);
      else if (fact.replayed) this.#onReplay(fact.test, fact);
      else this.#record(fact.test, fact.attempt, fact);
    }
    return this.#takeEvents();
  }

  /** Skips what the filters rule out on the device that is to get the next job. That may finish the unit. */
  skip(tests: FilteredTest[], device: string): Emitted[] {
    const skipped = (reason: string): Attempt => ({ verdict: 'skipped', durationMs: 0, reason, device });
    for (const test of tests.filter(({ name }) => name !== '')) {
      this.#filtered.add(test);
      if (this.#planned.standingOf(test) === Standing.owed) this.#close(test, skipped(test.reason));
    }
    // A method's own annotation may let it run in a class that is ruled out.
    const left = new Set(this.#planned.list(Standing.owed, Standing.hasCases).map(({ className }) => className));
    const classes = tests.filter(({ className, name }) => name === '' && !left.has(className));
    for (const whole of classes) this.#filtered.add(whole);
    const hasUnseen = this.#filtered.leavesUnseen(this.unit);
    if (classes[0] && !hasUnseen && this.#planned.list().length === 0) {
      this.#tellOfUnseen(this.unit.name, skipped(classes[0].reason));
    }
    const isEmpty = (round: Round): boolean =>
      round.tests?.length ? !this.#isAnyPending() : !hasUnseen && !this.#planned.isAnyPending;
    while (this.#attempts.held.size === 0 && this.#rounds.slice(-1).some(isEmpty)) this.#endRound();
    return this.#takeEvents();
  }

  /** Ends the unit now. Failures that awaited a retry stand, and tests without an outcome get this one. */
  abandon(attempt: Attempt): Emitted[] {
    this.#settleRest(attempt, true);
    return this.#takeEvents();
  }

  #takeEvents(): Emitted[] {
    const events = this.#events;
    this.#events = [];
    return events;
  }

  #onPasses({ className, names, microseconds, keys = names }: FactOf<'passed'>): void {
    const device = this.#job.serial;
    if (this.#attempts.held.size > 0 && keys.some((key) => this.#attempts.held.has(key))) {
      for (const [index, name] of names.entries()) {
        const attempt: Attempt = { verdict: 'passed', durationMs: (microseconds[index] ?? 0) / 1000, device };
        this.#record({ className, name, key: keys[index] ?? name }, attempt);
      }
      return;
    }
    this.#job.hasProgressed = true;
    this.#past.push(keys);
    this.#planned.noteOutcomes(className, names);
    this.#events.push({ type: 'passes', className, device, names, microseconds, repetition: this.#repetition });
  }

  #onPassedOver({ test, attempt }: FactOf<'passed-over'>): void {
    if (attempt.verdict === 'not-run') this.#job.passedOver.push({ test, attempt });
    else this.#record(test, attempt);
  }

  #record(test: Found, attempt: Attempt, how: How = {}, name = test.name): void {
    this.#notePast(test);
    this.#addAttempt(test.key, { ...this.#subjectOf(test), name, displayName: test.displayName }, attempt, how);
    if (how.encloses && this.#attempts.held.has(test.key)) this.#job.awaitsSurroundings = true;
  }

  #notePast(test: Found): void {
    this.#past.push([test.key]);
    this.#planned.noteOutcomes(test.className, [test.name]);
    if (test.pickedBy) this.#planned.raise(test.pickedBy, Standing.hasCases);
  }

  #addAttempt(key: TestKey, subject: Subject, attempt: Attempt, { isFatal, isProvisional }: How): void {
    this.#job.hasProgressed = true;
    this.#job.untried.delete(key);
    if (isProvisional) this.#attempts.holdProvisionally(key, subject, attempt);
    else this.#events.push(this.#attempts.add(key, subject, attempt, this.#mayRetryNew));
    if (isFatal && !this.#attempts.held.has(key)) this.#never.push(key);
  }

  /** A test whose key changes with every VM is new each time, and would be retried for ever. */
  get #mayRetryNew(): boolean {
    return !this.#isSwept && this.#jobsOfRound <= this.#rules.retries * MAX_RETRIED_LEVELS;
  }

  #subjectOf({ className, name }: TestId): Subject {
    const isPlanned = className === this.unit.name || this.#planned.hasClass(className);
    return { className, name, ...(!isPlanned && this.unit.opaque && { unit: this.unit.name }) };
  }

  /** A replay has no verdict, unless it takes the process with it. */
  #onReplay(test: Found, { attempt, isFatal }: FactOf<'outcome' | 'scope'>): void {
    if (!isFatal) return;
    if (!isFailing(attempt.verdict)) {
      this.#job.hasProgressed ||= !this.#never.includes(test.key);
      this.#never.push(test.key);
      return;
    }
    const reason = `${attempt.reason ?? 'the VM ended'}, in the replay of ${test.name}`;
    this.#addClassResult(test.className, CLASS_RESULTS.tearDown, { ...attempt, reason });
    this.#job.block(this.unit.name, behindFailure(`the replay of ${test.name} ended the VM`));
  }

  #onScope(fact: FactOf<'scope'>): void {
    const { scope, phase, attempt } = fact;
    if (phase === 'cases' && attempt.verdict === 'passed') this.#attempts.forgetIfProvisional(scope.key);
    const isHeld = this.#attempts.held.has(scope.key);
    if (phase !== 'cases') this.#onClass(fact);
    else if (fact.replayed) this.#onReplay(scope, fact);
    else if (attempt.verdict === 'passed' && !isHeld) this.#notePast(scope);
    else this.#record(scope, attempt, { ...fact, encloses: true }, isHeld ? scope.name : this.#numbered(scope));
  }

  #onClass({ scope: { className, key }, phase, attempt, ...how }: FactOf<'scope'>): void {
    if (attempt.verdict === 'passed') return;
    if (attempt.verdict === 'skipped') return this.#job.block(className, attempt);
    if (attempt.verdict === 'not-run') {
      this.#job.hasProgressed ||= !this.#never.includes(key);
      this.#never.push(key);
      this.#job.block(className, attempt);
      if (className !== this.unit.name) this.#tellOfUnseen(className, attempt);
    } else if (phase === 'tear-down') this.#addClassResult(className, CLASS_RESULTS.tearDown, attempt);
    else {
      const name = this.#attempts.held.has(key) ? '' : this.#numbered({ className, name: CLASS_RESULTS.setUp });
      this.#addAttempt(key, { ...this.#subjectOf({ className, name }), scope: 'class' }, attempt, how);
      if (this.#attempts.held.has(key)) this.#job.awaitsSurroundings = true;
      else {
        this.#past.push([key]);
        this.#job.block(className, behindFailure(`its class's set-up ${attempt.verdict.replace('-', ' ')}`));
      }
    }
  }

  #addClassResult(className: string, name: string, attempt: Attempt): void {
    const subject = this.#subjectOf({ className, name: this.#numbered({ className, name }) });
    this.#events.push(this.#attempts.result({ ...subject, scope: 'class' }, attempt));
  }

  #numbered(scope: TestId): string {
    const number = (this.#scopeResults.get(fullTestName(scope)) ?? 0) + 1;
    this.#scopeResults.set(fullTestName(scope), number);
    return number === 1 ? scope.name : `${scope.name}[${number}]`;
  }

  #endJob(how: FactOf<'job-finished'>['how']): void {
    const job = this.#job;
    // Otherwise the same job would be sent for ever.
    const isStuck = !job.hasProgressed && (how === 'partly' || (how === 'cut-off' && job.sawDeath));
    if (isStuck) job.block(this.unit.name, notRun('the VM ended again before it'));
    if (how === 'wholly') this.#jobsOfRound++;
    const isWhole = how === 'wholly' && !job.awaitsSurroundings;
    if (!job.awaitsSurroundings) for (const { test, attempt } of job.passedOver) this.#record(test, attempt);
    if (isWhole) this.#sweep();
    else if (job.hasObstacles) this.#closeBlocked({ bySkips: false });
    if (job.blockOfAll && !job.awaitsSurroundings) return this.#settleRest(job.blockOfAll, !isWhole);
    const hasAll = this.#isSwept || (!this.unit.opaque && !this.#isAnyPending());
    if (hasAll && this.#attempts.held.size === 0) this.#endRound();
  }

  #endRound(): void {
    this.#rounds.pop();
    this.#isSwept = false;
    this.#jobsOfRound = 0;
  }

  /** The job has shown all that there is in this round. */
  #sweep(): void {
    const job = this.#job;
    const isFirstTime = !this.#isSwept;
    this.#isSwept = true;
    for (const key of job.untried) {
      const subject = this.#attempts.held.get(key)?.subject;
      if (subject === undefined) continue;
      const isSetUpOver = subject.scope === 'class' && !job.blockOf(subject);
      if (isSetUpOver) this.#attempts.forgetIfProvisional(key);
      if (!this.#attempts.held.has(key)) continue;
      const passed: Attempt = { verdict: 'passed', durationMs: 0, device: job.serial };
      this.#events.push(isSetUpOver ? this.#attempts.add(key, subject, passed) : this.#attempts.release(key));
    }
    if (this.unit.engines?.mustFind && this.#past.length === 0 && !job.hasObstacles && isWholeUnit(this.unit)) {
      this.#tellOfUnseen(this.unit.name, {
        ...notRun('no engine found a test in what it selects'),
        device: job.serial,
      });
    }
    if (!isFirstTime || !this.#planned.isAnyPending) return;
    for (const test of this.#inRound(Standing.hasCases)) this.#planned.raise(test, Standing.answered);
    this.#closeBlocked({ bySkips: true });
    const vanished = this.#inRound(Standing.owed);
    const alone = this.#rounds.at(-1)?.root === undefined ? roundsAlone(this.unit, vanished) : [];
    this.#rounds.splice(-1, 0, ...alone.toReversed());
    this.#closeVanished(vanished.filter(({ className }) => !alone.some(({ root }) => root === className)));
  }

  #closeBlocked({ bySkips }: { bySkips: boolean }): void {
    for (const test of this.#inRound(Standing.owed, Standing.hasCases)) {
      const attempt = this.#job.blockOf(test);
      if (attempt && (bySkips || attempt.verdict !== 'skipped')) this.#close(test, attempt);
    }
  }

  #closeVanished(tests: TestId[]): void {
    const attempt = verdictOfVanished(this.unit, this.#rounds.at(-1), this.#rules.isFiltered);
    for (const test of tests) {
      if (attempt) this.#close(test, { ...attempt, device: this.#job.serial });
      else this.#planned.raise(test, Standing.closed);
    }
    if (!attempt) this.#events.push(...noticeOfGuesses(this.unit, tests));
  }

  #settleRest(attempt: Attempt, mayHideTests: boolean): void {
    const isUnswept = this.#rounds.length > (this.#isSwept ? 1 : 0);
    const pending = this.#planned.isAnyPending ? this.#planned.list(Standing.owed, Standing.hasCases) : [];
    for (const test of pending) this.#close(test, attempt);
    const isTold = this.#events.some(
      (event) => event.type === 'test-finished' && event.result.reason === attempt.reason,
    );
    if (mayHideTests && isUnswept && !isTold) this.#tellOfUnseen(this.unit.name, attempt);
    for (const key of [...this.#attempts.held.keys()]) this.#events.push(this.#attempts.release(key));
    this.#rounds.length = 0;
  }

  /** Nobody knows the names of the tests that are left, or whether there are any, so one result stands for them. */
  #tellOfUnseen(className: string, attempt: Attempt): void {
    if (!this.unit.opaque) return;
    const name = this.#numbered({ className, name: CLASS_RESULTS.rest });
    this.#events.push(this.#attempts.result(this.#subjectOf({ className, name }), attempt));
  }

  #close(test: TestId, attempt: Attempt): void {
    this.#planned.raise(test, Standing.closed);
    this.#events.push(this.#attempts.result(test, attempt));
  }

  #isAnyPending(): boolean {
    return this.#planned.isAnyPending && this.#inRound(Standing.owed, Standing.hasCases).length > 0;
  }

  #inRound(...standings: Standing[]): TestId[] {
    const tests = this.#rounds.at(-1)?.tests;
    if (tests === undefined) return this.#planned.list(...standings);
    return tests.filter((test) => standings.includes(this.#planned.standingOf(test) as Standing));
  }
}
