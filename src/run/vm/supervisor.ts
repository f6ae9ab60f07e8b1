import type { TestId } from '../../core/test-id.js';
import { Printed } from '../../execute/runner/capped-output.js';
import type { Attempt } from '../../events/events.js';
import type { UnitRun } from '../ledger/unit-run.js';
import type { Outbox } from '../outbox.js';
import { ChunkReader, WireError } from '../../execute/runner/wire/chunks.js';
import { Frame, FrameReader, type Body, type Outcome } from '../../execute/runner/wire/frames.js';
import { Command, encodeJob, type Job } from '../../execute/runner/wire/job.js';
import { JobRun, type OutputBudget } from './job-run.js';
import { readRemains } from '../../execute/runner/remains.js';
import { startFailure } from '../../execute/runner/start-failure.js';
import type { Target, Vm } from '../../execute/runner/vm.js';
import { Progress, Watchdog, type Blame } from '../../execute/runner/watchdog.js';

/** Starting a VM, and JUnit's search for tests, are slow on a slow device however short --timeout is. */
const MIN_START_TIMEOUT_MS = 60_000;
const SHUTDOWN_TIMEOUT_MS = 2000;

export interface SupervisorContext {
  target: Target;
  lane: number;
  outbox: Outbox;
  outputBudget: OutputBudget;
  /** 0 for none. */
  timeoutMs: number;
  /** How many jobs the VM may hold at once. */
  window: number;
  /** Classes to verify before the first job. If that ends the VM, nothing is to blame: their own jobs will tell. */
  verifyFirst: string[];
  /** Milliseconds since the run started. */
  now(): number;
  /** Another unit for this VM, if there is one. */
  takeMore(): UnitRun | undefined;
  /** The unit is the scheduler's again. Of those that the VM's end cut off, the first that it had comes last. */
  handBack(task: UnitRun, wasCutOff: boolean): void;
  completeJob(job: Job, task: UnitRun): Job;
  showsConsole: boolean;
  onStarted?(vm: Vm): void;
}

export type VmEnding =
  | { kind: 'finished' | 'stopped' | 'lost' }
  /** `outside` is set if no job was to blame. */
  | { kind: 'died'; outside?: Attempt };

/** Feeds one VM its jobs, follows their frames, and finds out what happened if the VM ends early. */
export class Supervisor {
  readonly #context: SupervisorContext;
  readonly #chunks: ChunkReader;
  readonly #sent: JobRun[] = [];
  readonly #cutOff: UnitRun[] = [];
  readonly #printedOutside = new Printed();
  readonly #consoleText = new TextDecoder();
  readonly #progress = new Progress();
  #vm!: Vm;
  #watchdog!: Watchdog;
  #current: JobRun | undefined;
  #state: 'starting' | 'ready' | 'done' = 'starting';
  #hasAllJobs = false;
  #isDead = false;
  #clockOffset = Infinity;
  #announced: TestId | undefined;
  #finalLog: Promise<void> | undefined;
  #exitCaller: string | undefined;
  #abort: Outcome | undefined;
  #damage: WireError | undefined;
  #isStopped = false;
  #isVerifying: boolean;

  constructor(context: SupervisorContext) {
    this.#context = context;
    this.#isVerifying = context.verifyFirst.length > 0;
    const frames = new FrameReader({
      frame: (type, time, body) => this.#onFrame(type, time, body),
      nextTests: (times) => this.#onNextTests(times),
    });
    this.#chunks = new ChunkReader((data) => frames.push(data));
  }

  async run(first: UnitRun): Promise<VmEnding> {
    const { target, lane } = this.#context;
    try {
      this.#vm = await target.startVm(lane, (data) => this.#receive(() => this.#chunks.push(data)));
    } catch (error) {
      this.#context.handBack(first, true);
      throw error;
    }
    try {
      this.#watchdog = new Watchdog(this.#vm, this.#progress);
      if (this.#isStopped) this.#vm.kill();
      this.#context.onStarted?.(this.#vm);
      this.#send(first, this.#context.verifyFirst);
      this.#sendMore();
      this.#watch();
      const status = await this.#vm.exited;
      this.#isDead = true;
      this.#watchdog.switchOff();
      return await this.#conclude(status);
    } finally {
      this.#endJob((job) => job.interrupt());
      const cutOff = [...this.#cutOff, ...this.#sent.map(({ task }) => task)];
      for (const task of cutOff.reverse()) this.#context.handBack(task, true);
      this.#context.outbox.sendLater(() => this.#vm.log?.release(Infinity) ?? []);
    }
  }

  /** Ends the VM. The running test gets no outcome, unless `timedOut` gives the reason for one. */
  stop(timedOut?: string): void {
    this.#isStopped = true;
    if (timedOut !== undefined && this.#current && !this.#isDead) void this.#watchdog.expire(timedOut, true);
    else if (!this.#isDead) (this.#vm as Vm | undefined)?.kill();
  }

  #send(task: UnitRun, verifyFirst?: string[]): void {
    const { target, outbox, outputBudget } = this.#context;
    const job = this.#context.completeJob(task.nextJob(), task);
    const enrich = (attempt: Attempt, start: number, end: number): void =>
      outbox.holdUntil(this.#enrich(attempt, start, this.#isDead ? Infinity : end));
    this.#sent.push(new JobRun(task, job, { device: target.name, log: this.#vm.log, outputBudget, enrich }));
    this.#vm.send(encodeJob({ ...job, verifyFirst }));
  }

  #sendMore(): void {
    while (!this.#hasAllJobs && !this.#isDead && this.#sent.length < this.#context.window) {
      const task = this.#context.takeMore();
      if (task) this.#send(task);
      else this.#vm.send(Command.noMoreJobs);
      this.#hasAllJobs = !task;
    }
  }

  async #enrich(attempt: Attempt, start: number, end: number): Promise<void> {
    await this.#vm.log?.catchUp();
    const log = this.#vm.log?.take(start, end) ?? [];
    if (log.length > 0) attempt.log = log;
    if (attempt.failures) await this.#vm.addHints(attempt.failures, log);
  }

  #receive(read: () => void): void {
    if (this.#damage) return;
    const steps = this.#progress.steps;
    try {
      read();
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.#damage = error;
      this.#vm.kill();
    }
    if (this.#progress.steps === steps || this.#isDead) return;
    this.#progress.seenAt = performance.now();
    this.#watch();
    const { target, lane, outbox } = this.#context;
    const running = this.#current?.running;
    if (running && running !== this.#announced) {
      outbox.send({
        type: 'test-running',
        test: { className: running.className, name: running.name },
        device: target.name,
        lane,
      });
    }
    this.#announced = running;
  }

  #onNextTests(times: number[]): void {
    this.#progress.steps += times.length;
    this.#progress.time = times.at(-1) ?? 0;
    if (this.#current === undefined) throw new WireError('a test started outside a job');
    this.#current.nextTests(times);
  }

  #onFrame(type: number, time: number, body: Body | undefined): void {
    if (body && type >= Frame.stdout && type <= Frame.exiting) return this.#onAside(type, body);
    if (body && type === Frame.clock) {
      if (this.#vm.log) this.#vm.log.epoch = Number(body.text());
      return;
    }
    this.#progress.steps++;
    this.#progress.time = time;
    if (type === Frame.ready) this.#state = 'ready';
    else if (type === Frame.jobStarted) this.#startJob(time);
    else if (body && type === Frame.aborted) this.#abort = body.outcome();
    else if (type === Frame.done && this.#hasAllJobs && this.#sent.length === 0) {
      this.#state = 'done';
      this.#finalLog = this.#vm.log?.catchUp();
    } else if (this.#current) this.#onJobFrame(this.#current, type, time, body);
    else throw new WireError(`a frame of type ${type} outside a job`);
  }

  #onJobFrame(job: JobRun, type: number, time: number, body: Body | undefined): void {
    if (type === Frame.testPassed) job.pass(time);
    else if (type === Frame.jobFinished) {
      this.#endJob(() => job.finish());
      this.#context.outbox.sendLater(() => this.#vm.log?.release(time) ?? []);
      this.#sendMore();
    } else if (body === undefined) throw new WireError(`a frame of type ${type} inside a job`);
    else if (type === Frame.testStarted) return job.startTest(body.testName(), time);
    else if (type === Frame.testFinished) {
      const outcome = body.outcome();
      job.finishTest(outcome, time);
      if (job.job.stopAtFailure && outcome.verdict === 'failed' && !this.#isStopped) this.#vm.send(Command.goOn);
    } else if (type === Frame.testNotStarted) job.skipTest(body.testName(), body.outcome(), time);
    else if (type === Frame.scopeStarted) job.startScope(body.testName(), time);
    else if (type === Frame.scopeFinished) job.finishScope(body.outcome(), time);
    else if (type === Frame.classProblem) job.classProblem(body.text(), body.outcome(), time);
    else throw new WireError(`a frame of type ${type}`);
    if (!job.running) this.#vm.log?.mark(time, undefined);
  }

  #onAside(type: number, body: Body): void {
    if (type === Frame.stdout || type === Frame.stderr)
      this.#printed.stream(type === Frame.stdout ? 0 : 1).add(body.bytes);
    else if (type === Frame.outputCut) this.#printed.stream(body.number() === 0 ? 0 : 1).addCut(Number(body.text()));
    else if (type === Frame.threads) this.#watchdog.receiveThreads(body.text());
    else if (type === Frame.exiting) this.#exitCaller = body.text();
    else if (this.#context.showsConsole) {
      this.#context.outbox.send({
        type: 'console-output',
        text: this.#consoleText.decode(body.bytes, { stream: true }),
      });
    }
  }

  get #printed(): Printed {
    return this.#current?.currentOutput ?? this.#printedOutside;
  }

  #startJob(time: number): void {
    const job = this.#sent[0];
    if (job === undefined || this.#current) throw new WireError('a job started out of turn');
    this.#current = job;
    this.#isVerifying = false;
    job.start(time);
    const { name: className, runner, classes } = job.task.unit;
    const sourceFile = classes.find((planned) => planned.className === className)?.sourceFile;
    this.#context.outbox.send({
      type: 'class-started',
      className,
      runner,
      ...(sourceFile && { sourceFile }),
      ...this.#place(),
    });
  }

  #endJob(end: (job: JobRun) => void): void {
    const job = this.#current;
    if (job === undefined) return;
    end(job);
    this.#current = undefined;
    this.#sent.shift();
    this.#context.outbox.send({
      type: 'class-finished',
      className: job.job.name,
      ...this.#place(),
      ...job.printed.texts(),
    });
    if (this.#isDead) this.#cutOff.push(job.task);
    else this.#context.handBack(job.task, false);
  }

  /** Frames come in batches, so an event's time is its frame's, on the run's clock. */
  #place(): { at: number; device: string; lane: number } {
    const now = this.#context.now();
    this.#clockOffset = Math.min(this.#clockOffset, now - this.#progress.time / 1000);
    const at = this.#isDead ? now : this.#clockOffset + this.#progress.time / 1000;
    return { at: Math.round(at * 1000) / 1000, device: this.#context.target.name, lane: this.#context.lane };
  }

  #watch(): void {
    const { timeoutMs } = this.#context;
    if (timeoutMs === 0) return;
    // A shutdown hook of a test's is not waited for for ever.
    if (this.#state === 'done') this.#watchdog.allow(SHUTDOWN_TIMEOUT_MS, () => this.stop());
    else this.#watchdog.allow(this.#current?.isUnderWay ? timeoutMs : Math.max(timeoutMs, MIN_START_TIMEOUT_MS));
  }

  async #conclude(status: number | undefined): Promise<VmEnding> {
    if (this.#state === 'done' && (status === 0 || status === undefined || this.#isStopped)) {
      await this.#finalLog;
      return { kind: status === undefined ? 'lost' : 'finished' };
    }
    if (status === undefined) return { kind: 'lost' };
    const [steps, diedAt] = [this.#progress.steps, this.#progress.now()];
    const remains = await readRemains(
      this.#vm,
      (journal) => this.#receive(() => this.#chunks.recover(journal)),
      () => this.#printed,
    );
    if (!remains) return { kind: 'lost' };
    // A test that finished just as its time ran out leaves an innocent one running. But the journal of a VM that no
    // longer answered only shows which test froze it.
    const { expiry } = this.#watchdog;
    const timedOut = expiry?.steps === this.#progress.steps || !expiry?.blame.threads ? expiry : undefined;
    if (!timedOut && (this.#isStopped || expiry)) return { kind: 'stopped' };
    if (this.#state === 'starting') {
      await this.#vm.log?.catchUp();
      const { stdout = '', stderr = '' } = this.#printedOutside.texts();
      throw startFailure(this.#context.target.name, status, stdout + stderr, this.#vm.log?.waiting ?? []);
    }
    if (this.#isVerifying) return { kind: 'stopped' };
    const blame = timedOut?.blame ?? (await this.#explain(status));
    const time = timedOut?.time ?? (this.#progress.steps === steps ? diedAt : this.#progress.time);
    if (this.#current) {
      this.#endJob((job) => job.blame(blame, time));
      return { kind: 'died' };
    }
    const outside = { ...blame, durationMs: 0, device: this.#context.target.name, ...this.#printedOutside.texts() };
    await this.#enrich(outside, this.#progress.time, Infinity);
    return { kind: 'died', outside };
  }

  async #explain(exitStatus: number): Promise<Blame> {
    if (this.#damage) return { verdict: 'failed', reason: this.#damage.message };
    if (this.#abort) return this.#abort;
    const exitCalled = this.#exitCaller !== undefined && this.#state !== 'done';
    const found = await this.#vm.explainDeath({ exitStatus, exitCalled, output: this.#printed.texts().stderr ?? '' });
    const caller = exitCalled && this.#exitCaller ? { threads: `System.exit was called\n${this.#exitCaller}` } : {};
    return { verdict: 'crashed', reason: found.crash.diagnosis.summary, ...found, ...caller };
  }
}
