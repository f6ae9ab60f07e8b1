import type { DeviceSummary } from '../events/events.js';
import type { Measured } from '../events/measured.js';
import type { Sink } from '../events/sink.js';
import type { Collector } from '../execute/collector.js';
import type { DeviceExecutor } from '../execute/executor.js';
import type { BuildHooks } from '../inputs/build-hooks.js';
import type { Module } from '../inputs/module.js';
import type { Unit } from '../plan/plan.js';
import type { Session } from '../session/session.js';
import type { KnownRule } from './ledger/attempts.js';
import type { RunOptions } from './options.js';

export type TestModule = Module<RunOptions>;

export interface FinishedTests {
  session: Session<RunOptions>;
  units: Unit[];
  devices: DeviceSummary[];
}

/** A feature's hooks into a run of tests, in the order in which they are called. */
export interface Feature extends BuildHooks {
  /** Another run follows in this process, so there is no need to prepare for a cold one. */
  isResident?: boolean;
  /** Whatever it lacks is an error now, before any test has run. */
  onBuilt?(modules: TestModule[]): Promise<void> | void;
  /** Takes what the VMs record. */
  collector?: Collector;
  wrapExecutor?(module: TestModule): Promise<((plain: DeviceExecutor) => DeviceExecutor) | undefined>;
  order?(units: Unit[]): Unit[];
  sink?: Sink;
  excuse?: KnownRule;
  /** What it throws ends the run with that error, and the other features still conclude. */
  conclude?(tests: FinishedTests): Promise<Measured | void> | Measured | void;
  /** Follows however the run ended. */
  close?(): Promise<void>;
}
