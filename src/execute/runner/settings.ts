import type { Collector } from '../collector.js';

/** What all of a run's workers share. It is known before the plan is. */
export interface RunnerSettings {
  /** For each test; 0 for none. */
  timeoutMs: number;
  failFast: boolean;
  /** Whether a VM has measurements to save before it is ended. */
  isMeasuring?: boolean;
  showsOutput: boolean;
  consoleArguments: string[];
  /** JUnit configuration for every job. */
  configuration: [string, string][];
  /** A run keeps this much of what its passing tests print in full, and then only the ends. */
  outputBudget: { bytesLeft: number };
  /** Milliseconds since the run started. */
  now(): number;
}

const PASSING_OUTPUT_BYTES = 32 * 1024 * 1024;

export function runnerSettings(
  options: {
    timeout: number;
    failFast: boolean;
    showOutput: boolean;
    consoleArg: string[];
  },
  isDebugged: boolean,
  now: () => number,
  collectors: Collector[] = [],
): RunnerSettings {
  return {
    timeoutMs: options.timeout * 1000,
    failFast: options.failFast,
    isMeasuring: collectors.some(({ savesAtEnd }) => savesAtEnd),
    showsOutput: options.showOutput,
    consoleArguments: options.consoleArg,
    // A crash must have one owner, so tests never run in parallel; and a breakpoint must not be a time-out.
    configuration: [
      ['junit.jupiter.execution.parallel.enabled', 'false'],
      ['junit.vintage.execution.parallel.enabled', 'false'],
      ['cucumber.execution.parallel.enabled', 'false'],
      ['testng.parallel', 'none'],
      ...(isDebugged ? [['junit.jupiter.execution.timeout.mode', 'disabled'] satisfies [string, string]] : []),
    ],
    outputBudget: { bytesLeft: PASSING_OUTPUT_BYTES },
    now,
  };
}
