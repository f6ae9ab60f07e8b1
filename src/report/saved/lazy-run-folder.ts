import { join } from 'node:path';
import { prepareRunFolder, saveCrashReport } from './run-folder.js';
import { unlockRunFolder } from './run-lock.js';

/** For a command with no events to save. It takes a folder only once there is a file to put in it. */
export class LazyRunFolder {
  readonly #take: () => string;
  #folder: string | undefined;

  constructor(out: string | undefined, projectFolder: string) {
    this.#take = () => (this.#folder ??= prepareRunFolder(out, projectFolder));
  }

  readonly saveCrashReport = (text: string): string => saveCrashReport(this.#take(), text);

  readonly pathInRun = (name: string): string => join(this.#take(), name);

  close(): void {
    if (this.#folder !== undefined) unlockRunFolder(this.#folder);
  }
}
