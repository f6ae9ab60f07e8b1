import { DeviceLostError } from '../../adb/device.js';
import { Stop } from '../../core/stop.js';
import { abortable } from '../../core/time.js';
import type { Fact, Job, Worker } from '../executor.js';
import { blameFor, withHang } from './blame.js';
import { withEvidence } from './evidence.js';
import { type Draft, endBy, FactQueue } from './fact-queue.js';
import { JobReader, type JobContext } from './job-reader.js';
import { recoverJournal } from './recover-journal.js';
import type { RunnerSettings } from './settings.js';
import { startFailure } from './start-failure.js';
import { VmStream } from './vm-stream.js';
import type { Vm, VmHost } from './vm.js';
import { Watchdog } from './watchdog.js';
import { Command, encodeJob, type JobFields } from './wire/commands.js';
import { junitJob } from './wire/junit-job.js';
import { specCalls, specJob } from './wire/spec-job.js';
import { treeJob } from './wire/tree-job.js';

/** Starting a VM, and JUnit's search for tests, are slow on a slow device however short --timeout is. */
const MIN_START_TIMEOUT_MS = 60_000;
const DISCOVERY_MS_PER_CLASS = 1000;
const SHUTDOWN_TIMEOUT_MS = 2000;

/** One VM with artrun's runner in it: sends it jobs, tells what happens, and finds out why if it ends early. */
export class RunnerWorker implements Worker {
  readonly capacity = 256;
  readonly facts: AsyncIterable<Fact[]>;
  readonly #host: VmHost;
  readonly #context: JobContext;
  readonly #stream: VmStream;
  readonly #watchdog: Watchdog;
  readonly #ended: Promise<void>;
  #knowsOtherUnits = false;
  #isVerifying = false;
  #isStopped = false;
  #isDead = false;
  #finalLog: Promise<void> | undefined;

  static async start(host: VmHost, lane: number, settings: RunnerSettings, signal: AbortSignal): Promise<RunnerWorker> {
    const early: Buffer[] = [];
    let receive = (data: Buffer): void => void early.push(data);
    const vm = await host.startVm(lane, (data) => receive(data));
    const worker = new RunnerWorker(host, lane, { device: host.name, vm, queue: new FactQueue(), settings }, signal);
    receive = (data) => worker.#receive(data);
    early.forEach(receive);
    return worker;
  }

  private constructor(host: VmHost, lane: number, context: JobContext, signal: AbortSignal) {
    this.#host = host;
    this.#context = context;
    this.#stream = new VmStream(context, lane, (dump) => this.#watchdog.receiveThreads(dump));
    this.#watchdog = new Watchdog(context.vm, this.#stream.progress, context.settings.isMeasuring);
    this.#ended = abortable(signal, this.#awaitEnd(), () => this.#stop(signal.reason));
    this.facts = this.#tell();
  }

  get #vm(): Vm {
    return this.#context.vm;
  }

  submit(job: Job): void {
    const { name, runner, framework, spec, specTree } = job.unit;
    const { hasNativeCode, mayVerifyEarly } = this.#host;
    const verifyFirst = mayVerifyEarly ? job.upcoming : undefined;
    const head: JobFields = {
      name,
      runner,
      framework,
      // Look for native output after every test, however quick.
      hasNativeCode,
      stopAtFailure: this.#context.settings.failFast,
      // Classes to verify on every core before this job starts.
      verifyFirst,
      // The number of jobs, from this one on, that the runner has to read before it starts any.
      batch: job.batch?.toString(),
    };
    const calls = spec && specCalls(job);
    this.#isVerifying ||= verifyFirst !== undefined;
    if (this.#isDead) return;
    this.#stream.add(new JobReader(job, calls, this.#context));
    const own = spec && calls ? specJob(spec, calls) : junitJob(job, this.#context.settings, this.#knowsOtherUnits);
    this.#knowsOtherUnits ||= job.unit.classesWithUnits !== undefined;
    const fields = { ...head, ...own, ...(specTree && treeJob(specTree)) };
    this.#vm.send(encodeJob(this.#host.escapedNames?.respell(fields) ?? fields));
    if (!this.#stream.current) this.#watch();
  }

  end(): void {
    if (!this.#isDead) this.#vm.send(Command.noMoreJobs);
  }

  /** For a worker whose facts nobody will read. */
  async discard(): Promise<void> {
    this.#stop();
    await this.#ended;
  }

  async *#tell(): AsyncGenerator<Fact[]> {
    try {
      for (let isOver = false; !isOver;) {
        const facts = await this.#context.queue.next();
        isOver = facts.at(-1)?.kind === 'ended';
        yield facts;
        // The reader has had its chance to stop the run, so that under --fail-fast no test starts after a failure.
        for (; this.#stream.unansweredFailures > 0; this.#stream.unansweredFailures--) {
          if (!this.#isStopped && !this.#isDead) this.#vm.send(Command.goOn);
        }
      }
    } finally {
      await this.discard();
    }
  }

  /** The running test gets no outcome, unless the run's time is up. */
  #stop(reason?: unknown): void {
    if (this.#isDead) return;
    this.#isStopped = true;
    const isTimeUp = reason instanceof Stop && reason.kind === 'deadline';
    if (isTimeUp && this.#stream.current) void this.#watchdog.expire(reason.message, true);
    else this.#vm.kill();
  }

  #receive(data: Buffer): void {
    const stream = this.#stream;
    const [steps, wasDamaged] = [stream.progress.steps, stream.isDamaged];
    stream.receive(data);
    if (stream.isDamaged && !wasDamaged) this.#vm.kill();
    if (stream.progress.steps === steps || this.#isDead) return;
    stream.progress.seenAt = performance.now();
    if (stream.state === 'done') this.#finalLog ??= this.#vm.log?.catchUp();
    this.#watch();
  }

  #watch(): void {
    const { timeoutMs } = this.#context.settings;
    const { state, current, jobs, hasStartedJob } = this.#stream;
    // A test's shutdown hook is not waited for for ever, whatever --timeout is.
    if (state === 'done') this.#watchdog.allow(SHUTDOWN_TIMEOUT_MS, () => this.#stop());
    else if (timeoutMs > 0 && (hasStartedJob || jobs.length > 0)) {
      const toStart = MIN_START_TIMEOUT_MS + (current ? 0 : jobs.length * DISCOVERY_MS_PER_CLASS);
      this.#watchdog.allow(current?.isUnderWay ? timeoutMs : Math.max(timeoutMs, toStart));
    }
  }

  /** Never throws: an error takes the place of the last fact. */
  async #awaitEnd(): Promise<void> {
    let last: Draft;
    try {
      const status = await this.#vm.exited;
      this.#isDead = true;
      this.#watchdog.switchOff();
      last = await this.#conclude(status);
    } catch (error) {
      last = endBy(error);
    }
    this.#stream.cutOff();
    // A failure outside any job has to take its lines before the rest are given away.
    const ending: Fact[] = [];
    this.#context.queue.add(async () => (ending.push(...(typeof last === 'function' ? await last() : [last])), []));
    this.#stream.releaseLog(Infinity);
    this.#context.queue.add(() => ending);
  }

  async #conclude(status: number | undefined): Promise<Draft> {
    const [stream, vm, { device }] = [this.#stream, this.#vm, this.#context];
    if (stream.state === 'done' && (status === 0 || this.#isStopped)) {
      await this.#finalLog;
      return { kind: 'ended', how: 'done' };
    }
    const [steps, diedAt] = [stream.progress.steps, stream.progress.now()];
    const isRead =
      status !== undefined &&
      (await recoverJournal(
        vm,
        (journal) => stream.recover(journal),
        () => stream.printed,
      ));
    if (!isRead) throw new DeviceLostError(device);
    // A test that finished just as its time ran out leaves an innocent one running. But the journal of a VM that no
    // longer answered only shows which test froze it.
    const { expiry } = this.#watchdog;
    const timedOut = expiry?.steps === stream.progress.steps || !expiry?.blame.threads ? expiry : undefined;
    if (!timedOut && (this.#isStopped || expiry)) return { kind: 'ended', how: 'stopped' };
    if (stream.state === 'starting') {
      await vm.log?.catchUp();
      const { stdout = '', stderr = '' } = stream.printedOutside.texts();
      throw startFailure(device, status, stdout + stderr, vm.log?.waiting ?? []);
    }
    // Nothing is to blame if verifying ends the VM: each class's own job will tell.
    if (this.#isVerifying && !stream.hasStartedJob) return { kind: 'ended', how: 'stopped' };
    const suspectsPlan = stream.isBetweenPlannedClasses;
    if (stream.isRetiring) return { kind: 'ended', how: 'died', suspectsPlan: suspectsPlan && !stream.current };
    const blame = timedOut ? await withHang(timedOut.blame) : await blameFor(vm, stream, status);
    if (stream.current && !suspectsPlan) {
      stream.current.blame(blame, timedOut?.time ?? (stream.progress.steps === steps ? diedAt : stream.progress.time));
      return { kind: 'ended', how: 'died' };
    }
    const attempt = { ...blame, durationMs: 0, device, ...stream.printedOutside.texts() };
    return withEvidence(vm, attempt, [stream.progress.time, Infinity], (outside) => ({
      kind: 'ended',
      how: 'died',
      outside,
      suspectsPlan,
    }));
  }
}
