// All that a reporter sees of a run. Every event is plain JSON; `at` is milliseconds since the run started.
import type { Failure } from '../core/failure.js';
import type { LogEntry } from '../core/log-entry.js';
import type { TestId } from '../core/test-id.js';
import type { Crash, Hang } from './crash.js';
import type { Measured } from './measured.js';

export type RunnerName = 'spec' | 'junit' | 'console';

export type Verdict = 'passed' | 'failed' | 'skipped' | 'crashed' | 'timed-out' | 'not-run';

/** One try at a test. A key is absent rather than empty. */
export interface Attempt {
  verdict: Verdict;
  durationMs: number;
  /** The serial of the device; absent if the test reached none. */
  device?: string;
  /** One line on why the test was skipped or not run, or how it crashed or timed out. */
  reason?: string;
  /** With the verdict `not-run`: a failure that has a result of its own kept it from starting. */
  isBehindFailure?: true;
  /** What was thrown: the test's throwable, then any of its tear-down. */
  failures?: Failure[];
  /** Present with the verdict `crashed`. It has no frames if the VM left no report, as after `System.exit`. */
  crash?: Crash;
  /** The path of the full crash report. */
  crashReport?: string;
  /** With the verdict `timed-out`: the stack of the test's thread, then the others'. */
  threads?: string;
  /** What `threads` shows the test to be stuck on. */
  hang?: Hang;
  /** Capped, with every cut marked. */
  stdout?: string;
  stderr?: string;
  /** The lines that the VM logged meanwhile. Those of a test that did not fail come later, in a `log` event. */
  log?: LogEntry[];
  /** Set if it is a known failure. Its verdict is then `skipped`, and this holds the one that it would have had. */
  known?: { reason: string; verdict: Verdict };
}

/** A test's one verdict, which is its last attempt's. */
export interface TestResult extends TestId, Attempt {
  displayName?: string;
  /**
   * Set if this is no test but a failure around the tests: of a class, named `initializationError` for its loading
   * and set-up and `executionError` for its tear-down, or of the VM outside any class.
   */
  scope?: 'class' | 'run';
  /** The class or suite that made this test, if selecting the test's own class would not run it. */
  unit?: string;
  /** The failed attempts before this one. A test that has some and passed is flaky. */
  earlierAttempts?: Attempt[];
  /** Under `--repeat`, counted from 1. */
  repetition?: number;
}

/** Each result counts under its verdict; `flaky` says how many of the passed were so. */
export type Totals = Record<'passed' | 'failed' | 'skipped' | 'crashed' | 'timedOut' | 'notRun' | 'flaky', number>;

export interface Shard {
  /** Counted from 1. */
  index: number;
  count: number;
}

export interface DeviceSummary {
  serial: string;
  model: string;
  apiLevel: number;
  abi: string;
}

export interface RunStarted {
  type: 'run-started';
  /** ISO 8601. */
  startedAt: string;
  /** The planned tests of this shard, over all devices and repetitions. Run-time cases count as their one method. */
  tests: number;
  /** Some tests or cases are made only as they run, so there may be more results than `tests`. */
  hasUnseenTests?: boolean;
  classes: number;
  /** The names that classes of several modules have, in any shard. */
  sharedClasses?: string[];
  shard?: Shard;
  /** The same in every shard that has the same code, selection, resources, files and settings. */
  fingerprint?: string;
  /** Whether each test has a result for each device. */
  eachDevice: boolean;
  failOnFlaky: boolean;
  /** The words of a command that, followed by `--class Name#method`, reruns a test. Values of `--env` and `-D` are hidden. */
  rerun: string[];
}

export interface ClassStarted {
  type: 'class-started';
  at: number;
  className: string;
  module?: string;
  /** The name of its source file, without a folder. */
  sourceFile?: string;
  runner: RunnerName;
  device: string;
  /** Which of the device's `--jobs`, counted from 0. */
  lane: number;
}

/** Follows every `class-started`. A class that is resumed, retried or moved has several such pairs. */
export interface ClassFinished {
  type: 'class-finished';
  at: number;
  className: string;
  module?: string;
  device: string;
  lane: number;
  /** Printed by the class's set-up and tear-down. */
  stdout?: string;
  stderr?: string;
}

export interface RunFinished extends Measured {
  type: 'run-finished';
  durationMs: number;
  totals: Totals;
  /** The exit status. */
  status: number;
  /** Why the run ended early, if it did. */
  stopped?: string;
}

/** A test whose verdict on the host's JVM is not the one on ART. An absent side has no such test. */
export interface JvmDifference {
  test: TestId;
  art?: Attempt;
  jvm?: Attempt;
}

/** Differences with one cause, or with failures that look alike. */
export interface JvmCause {
  /** Such as `missing-api`. It is `unknown` if no rule names the cause. */
  kind: string;
  title: string;
  /** What it means, or what to do. */
  advice?: string;
  /** Indexes into the event's `differences`. */
  differences: number[];
}

export interface JvmCompared {
  type: 'jvm-compared';
  compared: number;
  differences: JvmDifference[];
  causes: JvmCause[];
  failedOnBoth: number;
}

/** Under --show-output, lines as they are printed. They come again with their test, and are not saved. */
export interface LiveOutput {
  type: 'live-output';
  device: string;
  /** Absent for a class's set-up and tear-down. */
  test?: TestId;
  stream: 'stdout' | 'stderr';
  text: string;
}

export type RunEvent =
  /** What artrun is doing before the tests run. May come before `run-started`, as may `notice`. */
  /** A long step repeats its message for each `part` that it begins, counted from 1. */
  | { type: 'progress'; message: string; part?: { index: number; total: number } }
  | { type: 'notice'; message: string }
  | RunStarted
  | { type: 'device-joined'; at: number; device: DeviceSummary }
  | { type: 'device-left'; at: number; serial: string; reason: string }
  | ClassStarted
  /** Sent for a test that was seen running; a quick one has only its `test-finished`. */
  | { type: 'test-running'; test: TestId; device: string; lane: number }
  /** A failure that will be retried. It comes again among the result's `earlierAttempts`. */
  | { type: 'attempt-failed'; test: TestId; attempt: Attempt }
  | { type: 'test-finished'; result: TestResult }
  /** Lines of the VM's log that no result carries. `test` is absent for lines from between the tests. */
  | { type: 'log'; device: string; test?: TestId; entries: LogEntry[] }
  /** Files that a test wrote for its report, as paths with `/` in `folder`. Without `test`, they were written between tests. */
  | { type: 'test-output'; device: string; test?: TestId; folder: string; files: string[] }
  /** Under --logcat, each line as it arrives. It comes again with its test, and is not saved. */
  | { type: 'live-log'; device: string; entry: LogEntry }
  | LiveOutput
  /** What JUnit's ConsoleLauncher printed. */
  | { type: 'console-output'; text: string }
  | ClassFinished
  | JvmCompared
  /** Something other than a verdict that keeps the status from 0. */
  | { type: 'gate-failed'; message: string }
  | RunFinished;
