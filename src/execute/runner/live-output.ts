// --show-output: what a VM prints, in whole lines, so that those of several VMs do not run into one another.
import { StringDecoder } from 'node:string_decoder';
import type { TestId } from '../../core/test-id.js';
import type { LiveOutput } from '../../events/events.js';

const MAX_WAITING_CHARS = 8192;

type Tell = (output: Pick<LiveOutput, 'stream' | 'text' | 'test'>) => void;

export class LiveLines {
  readonly #tell: Tell;
  readonly #decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() };
  readonly #waiting = { stdout: '', stderr: '' };
  #test: TestId | undefined;

  constructor(tell: Tell) {
    this.#tell = tell;
  }

  add(stream: LiveOutput['stream'], bytes: Buffer, test: TestId | undefined): void {
    this.#test = test && { className: test.className, name: test.name };
    const text = this.#waiting[stream] + this.#decoders[stream].write(bytes);
    const lineEnd = text.lastIndexOf('\n') + 1;
    const end = text.length - lineEnd > MAX_WAITING_CHARS ? text.length : lineEnd;
    this.#waiting[stream] = text.slice(end);
    this.#send(stream, text.slice(0, end));
  }

  /** Whatever printed last has ended, perhaps inside a line. */
  flush(): void {
    for (const stream of ['stdout', 'stderr'] as const) {
      this.#send(stream, this.#waiting[stream]);
      this.#waiting[stream] = '';
    }
  }

  #send(stream: LiveOutput['stream'], text: string): void {
    if (text !== '') this.#tell({ stream, text, ...(this.#test && { test: this.#test }) });
  }
}
