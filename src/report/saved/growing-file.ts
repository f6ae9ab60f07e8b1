// A new file that is written in batches, so that a killed process loses only its last moments.
import { closeSync, openSync, writeFileSync } from 'node:fs';

const MAX_PENDING_CHARACTERS = 256 * 1024;

export class GrowingFile {
  readonly #descriptor: number;
  #pending = '';
  #error: Error | undefined;

  constructor(path: string, firstLine: string) {
    this.#descriptor = openSync(path, 'wx');
    writeFileSync(this.#descriptor, `${firstLine}\n`);
  }

  addLine(line: string): void {
    this.#pending += `${line}\n`;
    if (this.#pending.length > MAX_PENDING_CHARACTERS) this.flush();
  }

  /** Never throws: a full disk should not stop the tests. Nothing is written after a gap, and `close` tells. */
  flush(): void {
    try {
      if (this.#pending !== '' && this.#error === undefined) writeFileSync(this.#descriptor, this.#pending);
    } catch (error) {
      this.#error = error as Error;
    }
    this.#pending = '';
  }

  /** Returns the error that cut the file short, if one did. */
  close(): Error | undefined {
    this.flush();
    closeSync(this.#descriptor);
    return this.#error;
  }
}
