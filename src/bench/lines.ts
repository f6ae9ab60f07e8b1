// Cuts a VM's output into lines.

/** A benchmark may print for minutes and never end its line. */
const MAX_LINE_CHARS = 10_000;

export class Lines {
  readonly #decoder = new TextDecoder();
  readonly #onLine: (line: string) => void;
  #open = '';

  constructor(onLine: (line: string) => void) {
    this.#onLine = onLine;
  }

  readonly write = (data: Buffer): void => {
    const lines = (this.#open + this.#decoder.decode(data, { stream: true })).split(/\r?\n/);
    this.#open = lines.pop() ?? '';
    for (const line of lines) this.#onLine(line);
    if (this.#open.length > MAX_LINE_CHARS) this.flush();
  };

  flush(): void {
    if (this.#open !== '') this.#onLine(this.#open);
    this.#open = '';
  }
}
