import { DeviceLostError } from '../../adb/device.js';
import type { DeviceTraits } from '../../core/device-traits.js';
import { DeviceError, messageOf } from '../../core/errors.js';
import { Stop } from '../../core/stop.js';
import { abortable, unlessAborted } from '../../core/time.js';
import { count } from '../../core/words.js';
import type { Attempt } from '../../events/events.js';
import { withModules } from '../../events/modules.js';
import type { Emitted, Sink } from '../../events/sink.js';
import { isFailing } from '../../events/totals.js';
import type { Ended, Executor } from '../../execute/executor.js';
import { filteredOn } from '../../plan/android/filters.js';
import { describeCause } from '../../plan/android/instrumented.js';
import { needOf, type Unit, weightOf } from '../../plan/plan.js';
import { notRun } from '../ledger/attempts.js';
import { Ledger, type LedgerRules } from '../ledger/ledger.js';
import type { ScheduleOptions } from '../options.js';
import { Backlog } from './backlog.js';
import { PlanSharing } from './plan-sharing.js';
import { WorkerSession } from './worker-session.js';

/** A class that takes its device down each time must not take them all, for ever. */
const MAX_DEVICES_LOST_TO_UNIT = 3;

export interface Assignment {
  /** In the order in which to start them. */
  units: Unit[];
  executors: Executor[];
  options: Pick<ScheduleOptions, 'jobs' | 'repeat' | 'eachDevice' | 'failFast' | 'maxRestarts' | 'instrument'>;
  /** They are its module's. */
  rulesOf(unit: Unit): LedgerRules & Pick<ScheduleOptions, 'isolate'>;
  /** How long a unit is likely to take, in any measure. */
  costOf?: (unit: Unit) => number;
  sink: Pick<Sink, 'write'>;
  signal: AbortSignal;
  /** Aborts the signal with this reason. */
  stop(reason: unknown): void;
  /** Milliseconds since the run started. */
  now(): number;
}

/** An executor's time in the run, from its opening to its loss or its close. */
interface Connection {
  executor: Executor;
  backlog: Backlog<Ledger>;
  traits?: DeviceTraits;
  /** Why it ends early. */
  loss?: DeviceError;
}

/** Hands work to executors until every test has a verdict. It alone knows lanes, restarts, and devices that leave. */
export class Dispatcher {
  readonly #assignment: Assignment;
  readonly #backlogs = new Map<Executor, Backlog<Ledger>>();
  readonly #connections = new Set<Connection>();
  readonly #lossesByLedger = new Map<Ledger, Set<Connection>>();
  /** Until a device's first worker takes them. */
  readonly #upcoming = new Map<Executor, string[]>();
  /** Aborts when nobody is left to keep the run going while a lost device is waited for. */
  readonly #allIdle = new AbortController();
  readonly #lastLosses = new Map<Backlog<Ledger>, DeviceError>();
  /** An Instrumentation is told all its classes as it starts, so those are dealt out beforehand, a share to a device. */
  readonly #shares = new Map<Unit, number>();
  readonly #plans: PlanSharing;
  #deaths = 0;
  #deathsOutside = 0;
  #stops = 0;

  constructor(assignment: Assignment) {
    this.#assignment = assignment;
    this.#plans = new PlanSharing(assignment.costOf ?? weightOf);
  }

  /** Never throws. What cuts it short aborts the signal, and the tests that are left are not run. */
  async run(): Promise<void> {
    const { executors, units, options, signal } = this.#assignment;
    const shared = options.eachDevice ? undefined : this.#backlogFor(executors);
    for (const executor of executors) this.#backlogs.set(executor, shared ?? this.#backlogFor([executor]));
    for (const unit of units.filter(needOf)) this.#shares.set(unit, shared ? this.#shares.size % executors.length : 0);
    // Only a process that is to run every class gains from getting them all ready.
    const [first] = units;
    if (first && this.#sendsAhead && this.#assignment.rulesOf(first).isolate === 'none') {
      const inert = units.filter(
        ({ spec, conditional, module }) =>
          module === first.module && spec?.initialisesNothing && spec.disabledReason === undefined && !conditional,
      );
      for (const executor of inert.length > 1 ? executors : [])
        this.#upcoming.set(
          executor,
          inert.map(({ name }) => name),
        );
    }
    const serving = Promise.all(executors.map((executor) => this.#stopIfFailing(this.#serve(executor))));
    await abortable(signal, serving, () => this.#backlogs.forEach((backlog) => backlog.wake()));
    for (const attempt of this.#plans.unexplained) this.#reportOutside(attempt);
    const stopped: unknown = signal.reason;
    for (const [{ serial }, backlog] of this.#backlogs) {
      const cause =
        stopped ?? this.#lastLosses.get(backlog) ?? new DeviceError('no device can run the remaining tests');
      const attempt = { ...notRun(messageOf(cause)), ...(options.eachDevice && { device: serial }) };
      for (const ledger of backlog.drain()) {
        this.#assignment.stop(cause);
        this.#write(ledger.abandon(attempt), ledger.unit);
      }
    }
  }

  /** A single lane sends jobs ahead, so that its worker never waits for the host. */
  get #sendsAhead(): boolean {
    return hasOneLane(this.#assignment) && !this.#assignment.options.failFast;
  }

  #backlogFor(executors: Executor[]): Backlog<Ledger> {
    const { units, options } = this.#assignment;
    const device = options.eachDevice ? { device: executors[0]?.serial } : {};
    const ledgers: Ledger[] = [];
    for (let repetition = 1; repetition <= options.repeat; repetition++) {
      for (const unit of units) {
        const ledger = new Ledger(unit, this.#assignment.rulesOf(unit), options.repeat > 1 ? repetition : undefined);
        const attempt = this.#verdictWithoutRunning(unit, executors);
        if (attempt) this.#write(ledger.abandon({ ...attempt, ...device }), unit);
        else if (!ledger.isFinished) ledgers.push(ledger);
      }
    }
    return new Backlog(ledgers);
  }

  #verdictWithoutRunning(unit: Unit, executors: Executor[]): Attempt | undefined {
    const skipped = (reason: string): Attempt => ({ verdict: 'skipped', durationMs: 0, ...(reason && { reason }) });
    if (unit.instrumentation && !executors.some((each) => canRun(each, unit))) {
      const isAccepted = this.#assignment.options.instrument === false;
      return (isAccepted ? skipped : notRun)(describeCause(unit.instrumentation.cause));
    }
    if (unit.spec?.disabledReason !== undefined) return skipped(unit.spec.disabledReason);
    return unit.engines?.lack ? notRun(unit.engines.lack) : undefined;
  }

  #stopIfFailing(work: Promise<void>): Promise<void> {
    return work.catch((error: unknown) => this.#assignment.stop(error));
  }

  /** Puts a device to work, and takes it back after a loss for as long as another keeps the run going. */
  async #serve(executor: Executor): Promise<void> {
    const { signal } = this.#assignment;
    const backlog = this.#backlogs.get(executor) as Backlog<Ledger>;
    const patience = AbortSignal.any([signal, this.#allIdle.signal]);
    for (let isThere = true; isThere;) {
      const connection: Connection = { executor, backlog };
      this.#connections.add(connection);
      try {
        await this.#work(connection);
      } catch (error) {
        if (!(error instanceof DeviceError)) throw error;
        endConnection(connection, error);
      } finally {
        this.#connections.delete(connection);
        if (this.#connections.size === 0) this.#allIdle.abort();
      }
      if (connection.loss === undefined) return;
      this.#lastLosses.set(backlog, connection.loss);
      this.#write([
        { type: 'device-left', at: this.#assignment.now(), serial: executor.serial, reason: connection.loss.message },
      ]);
      const isWanted = (): boolean => !patience.aborted && !backlog.isFinished;
      isThere =
        connection.loss instanceof DeviceLostError &&
        isWanted() &&
        (await executor.awaitReturn(patience)) &&
        isWanted();
    }
  }

  async #work(connection: Connection): Promise<void> {
    const { executor, backlog } = connection;
    const { units, options, signal } = this.#assignment;
    try {
      const device = await unlessAborted(signal, executor.open(signal));
      if (device) this.#write([{ type: 'device-joined', at: this.#assignment.now(), device }]);
      if (executor.traits && units.some((unit) => unit.conditional))
        connection.traits = await unlessAborted(signal, executor.traits());
      const hasLeft = (): boolean => signal.aborted || connection.loss !== undefined;
      const workLane = async (lane: number): Promise<void> => {
        // A device runs one Instrumentation of an app at a time.
        const accepts = ({ unit }: Ledger): boolean =>
          canRun(executor, unit) && (lane === 0 || (!needOf(unit) && lane < lanesOf(executor, options, unit)));
        for (let first; (first = await backlog.take(accepts, hasLeft));) {
          if (this.#admit(first, connection)) await this.#runWorker(connection, lane, first);
        }
      };
      await Promise.all(
        Array.from({ length: lanesOf(executor, options) }, (_, lane) => this.#stopIfFailing(workLane(lane))),
      );
    } finally {
      await executor.close();
    }
  }

  /** False if the device's filters leave nothing of the ledger, which is then handed back. */
  #admit(ledger: Ledger, { executor, backlog, traits }: Connection): boolean {
    const { conditional } = ledger.unit;
    if (traits && conditional) this.#write(ledger.skip(filteredOn(traits, conditional), executor.serial), ledger.unit);
    if (ledger.isFinished) backlog.handBack(ledger, true);
    return !ledger.isFinished;
  }

  async #runWorker(connection: Connection, lane: number, first: Ledger): Promise<void> {
    const { executor, backlog } = connection;
    const { signal, units } = this.#assignment;
    const { module } = first.unit;
    const { isolate } = this.#assignment.rulesOf(first.unit);
    const upcoming = module === units[0]?.module ? this.#upcoming.get(executor) : undefined;
    this.#upcoming.delete(executor);
    const need = needOf(first.unit);
    let session: WorkerSession | undefined;
    let ended: Ended | undefined;
    try {
      session = new WorkerSession(await executor.start(lane, signal, need, module), {
        device: executor.serial,
        lane,
        backlog,
        upcoming,
        window: this.#sendsAhead || need ? Infinity : 1,
        accepts: (unit) =>
          isolate === 'none' &&
          unit.module === module &&
          !signal.aborted &&
          !connection.loss &&
          this.#shares.get(unit) === this.#shares.get(first.unit),
        admit: (ledger) => this.#admit(ledger, connection),
        takeCompanions: (ledger, accepts) =>
          this.#plans.takeCompanions(ledger, backlog, this.#lanesWith(connection, ledger.unit), accepts),
        isReplaceable: () => this.#peersOf(connection) > 0,
        write: (events) => this.#write(events, first.unit),
        now: () => this.#assignment.now(),
      });
      const end = await session.work(first);
      ended = end.ended;
      if ('cause' in ended) endConnection(connection, ended.cause);
      if (ended.how === 'device-lost' && end.cutOff) this.#chargeLoss(end.cutOff, connection);
      if (ended.how === 'died' && ended.suspectsPlan) {
        this.#plans.suspect(
          session.plan.filter(({ isFinished }) => !isFinished),
          ended.outside,
        );
        ended = undefined;
      } else if (ended.how === 'died' && end.cutOff && session.plan.length === 1) this.#plans.convict(end.cutOff);
    } catch (error) {
      if (error instanceof DeviceError) endConnection(connection, error);
      else this.#assignment.stop(error);
    } finally {
      for (const ledger of (session?.unfinished ?? [first]).reverse()) backlog.handBack(ledger, ledger.isFinished);
    }
    if (connection.loss) backlog.wake();
    if (ended) this.#countEnd(ended, backlog);
  }

  #lanesWith(connection: Connection, unit: Unit): number {
    return (this.#peersOf(connection) + 1) * lanesOf(connection.executor, this.#assignment.options, unit);
  }

  /** How many other devices share its work. */
  #peersOf(own: Connection): number {
    return [...this.#connections].filter((other) => other !== own && other.backlog === own.backlog && !other.loss)
      .length;
  }

  #chargeLoss(ledger: Ledger, connection: Connection): void {
    const losses = (this.#lossesByLedger.get(ledger) ?? new Set()).add(connection);
    this.#lossesByLedger.set(ledger, losses);
    if (losses.size < MAX_DEVICES_LOST_TO_UNIT) return;
    const device = this.#assignment.options.eachDevice && { device: connection.executor.serial };
    this.#write(
      ledger.abandon({ ...notRun(`a device was lost ${losses.size} times while its class ran`), ...device }),
      ledger.unit,
    );
  }

  #countEnd(ended: Ended, backlog: Backlog<Ledger>): void {
    const { options, executors, units } = this.#assignment;
    const modules = ended.how === 'stopped' ? new Set(units.map(({ module }) => module)).size : 1;
    if (ended.how === 'died' && ended.outside) this.#reportOutside(ended.outside);
    if (backlog.isFinished) return;
    // A worker may stop to start over, once on each device when getting classes ready fails, and once in each lane
    // of each module for another launcher.
    const isOver =
      (ended.how === 'died' && ++this.#deaths > options.maxRestarts) ||
      (ended.how === 'stopped' &&
        ++this.#stops >
          options.maxRestarts + executors.reduce((sum, each) => sum + 1 + lanesOf(each, options) * modules, 0));
    if (!isOver) return;
    const limit = count(options.maxRestarts, 'restart');
    this.#assignment.stop(
      new Stop('restarts', `the VM ended again, and the limit of ${limit} is reached (--max-restarts)`),
    );
  }

  #reportOutside(attempt: Attempt): void {
    const name = ++this.#deathsOutside === 1 ? 'vmError' : `vmError[${this.#deathsOutside}]`;
    this.#write([{ type: 'test-finished', result: { className: 'artrun', name, scope: 'run', ...attempt } }]);
  }

  #write(events: Emitted[], { module }: Pick<Unit, 'module'> = {}): void {
    const { sink, options } = this.#assignment;
    sink.write(module === undefined ? events : events.map((event) => withModules(event, () => module)));
    if (options.failFast && events.some((event) => event.type === 'test-finished' && isFailing(event.result.verdict))) {
      this.#assignment.stop(new Stop('fail-fast', 'stopped at the first failure (--fail-fast)'));
    }
  }
}

/** Whether each backlog is worked off by one worker at a time, so that the order of its units cannot save time. */
export function hasOneLane({ options, executors }: Pick<Assignment, 'options' | 'executors'>): boolean {
  return executors.every((each) => lanesOf(each, options) === 1) && (options.eachDevice || executors.length === 1);
}

/** Without a unit, the most that any module has. */
function lanesOf({ lanes }: Executor, { jobs }: Assignment['options'], unit?: Unit): number {
  if (lanes === undefined) return jobs === 'auto' ? 1 : jobs;
  return unit ? (lanes.get(unit.module) ?? 1) : Math.max(...lanes.values());
}

/** A device that one lane found unfit is not waited for, whatever another lane saw. */
function endConnection(connection: Connection, cause: DeviceError): void {
  if (connection.loss === undefined || !(cause instanceof DeviceLostError)) connection.loss = cause;
}

function canRun({ offers }: Executor, unit: Unit): boolean {
  const need = needOf(unit);
  return need === undefined || offers.has(need);
}
