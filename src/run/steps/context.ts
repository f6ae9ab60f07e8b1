import type { RunEvent } from '../../events/events.js';
import type { Sinks } from '../../events/sink.js';
import type { Debugger } from '../../execute/art/debugger.js';
import type { RunEnvironment } from '../../session/environment.js';
import type { Feature } from '../feature.js';

export interface TestRunEnvironment extends Omit<RunEnvironment, 'emit'> {
  /** The run adds its own, and closes none. */
  sinks: Sinks;
  /** The words of a command that reruns a test, less its selection. They hold no secret. */
  rerun: string[];
  debugger?: Debugger;
  loadFeatures(context: RunContext): Promise<Feature[]>;
}

/** What every step of a run of tests has. */
export interface RunContext extends TestRunEnvironment {
  emit: (event: RunEvent) => void;
  /** The one signal. Its reason is a `Stop`, or the error that ended the run. */
  signal: AbortSignal;
  /** Only the first reason counts. */
  stop: (reason: unknown) => void;
  startedAt: Date;
  /** Milliseconds since then. */
  now: () => number;
}
