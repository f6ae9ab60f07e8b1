import { join } from 'node:path';
import type { Emitted, Sink } from '../../events/sink.js';
import { sinkOf } from '../reporter.js';
import { EventLogReporter } from './event-log.js';
import { prepareRunFolder, saveCrashReport } from './run-folder.js';

/** Leaves in `out` a run that was cut short, until one starts there. An earlier one would be taken for it. */
export function supersedeRun(out: string | undefined): void {
  if (out !== undefined) new EventLogReporter(prepareRunFolder(out, '')).close();
}

/** Saves a run. Its folder waits for `run-started`, or a path in it, so that a mistyped command spends no number. */
export class RunFolderSink implements Sink {
  readonly #takeFolder: () => string;
  readonly #early: Emitted[] = [];
  #folder = '';
  #log: Sink | undefined;

  constructor(out: string | undefined, projectFolder: string) {
    this.#takeFolder = () => prepareRunFolder(out, projectFolder);
  }

  write(events: readonly Emitted[]): void {
    if (this.#log) return this.#log.write(events);
    this.#early.push(...events);
    if (events.some(({ type }) => type === 'run-started')) this.#open();
  }

  /** Returns the report's path. */
  readonly saveCrashReport = (text: string): string => saveCrashReport(this.#open(), text);

  readonly pathInRun = (name: string): string => join(this.#open(), name);

  close(): Promise<void> | void {
    return this.#log?.close();
  }

  #open(): string {
    if (this.#log) return this.#folder;
    this.#folder = this.#takeFolder();
    this.#log = sinkOf(new EventLogReporter(this.#folder));
    this.#log.write(this.#early);
    return this.#folder;
  }
}
