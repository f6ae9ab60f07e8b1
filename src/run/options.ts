// Every option of a run, with its default applied and its paths absolute.
import type { RunnerName } from '../events/events.js';
import type { InstrumentationOptions } from '../execute/instrumentation/options.js';
import type { LaunchOptions } from '../execute/options.js';

export type { LaunchOptions };

/** Beside the config, or else in the working folder. */
export const KNOWN_FILE = 'artrun.known.json';

export const MAX_SEED = 999_999_999;

export interface InputOptions {
  apk: string[];
  classpath: string[];
  src: string[];
  dependency: string[];
  gradle: string[];
  maven: string[];
  variant: string;
  junitVersion?: string;
  minApi?: number;
}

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
  jobs: number;
  shuffle: boolean;
  seed?: number;
  known: boolean;
  knownFile?: string;
  updateKnown: boolean;
  showOutput: boolean;
  compareJvm: boolean;
  consoleArg: string[];
}

export interface MeasureOptions {
  /** The folder for the reports. */
  coverage?: string;
  /** `N`, `line=N` or `branch=N`. */
  coverageMin: string[];
  coverageInclude: string[];
  coverageExclude: string[];
  coverageClasses: string[];
  coverageSources: string[];
  profile: boolean;
  heapDump: boolean;
}

export type RunOptions = InputOptions & SelectionOptions & LaunchOptions & ScheduleOptions & MeasureOptions;
