// Unlike node:readline, this holds no more than the start of an endless line.
import { MAX_LINE_CHARS } from './limits.js';

const LINE_END = /\r\n?|\n/;

export class LineSplitter {
  readonly #onLine: (line: string) => void;
  #pending = '';
  #endedInReturn = false;

  constructor(onLine: (line: string) => void) {
    this.#onLine = onLine;
  }

  write(chunk: string): void {
    const text = this.#endedInReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk;
    this.#endedInReturn = chunk.endsWith('\r');
    const pieces = text.split(text.includes('\r') ? LINE_END : '\n');
    const rest = pieces.pop() ?? '';
    for (const piece of pieces) {
      this.#append(piece);
      this.end();
    }
    this.#append(rest);
  }

  end(): void {
    this.#onLine(this.#pending);
    this.#pending = '';
  }

  #append(piece: string): void {
    this.#pending += piece.slice(0, MAX_LINE_CHARS - this.#pending.length);
  }
}
