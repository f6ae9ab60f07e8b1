// Where benchmarks run: on ART in one of its modes, or on the host's JVM.
import type { RunEnvironment } from '../session/environment.js';
import type { Outcome } from './harness.js';
import type { JmhResult } from './result.js';
import type { Runtime } from './runtime.js';

export interface BenchEnvironment extends RunEnvironment {
  /** Takes each line that JMH or a benchmark prints. */
  print: (line: string) => void;
}

export interface Place {
  runtime: Runtime;
  /** Runs all the forks of the plan's case with this index. */
  measure(index: number): Promise<Outcome<JmhResult>>;
}
