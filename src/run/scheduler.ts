import { DeviceError } from '../core/errors.js';
import { deferred } from '../core/time.js';
import { count } from '../core/words.js';
import type { Unit } from '../plan/plan.js';
import type { Attempt } from '../events/events.js';
import { notRun, UnitRun, type LedgerContext } from './ledger/unit-run.js';
import type { ScheduleOptions } from './options.js';
import type { Outbox } from './outbox.js';
import { Supervisor, type VmEnding } from './vm/supervisor.js';
import type { Target, Vm } from '../execute/runner/vm.js';
import type { Job } from '../execute/runner/wire/job.js';
import { WorkQueue } from './work-queue.js';

/** A single lane sends jobs ahead, so that its VM never waits for the host. */
const JOBS_AHEAD = 256;
/** A class that takes its device down each time must not take them all. */
const MAX_DEVICES_LOST_TO_UNIT = 3;
const PASSING_OUTPUT_BYTES = 32 * 1024 * 1024;

export interface SchedulerContext {
  options: ScheduleOptions & { replay: boolean };
  outbox: Outbox;
  /** The names of the targets that will work. */
  targetNames: string[];
  /** The expected duration of a unit, in any unit of time. */
  cost(unit: Unit): number;
  now(): number;
  /** JUnit configuration for every job. */
  configuration: [string, string][];
  onVmStarted?(vm: Vm): void;
}

export interface Stop {
  reason: string;
  /** The exit status, if the verdicts do not decide it. */
  status?: number;
}

/** Spreads units over the lanes of its targets until each of their tests has a verdict. */
export class Scheduler {
  stopped: Stop | undefined;
  readonly #context: SchedulerContext;
  readonly #queues = new Map<string, WorkQueue<UnitRun>>();
  readonly #supervisors = new Set<Supervisor>();
  readonly #outputBudget = { bytesLeft: PASSING_OUTPUT_BYTES };
  readonly #unitClasses: string[];
  readonly #isOneLane: boolean;
  /** By target, until its first VM takes them. */
  readonly #toVerifyEarly = new Map<string, string[]>();
  readonly #stop = deferred();
  #deaths = 0;
  #vmErrors = 0;

  constructor(units: Unit[], context: SchedulerContext) {
    this.#context = context;
    const { options, targetNames } = context;
    this.#unitClasses = units.flatMap((unit) =>
      unit.framework === 'junit4' ? unit.classes.map(({ className }) => className) : [],
    );
    this.#isOneLane = options.jobs === 1 && (options.eachDevice || targetNames.length === 1);
    const shared = options.eachDevice ? undefined : this.#queueOf(units);
    for (const name of targetNames) this.#queues.set(name, shared ?? this.#queueOf(units, name));
    // Only a VM that is to run every class gains from verifying them all.
    if (this.#isOneLane && options.isolate === 'none' && !options.failFast) {
      const inert = units.filter(({ spec }) => spec?.initialisesNothing && spec.disabledReason === undefined);
      const classNames = inert.length > 1 ? inert.map(({ name }) => name) : [];
      for (const name of targetNames) this.#toVerifyEarly.set(name, classNames);
    }
  }

  /** Settles when the run is stopped early. */
  get whenStopped(): Promise<void> {
    return this.#stop.promise;
  }

  hasWorkFor(targetName: string): boolean {
    return !this.stopped && this.#queues.get(targetName)?.isFinished === false;
  }

  /** Works until the target's queue is finished or the run is stopped. Returns false if the device was lost. */
  async work(target: Target): Promise<boolean> {
    const queue = this.#queues.get(target.name);
    let isLost = false;
    const lanes = Array.from({ length: this.#context.options.jobs }, async (_, lane) => {
      for (let task; queue && (task = await queue.take(() => isLost));) {
        if ((await this.#runVm(target, lane, queue, task)) !== 'lost') continue;
        isLost = true;
        queue.wake();
      }
    });
    const failure = (await Promise.allSettled(lanes)).find((lane) => lane.status === 'rejected');
    if (failure) throw failure.reason;
    return !isLost;
  }

  /** `timesOut` gives the running tests the verdict `timed-out`; otherwise they count as not run. */
  stop(stop: Stop, timesOut = false): void {
    if (this.stopped) return;
    this.stopped = stop;
    for (const queue of this.#queues.values()) queue.close();
    for (const supervisor of this.#supervisors) supervisor.stop(timesOut ? stop.reason : undefined);
    this.#stop.resolve();
  }

  /** Gives the verdict `not-run` to all that is left. Returns whether anything was. */
  abandonRest(reason: string): boolean {
    let isAnyLeft = false;
    for (const [name, queue] of this.#queues) {
      const device = this.#context.options.eachDevice ? { device: name } : {};
      for (const task of queue.drain()) {
        isAnyLeft = true;
        task.settleAll(() => ({ ...notRun(reason), ...device }));
      }
    }
    return isAnyLeft;
  }

  #queueOf(units: Unit[], device?: string): WorkQueue<UnitRun> {
    const { options, outbox } = this.#context;
    const ledger: LedgerContext = {
      outbox,
      retries: options.retries,
      replay: options.replay,
      isolatesTests: options.isolate === 'test',
      onFailure: () => options.failFast && this.stop({ reason: 'stopped at the first failure (--fail-fast)' }),
    };
    const tasks: UnitRun[] = [];
    for (let repetition = 1; repetition <= options.repeat; repetition++) {
      for (const unit of units) {
        const task = new UnitRun(unit, ledger, options.repeat > 1 ? repetition : undefined);
        const reason = unit.skipReason ?? unit.spec?.disabledReason;
        if (reason === undefined) tasks.push(task);
        else
          task.settleAll(() => ({
            verdict: 'skipped',
            durationMs: 0,
            ...(reason && { reason }),
            ...(device && { device }),
          }));
      }
    }
    return new WorkQueue(tasks, this.#isOneLane ? undefined : ({ unit }) => this.#context.cost(unit));
  }

  async #runVm(target: Target, lane: number, queue: WorkQueue<UnitRun>, first: UnitRun): Promise<VmEnding['kind']> {
    const { options, outbox } = this.#context;
    // No VM runs a unit twice: a retry or a repetition must not meet the static state of the first time.
    const unitsHere = new Set([first.unit]);
    const handedBack: UnitRun[] = [];
    const verifyFirst = (target.mayVerifyEarly && this.#toVerifyEarly.get(target.name)) || [];
    this.#toVerifyEarly.delete(target.name);
    const supervisor = new Supervisor({
      target,
      lane,
      outbox,
      outputBudget: this.#outputBudget,
      timeoutMs: options.timeout * 1000,
      window: this.#isOneLane && !options.failFast ? JOBS_AHEAD : 1,
      verifyFirst,
      showsConsole: options.consoleArg.length > 0,
      now: () => this.#context.now(),
      onStarted: (vm) => this.#context.onVmStarted?.(vm),
      completeJob: (job, task) => this.#completeJob(job, task.unit, target),
      takeMore: () => {
        const task = options.isolate === 'none' ? queue.poll(({ unit }) => !unitsHere.has(unit)) : undefined;
        if (task) unitsHere.add(task.unit);
        return task;
      },
      handBack: (task, wasCutOff) => {
        if (wasCutOff) handedBack.push(task);
        else queue.handBack(task, task.isFinished);
      },
    });
    this.#supervisors.add(supervisor);
    let ending: VmEnding = { kind: 'lost' };
    try {
      ending = await supervisor.run(first);
    } catch (error) {
      if (!(error instanceof DeviceError)) {
        this.stop({ reason: 'the VM did not start' });
        throw error;
      }
      outbox.send({ type: 'notice', message: error.message });
    } finally {
      this.#supervisors.delete(supervisor);
      const running = handedBack.at(-1);
      if (ending.kind === 'lost' && running && running.lostTargets.add(target).size >= MAX_DEVICES_LOST_TO_UNIT) {
        running.settleAll(() => notRun(`a device was lost ${MAX_DEVICES_LOST_TO_UNIT} times while its class ran`));
      }
      for (const task of handedBack) queue.handBack(task, task.isFinished);
    }
    if (ending.kind === 'died') this.#countDeath(ending.outside, queue);
    // The failures' log lines are taken before the lane's next VM takes over the watch.
    await outbox.drained();
    return ending.kind;
  }

  #countDeath(outside: Attempt | undefined, queue: WorkQueue<UnitRun>): void {
    const { options, outbox } = this.#context;
    if (outside) {
      const name = ++this.#vmErrors === 1 ? 'vmError' : `vmError[${this.#vmErrors}]`;
      outbox.send({ type: 'test-finished', result: { className: 'artrun', name, scope: 'run', ...outside } });
    }
    if (queue.isFinished) return;
    if (outside && options.failFast) this.stop({ reason: 'stopped at the first failure (--fail-fast)' });
    if (++this.#deaths > options.maxRestarts) {
      this.stop({
        reason: `the VM ended again, and the limit of ${count(options.maxRestarts, 'restart')} is reached (--max-restarts)`,
      });
    }
  }

  #completeJob(job: Job, unit: Unit, target: Target): Job {
    const { options, configuration } = this.#context;
    job.hasNativeCode = target.hasNativeCode;
    job.stopAtFailure = options.failFast;
    if (unit.runner === 'spec') return job;
    job.configuration = [...(job.configuration ?? []), ...configuration.flat()];
    if (unit.runner === 'console')
      job.consoleArguments = ['--disable-banner', '--disable-ansi-colors', ...options.consoleArg];
    if (unit.opaque && unit.framework === 'junit4') {
      const own = new Set([unit.name, ...unit.classes.map(({ className }) => className)]);
      job.foreignClasses = this.#unitClasses.filter((className) => !own.has(className));
    }
    return job;
  }
}
