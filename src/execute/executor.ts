// What the dispatcher knows of a way to run tests. An executor tells what happened; the ledger decides what it means.
import type { DeviceTraits } from '../core/device-traits.js';
import type { DeviceError } from '../core/errors.js';
import type { TestId } from '../core/test-id.js';
import type { Attempt, DeviceSummary, RunEvent } from '../events/events.js';
import type { Need, Unit } from '../plan/plan.js';

/** One way to run tests in one serial: ART on a device, or the host's JVM. */
export interface Executor {
  /** The `device` of events. */
  readonly serial: string;
  readonly offers: ReadonlySet<Need>;
  /** How many workers may run each module at once, where that is not the run's `jobs`. */
  readonly lanes?: ReadonlyMap<string | undefined, number>;
  /** Gets ready, and describes its device if it has one. Throws a `DeviceError` if it cannot work. */
  open(signal: AbortSignal): Promise<DeviceSummary | undefined>;
  /** Asked after `open`, and only if a test has conditions. The JVM has none. */
  traits?(): Promise<DeviceTraits>;
  /**
   * Throws a `DeviceError` if the device is gone. The worker ends its process when the signal aborts. All its units
   * have that `need` and `module`, and only lane 0 is asked to meet one.
   */
  start(lane: number, signal: AbortSignal, need?: Need, module?: string): Promise<Worker>;
  /** Follows every `open`, even one that failed or was not waited for. */
  close(): Promise<void>;
  /** After a loss: true once the device can be opened again, and false if the signal aborts first. */
  awaitReturn(signal: AbortSignal): Promise<boolean>;
}

export interface DeviceExecutor extends Executor {
  readonly device: DeviceSummary;
  traits(): Promise<DeviceTraits>;
}

/** One process. It owns time-outs, logs and crash reports. */
export interface Worker {
  /** How many jobs it may hold at once. It runs them in order, unless it tells of a `turn`. */
  readonly capacity: number;
  submit(job: Job): void;
  /** No more jobs will come. */
  end(): void;
  /** One array for each chunk read; the last fact is `ended`. Leaving the loop early ends the process. */
  readonly facts: AsyncIterable<readonly Fact[]>;
}

/** The engine's unique id for a test or a scope, or its position. Only the worker reads meaning into it. */
export type TestKey = string;

/** A name takes in its cases, and an empty name its whole class. */
export type Want = { only: readonly TestId[] } | { allBut: readonly TestId[] };

export interface Job {
  unit: Unit;
  want: Want;
  /** These have had their outcome, so they are not wanted. */
  skip: readonly TestKey[];
  /** These are to be retried, although they are in `skip`. */
  again: readonly TestKey[];
  /** These ended a process, so they must not even be replayed. */
  never: readonly TestKey[];
  /** Whether the tests before a wanted one run too, unreported. */
  replays: boolean;
  /** Classes that this process will be given later, which it may get ready first. */
  upcoming?: readonly string[];
  /** So many jobs, from this one on, come at once whatever the worker's capacity, since they hold one test plan. */
  batch?: number;
}

export interface Found extends TestId {
  readonly key: TestKey;
  readonly displayName?: string;
  /** The name in the job's `only` that picked it, if that is not its own. */
  readonly pickedBy?: TestId;
}

interface Ending {
  readonly attempt: Attempt;
  /** It ran though the job did not want it. */
  readonly replayed: boolean;
  /** The process ended in it. */
  readonly isFatal: boolean;
  /** The way in which the process was started is to blame. The failure stands only if the test cannot run again. */
  readonly isProvisional?: boolean;
}

/** What happened in the worker's oldest unfinished job, or the one whose turn it is. A failure comes with its log and hints. */
export type JobFact = Readonly<
  | { kind: 'job-started'; at: number }
  /** Wanted tests that passed with nothing more to tell. Without `keys`, each name is its own key. */
  | { kind: 'passed'; className: string; names: string[]; microseconds: number[]; keys?: TestKey[] }
  /** `encloses` marks a test that may have tests inside it. */
  | ({ kind: 'outcome'; test: Found; encloses: boolean } & Ending)
  /** A test that was found and never started, because of what surrounds it. */
  | { kind: 'passed-over'; test: Found; attempt: Attempt }
  /** The end of what is no test itself: a class, in one of two phases, or what makes or holds cases. */
  | ({ kind: 'scope'; scope: Found; phase: 'set-up' | 'tear-down' | 'cases' } & Ending)
  /** After `partly`, the job came to its end, but could not be asked for all that it wanted at once. */
  | { kind: 'job-finished'; how: 'wholly' | 'partly' | 'cut-off'; at: number; stdout?: string; stderr?: string }
>;

export type Ended = Readonly<
  | { kind: 'ended'; how: 'done' | 'stopped' }
  /** `outside` is set if no job was to blame. With `suspectsPlan`, any unfinished job of the test plan may have been. */
  | { kind: 'ended'; how: 'died'; outside?: Attempt; suspectsPlan?: boolean }
  /** A lost device may return. An unfit one, such as one whose disk is full, is not asked again. */
  | { kind: 'ended'; how: 'device-lost' | 'device-unfit'; cause: DeviceError }
>;

export type Fact =
  | JobFact
  | Ended
  /** The facts that follow are of this job, which the worker holds. The job before it may stay open for another turn. */
  | Readonly<{ kind: 'turn'; job: Job; at: number }>
  /** Log lines, `test-running` and console text, passed on in order. */
  | Readonly<{ kind: 'aside'; event: RunEvent }>
  /** The failure that follows is the device's fault, so another device would do better. */
  | Readonly<{ kind: 'device-at-fault'; cause: DeviceError }>;
