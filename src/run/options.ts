// Every option of a run, with its default applied and its paths absolute.
import type { RunnerName } from '../events/events.js';
import type { InstrumentationOptions } from '../execute/instrumentation/options.js';
import type { LaunchOptions } from '../execute/options.js';
import type { ModuleOptions } from '../inputs/options.js';

export const MAX_SEED = 999_999_999;

export interface SelectionOptions {
  suite: string[];
  class: string[];
  filter: string[];
  exclude: string[];
  tag: string[];
  excludeTag: string[];
  runner: RunnerName | 'auto';
  replay: boolean;
  junitShortcuts?: boolean;
  /** `I/N`. */
  shard?: string;
  lastFailed: boolean;
}

export interface ScheduleOptions extends InstrumentationOptions {
  /** Seconds; 0 for none. */
  timeout: number;
  globalTimeout: number;
  failFast: boolean;
  isolate: 'none' | 'class' | 'test';
  maxRestarts: number;
  retries: number;
  failOnFlaky: boolean;
  repeat: number;
  eachDevice: boolean;
  jobs: number | 'auto';
  shuffle: boolean;
  seed?: number;
  showOutput: boolean;
  consoleArg: string[];
}

export type RunOptions = ModuleOptions & SelectionOptions & LaunchOptions & ScheduleOptions;
