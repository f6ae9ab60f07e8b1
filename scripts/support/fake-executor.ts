// An executor that runs nothing. It plays the tests of a made-up world, with every fault that a real one can meet.
import { DeviceLostError } from '../../src/adb/device.js';
import type { DeviceTraits } from '../../src/core/device-traits.js';
import { DeviceError } from '../../src/core/errors.js';
import { Stop } from '../../src/core/stop.js';
import { withoutCaseIndex } from '../../src/core/test-id.js';
import type { Attempt, DeviceSummary, Verdict } from '../../src/events/events.js';
import type { Executor, Fact, Found, Job, Worker } from '../../src/execute/executor.js';
import type { Need, Unit } from '../../src/plan/plan.js';

export type Fault =
  'failure' | 'death' | 'hang' | 'lost device' | 'full disk' | 'stop' | 'interrupt' | 'wrong launcher';

export interface World {
  /** What JUnit would find in a unit, in its order. A name with an index is a case. */
  testsOf(unit: Unit): Found[];
  /** Whether that fault strikes now. */
  strikes(fault: Fault): boolean;
  random(bound: number): number;
  /** A duration that no other attempt has, by which it is known again. */
  nextMark(): number;
  /** Told of each wanted outcome once its reader has taken it. */
  delivered(mark: number, verdict: Verdict): void;
  broken(rule: string): void;
}

export class FakeExecutor implements Executor {
  readonly serial: string;
  readonly offers: ReadonlySet<Need>;
  readonly workers: FakeWorker[] = [];
  isOpen = false;
  isUnfit = false;
  readonly #world: World;

  constructor(serial: string, world: World, offers: Need[] = []) {
    this.serial = serial;
    this.offers = new Set(offers);
    this.#world = world;
  }

  async open(): Promise<DeviceSummary> {
    if (this.isUnfit) this.#world.broken('an unfit device was opened again');
    this.isOpen = true;
    await this.#failAtRandom();
    return { serial: this.serial, model: 'fake', apiLevel: 30, abi: 'x86_64' };
  }

  traits(): Promise<DeviceTraits> {
    return Promise.resolve({ apiLevel: 30, codeName: 'REL', hardware: 'fake' });
  }

  async start(_lane: number, signal: AbortSignal): Promise<Worker> {
    await this.#failAtRandom();
    const worker = new FakeWorker(this, this.#world, signal);
    this.workers.push(worker);
    return worker;
  }

  close(): Promise<void> {
    this.isOpen = false;
    return Promise.resolve();
  }

  async awaitReturn(signal: AbortSignal): Promise<boolean> {
    for (let ticks = this.#world.random(40); ticks > 0 && !signal.aborted; ticks--) await Promise.resolve();
    return !signal.aborted && this.#world.random(4) > 0;
  }

  fullDisk(): DeviceError {
    return new DeviceError(`the disk of ${this.serial} is full`);
  }

  async #failAtRandom(): Promise<void> {
    await Promise.resolve();
    if (this.#world.strikes('lost device')) throw new DeviceLostError(this.serial);
  }
}

export class FakeWorker implements Worker {
  readonly capacity: number;
  readonly facts: AsyncIterable<readonly Fact[]> = this.#inChunks();
  readonly jobs: Job[] = [];
  isAlive = true;
  readonly #executor: FakeExecutor;
  readonly #world: World;
  readonly #signal: AbortSignal;
  #finishedJobs = 0;
  #batchStart = 0;
  #batchEnd = 0;
  #hasAllJobs = false;

  constructor(executor: FakeExecutor, world: World, signal: AbortSignal) {
    [this.#executor, this.#world, this.#signal] = [executor, world, signal];
    this.capacity = 1 + world.random(4);
  }

  submit(job: Job): void {
    if (this.#hasAllJobs) this.#world.broken('a job came after the last');
    if (this.jobs.some(({ unit }) => unit.name === job.unit.name))
      this.#world.broken('a worker was given a unit twice');
    if (job.unit.instrumentation && this.#executor.offers.size === 0) this.#world.broken('a need was not met');
    if (job.batch && this.#batchEnd > 0) this.#world.broken('a worker was given a second test plan');
    if (job.batch) this.#batchStart = this.jobs.length;
    if (job.batch) this.#batchEnd = this.jobs.length + job.batch;
    const limit = Math.max(this.#batchEnd, this.#finishedJobs + this.capacity);
    if (this.jobs.push(job) > limit) this.#world.broken('a worker was given too much');
  }

  end(): void {
    this.#hasAllJobs = true;
  }

  /** A chunk ends at random, and wherever the worker needs an answer. */
  async *#inChunks(): AsyncGenerator<readonly Fact[]> {
    let chunk: Fact[] = [];
    let isAtFault = false;
    try {
      for (const fact of this.#play()) {
        if (fact) chunk.push(deepFreeze(fact));
        if (fact && fact.kind !== 'ended' && fact.kind !== 'device-at-fault' && this.#world.random(3) > 0) continue;
        await Promise.resolve();
        const given = chunk;
        chunk = [];
        given.forEach((each) => this.#deliver(each));
        isAtFault = fact?.kind === 'device-at-fault';
        yield given;
        isAtFault = false;
      }
    } finally {
      this.isAlive = false;
      // The reader left at the word that the device is at fault, so it took the device for unfit.
      this.#executor.isUnfit ||= isAtFault;
    }
  }

  #deliver(fact: Fact): void {
    if ('isProvisional' in fact) return;
    if (fact.kind === 'passed') for (const time of fact.microseconds) this.#world.delivered(time / 1000, 'passed');
    else if (fact.kind === 'outcome' && !fact.replayed)
      this.#world.delivered(fact.attempt.durationMs, fact.attempt.verdict);
    else if (fact.kind === 'scope' && fact.attempt.verdict !== 'passed')
      this.#world.delivered(fact.attempt.durationMs, fact.attempt.verdict);
  }

  /** Undefined asks for the reader's turn. */
  *#play(): Generator<Fact | undefined, void, void> {
    if (this.#world.strikes('full disk')) {
      this.#executor.isUnfit = true;
      return yield { kind: 'ended', how: 'device-unfit', cause: this.#executor.fullDisk() };
    }
    for (let job; (job = this.jobs[this.#finishedJobs]);) {
      const early = this.#endFromOutside();
      if (early) return yield early;
      const planned = this.jobs.slice(this.#finishedJobs, this.#batchEnd);
      if (this.#world.strikes('death'))
        return yield {
          kind: 'ended',
          how: 'died',
          outside: this.#attempt('crashed'),
          suspectsPlan: planned.length > 1,
        };
      if (planned.length > 1 && this.#finishedJobs >= this.#batchStart) {
        [job] = this.jobs.splice(this.#finishedJobs + this.#world.random(planned.length), 1) as [Job];
        this.jobs.splice(this.#finishedJobs, 0, job);
        yield { kind: 'turn', job, at: 0 };
      }
      yield { kind: 'job-started', at: 0 };
      const ended = yield* this.#playJob(job);
      if (!ended) this.#finishedJobs++;
      // A worker that has lost its device may not get to say that the job is over.
      if (!ended || this.#world.random(2) === 0)
        yield { kind: 'job-finished', how: ended ? 'cut-off' : 'wholly', at: 0 };
      if (ended) return yield ended;
      if (this.#finishedJobs === this.jobs.length) yield undefined;
    }
    if (!this.#hasAllJobs) this.#world.broken('a worker was left waiting');
    yield { kind: 'ended', how: 'done' };
  }

  /** Returns the worker's end, if it comes in this job. */
  *#playJob(job: Job): Generator<Fact, Fact | undefined> {
    const { name: className } = job.unit;
    const scope = { className, name: '', key: `[${className}]` };
    const tests = this.#world.testsOf(job.unit).filter(({ key }) => !job.never.includes(key));
    const isWanted = (test: Found): boolean =>
      job.again.includes(test.key) || (!job.skip.includes(test.key) && wants(job, test));
    const lastWanted = tests.findLastIndex(isWanted);
    if (this.#world.strikes('wrong launcher')) {
      yield { kind: 'scope', scope, phase: 'set-up', ...this.#provisional() };
      return STOPPED;
    }
    const setUp = this.#mishap();
    if (setUp) {
      yield { kind: 'scope', scope, phase: 'set-up', ...setUp, replayed: false };
      const attempt: Attempt = {
        verdict: 'not-run',
        durationMs: 0,
        reason: 'its set-up failed',
        device: this.#executor.serial,
      };
      for (const test of setUp.isFatal ? [] : tests.filter(isWanted)) yield { kind: 'passed-over', test, attempt };
      return setUp.isFatal ? DIED : undefined;
    }
    for (const [index, test] of tests.entries()) {
      if (!isWanted(test) && !(job.replays && index < lastWanted)) continue;
      const ended = this.#endFromOutside(test, isWanted(test)) ?? (yield* this.#playTest(test, !isWanted(test)));
      if (ended?.kind === 'outcome') yield ended;
      if (ended) return ended.kind === 'outcome' ? DIED : ended;
    }
    const tearDown = lastWanted >= 0 ? this.#mishap() : undefined;
    if (tearDown) yield { kind: 'scope', scope, phase: 'tear-down', ...tearDown, replayed: false };
    return tearDown?.isFatal ? DIED : undefined;
  }

  *#playTest(test: Found, replayed: boolean): Generator<Fact, Fact | undefined> {
    if (!replayed && this.#world.strikes('wrong launcher')) {
      yield { kind: 'outcome', test, encloses: false, ...this.#provisional() };
      return STOPPED;
    }
    const mishap = this.#mishap();
    if (mishap && !mishap.isFatal && !replayed && this.#world.strikes('full disk')) {
      yield { kind: 'device-at-fault', cause: this.#executor.fullDisk() };
    }
    if (mishap || replayed || this.#world.random(4) === 0) {
      const ending = mishap ?? { attempt: this.#attempt(this.#world.random(3) ? 'passed' : 'skipped'), isFatal: false };
      yield { kind: 'outcome', test, encloses: false, replayed, ...ending };
      return ending.isFatal ? DIED : undefined;
    }
    const microseconds = [this.#world.nextMark() * 1000];
    yield { kind: 'passed', className: test.className, names: [test.name], microseconds, keys: [test.key] };
    return undefined;
  }

  #endFromOutside(running?: Found, isWanted = false): Fact | undefined {
    this.#world.strikes('interrupt');
    const reason: unknown = this.#signal.reason;
    if (running && reason instanceof Stop && reason.kind === 'deadline') {
      const attempt = this.#attempt('timed-out');
      return { kind: 'outcome', test: running, attempt, encloses: false, replayed: !isWanted, isFatal: true };
    }
    if (this.#signal.aborted || this.#world.strikes('stop')) return STOPPED;
    if (!this.#world.strikes('lost device')) return undefined;
    return { kind: 'ended', how: 'device-lost', cause: new DeviceLostError(this.#executor.serial) };
  }

  #mishap(): { attempt: Attempt; isFatal: boolean } | undefined {
    if (this.#world.strikes('failure')) return { attempt: this.#attempt('failed'), isFatal: false };
    if (this.#world.strikes('death')) return { attempt: this.#attempt('crashed'), isFatal: true };
    return this.#world.strikes('hang') ? { attempt: this.#attempt('timed-out'), isFatal: true } : undefined;
  }

  #provisional(): { attempt: Attempt; replayed: false; isFatal: false; isProvisional: true } {
    return { attempt: this.#attempt('failed'), replayed: false, isFatal: false, isProvisional: true };
  }

  #attempt(verdict: Verdict): Attempt {
    return { verdict, durationMs: this.#world.nextMark(), device: this.#executor.serial };
  }
}

const DIED: Fact = { kind: 'ended', how: 'died' };
const STOPPED: Fact = { kind: 'ended', how: 'stopped' };

export function wants({ want }: Pick<Job, 'want'>, { className, name }: Found): boolean {
  const isNamed = ('only' in want ? want.only : want.allBut).some(
    (each) => each.className === className && each.name === withoutCaseIndex(name),
  );
  return 'only' in want === isNamed;
}

export function deepFreeze<T>(value: T): T {
  if (typeof value !== 'object' || value === null || value instanceof Error || Object.isFrozen(value)) return value;
  Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}
