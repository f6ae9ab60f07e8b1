// `--reporter json`: every event as it happens, one to a line.
import type { RunEvent } from '../events/events.js';
import type { Reporter } from './reporter.js';
import { unicodeEscape } from './visible-text.js';

/** The bracket of a legacy workflow command, and what terminals or line readers act on but JSON leaves alone. */
const UNSAFE = /(?<=##)\[|[\u007f-\u009f\u2028\u2029]/g;

export class JsonReporter implements Reporter {
  readonly keepsModules = true;
  readonly #write: (text: string) => void;

  constructor(write: (text: string) => void) {
    this.#write = write;
  }

  onEvent(event: RunEvent): void {
    this.#write(`${JSON.stringify(event).replace(UNSAFE, unicodeEscape)}\n`);
  }

  close(): void {}
}
