import type { TestId } from '../../core/test-id.js';
import { isFailing } from '../../events/totals.js';
import { sharesPlan } from '../../plan/plan.js';
import { Printed } from './capped-output.js';
import { asides } from './fact-queue.js';
import type { JobContext, JobReader } from './job-reader.js';
import { LiveLines } from './live-output.js';
import { Progress, type Blame } from './watchdog.js';
import { ChunkReader, WireError } from './wire/chunks.js';
import { Frame, FrameReader, type Body } from './wire/frames.js';

/** Follows all that one VM sends, and hands each job its own frames. */
export class VmStream {
  readonly progress = new Progress();
  readonly printedOutside = new Printed();
  /** The jobs that have not finished: the one whose turn it is, and then the oldest. */
  readonly jobs: JobReader[] = [];
  state: 'starting' | 'ready' | 'done' = 'starting';
  current: JobReader | undefined;
  hasStartedJob = false;
  /** The failures that have left the queue. Under `stopAtFailure` the runner waits for an answer to each. */
  unansweredFailures = 0;
  /** Why the runner gave up, or why its stream cannot be read any further. */
  breakdown: Blame | undefined;
  isDamaged = false;
  /** The runner ends itself after a test that left the heap full. */
  isRetiring = false;
  exitCaller: string | undefined;
  readonly #context: JobContext;
  readonly #lane: number;
  readonly #onThreads: (dump: string) => void;
  readonly #chunks: ChunkReader;
  readonly #consoleText = new TextDecoder();
  readonly #live: LiveLines | undefined;
  /** By the runner's numbers. */
  readonly #submitted: JobReader[] = [];
  #plannedJobs = 0;
  #clockOffset = Infinity;
  #announced: TestId | undefined;

  constructor(context: JobContext, lane: number, onThreads: (dump: string) => void) {
    this.#context = context;
    this.#lane = lane;
    this.#onThreads = onThreads;
    const { queue, device, settings } = context;
    if (settings.showsOutput) {
      this.#live = new LiveLines((output) =>
        queue.add({ kind: 'aside', event: { type: 'live-output', device, ...output } }),
      );
    }
    const frames = new FrameReader({
      frame: (type, time, body) => this.#onFrame(type, time, body),
      nextTests: (times) => this.#onNextTests(times),
    });
    this.#chunks = new ChunkReader((data) => frames.push(data));
  }

  get printed(): Printed {
    return this.current?.currentOutput ?? this.printedOutside;
  }

  /** Whether JUnit is still looking for the tests of a plan of several classes, or is between two of them. */
  get isBetweenPlannedClasses(): boolean {
    const isWaiting = ({ job, hasBegun }: JobReader): boolean => !hasBegun && sharesPlan(job.unit);
    return this.#plannedJobs > 1 && (this.current?.isAtRest ?? true) && this.jobs.some(isWaiting);
  }

  add(reader: JobReader): void {
    this.jobs.push(reader);
    this.#submitted.push(reader);
    if (sharesPlan(reader.job.unit)) this.#plannedJobs++;
  }

  receive(data: Buffer): void {
    this.#read(() => this.#chunks.push(data));
    const running = this.current?.running;
    if (running && running !== this.#announced) {
      const test = { className: running.className, name: running.name };
      const { queue, device } = this.#context;
      queue.add({ kind: 'aside', event: { type: 'test-running', test, device, lane: this.#lane } });
    }
    this.#announced = running;
  }

  /** Reads what a dead VM had not yet sent. */
  recover(journal: Buffer): void {
    this.#read(() => this.#chunks.recover(journal));
  }

  /** Ends the running job, if there is one, since the VM has. */
  cutOff(): void {
    this.#live?.flush();
    if (this.current) this.#finishJob(this.current, 'cut-off', this.#context.settings.now());
  }

  /** The log's lines up to that time of the frames, once the failures before them have taken their own. */
  releaseLog(time: number): void {
    const { queue, vm } = this.#context;
    queue.add(() => asides(vm.log?.release(time) ?? []));
  }

  #read(read: () => void): void {
    if (this.isDamaged) return;
    try {
      read();
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.isDamaged = true;
      this.breakdown = { verdict: 'failed', reason: error.message };
    }
  }

  #onNextTests(times: number[]): void {
    this.#live?.flush();
    this.progress.steps += times.length;
    this.progress.time = times.at(-1) ?? 0;
    if (this.current === undefined) throw new WireError('a test started outside a job');
    this.current.nextTests(times);
  }

  #onFrame(type: number, time: number, body: Body | undefined): void {
    if (body && (type === Frame.clock || (type >= Frame.stdout && type <= Frame.exiting)))
      return this.#onAside(type, body);
    this.#live?.flush();
    this.progress.steps++;
    this.progress.time = time;
    if (type === Frame.ready) this.state = 'ready';
    else if (body && type === Frame.turn) this.#turnTo(body.number());
    else if (type === Frame.retiring) this.isRetiring = true;
    else if (type === Frame.jobStarted) this.#startJob(time);
    else if (body && type === Frame.aborted) this.breakdown = body.outcome();
    else if (type === Frame.done && this.jobs.length === 0) this.state = 'done';
    else if (this.current) this.#onJobFrame(this.current, type, time, body);
    else throw new WireError(`a frame of type ${type} outside a job`);
  }

  #onJobFrame(job: JobReader, type: number, time: number, body: Body | undefined): void {
    const outcomeIn = (frame: Body): Blame => {
      const outcome = frame.outcome();
      if (isFailing(outcome.verdict) && this.#context.settings.failFast) {
        this.#context.queue.add(() => (this.unansweredFailures++, []));
      }
      return outcome;
    };
    if (type === Frame.passed) job.finish(0, { verdict: 'passed' }, time);
    else if (type === Frame.jobFinished) {
      job.end(time);
      this.#finishJob(job, job.leavesCases ? 'partly' : 'wholly', this.#runTime());
      this.releaseLog(time);
    } else if (body === undefined) throw new WireError(`a frame of type ${type} inside a job`);
    else if (type === Frame.started) job.start(body.node(), time);
    else if (type === Frame.finished) job.finish(body.number(), outcomeIn(body), time, this.isRetiring);
    else if (type === Frame.passedOver) job.passOver(body.node(), outcomeIn(body), time);
    else if (type === Frame.classProblem) job.classProblem(body.node(), outcomeIn(body), time);
    else if (type === Frame.windowEnded) job.leavesCases = true;
    else if (type === Frame.blocked) {
      const reason = `JUnit cannot be made to run only what follows ${body.text()}`;
      this.breakdown = { verdict: 'not-run', isBehindFailure: true, reason };
    } else throw new WireError(`a frame of type ${type}`);
  }

  #onAside(type: number, body: Body): void {
    const { vm, queue, settings } = this.#context;
    if (type === Frame.stdout || type === Frame.stderr) {
      this.printed.stream(type === Frame.stdout ? 0 : 1).add(body.bytes);
      this.#live?.add(type === Frame.stdout ? 'stdout' : 'stderr', body.bytes, this.current?.running);
    } else if (type === Frame.outputCut) {
      const [stream, bytes] = [body.number() === 0 ? 0 : 1, Number(body.text())] as const;
      this.printed.stream(stream).addCut(bytes);
      const mark = Buffer.from(`[... ${bytes} bytes cut ...]\n`);
      this.#live?.add(stream === 0 ? 'stdout' : 'stderr', mark, this.current?.running);
    } else if (type === Frame.threads) this.#onThreads(body.text());
    else if (type === Frame.exiting) this.exitCaller = body.text();
    else if (type === Frame.clock) {
      if (vm.log) vm.log.epoch = Number(body.text());
    } else if (settings.consoleArguments.length > 0) {
      const text = this.#consoleText.decode(body.bytes, { stream: true });
      queue.add({ kind: 'aside', event: { type: 'console-output', text } });
    }
  }

  #turnTo(number: number): void {
    const reader = this.#submitted[number];
    const position = reader ? this.jobs.indexOf(reader) : -1;
    if (reader === undefined || position < 0) throw new WireError('a turn to a job that is not waiting');
    this.current = reader.hasBegun ? reader : undefined;
    if (position === 0 && !reader.hasBegun) return;
    this.jobs.unshift(...this.jobs.splice(position, 1));
    this.#context.queue.add({ kind: 'turn', job: reader.job, at: this.#runTime() });
  }

  #startJob(time: number): void {
    const job = this.jobs[0];
    if (job === undefined || job.hasBegun) throw new WireError('a job started out of turn');
    this.current = job;
    this.hasStartedJob = true;
    job.begin(time);
    this.#context.queue.add({ kind: 'job-started', at: this.#runTime() });
  }

  #finishJob(job: JobReader, how: 'wholly' | 'partly' | 'cut-off', at: number): void {
    this.current = undefined;
    this.jobs.shift();
    this.#context.queue.add({ kind: 'job-finished', how, at, ...job.printed.texts() });
  }

  /** Frames come in batches, so a fact's time is its frame's, on the run's clock. */
  #runTime(): number {
    const time = this.progress.time / 1000;
    this.#clockOffset = Math.min(this.#clockOffset, this.#context.settings.now() - time);
    return Math.round((this.#clockOffset + time) * 1000) / 1000;
  }
}
