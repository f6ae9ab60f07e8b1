import type { RunEvent } from '../events/events.js';

/** What surrounds a run. */
export interface RunEnvironment {
  emit: (event: RunEvent) => void;
  /** Aborts when the user interrupts. */
  signal: AbortSignal;
  /** Told of every command on a device or on the host, for --verbose. */
  trace: (command: string) => void;
  /** Holds `.artrun`. */
  projectFolder: string;
  /** Files and folders that the command itself writes. */
  outputs: string[];
  /** Returns the report's path. */
  saveCrashReport: (text: string) => string;
  /** The path for a file in the run's folder. */
  pathInRun: (name: string) => string;
}
