import { decodeNames } from '../../core/dex-names.js';
import { grouped } from '../../core/words.js';

/** Of each stream of a test, this much is kept from the start, and as much from the end. */
const END_BYTES = 32 * 1024;

/** One stream of one test, in bounded memory. */
export class CappedOutput {
  #head: Buffer[] = [];
  #headBytes = 0;
  #tail: Buffer[] = [];
  #tailBytes = 0;
  #cutBytes = 0;
  #isHeadClosed = false;

  add(data: Buffer): void {
    const room = this.#isHeadClosed ? 0 : END_BYTES - this.#headBytes;
    // A copy, since a view would keep its whole network buffer alive.
    if (room > 0) this.#head.push(Buffer.from(data.subarray(0, room)));
    this.#headBytes += Math.min(room, data.length);
    if (data.length <= room) return;
    this.#tail.push(data.subarray(room));
    this.#tailBytes += data.length - room;
    if (this.#tailBytes > 2 * END_BYTES) this.#trimTail();
  }

  /** The runner skipped this many bytes here. */
  addCut(bytes: number): void {
    this.#cutBytes += this.#tailBytes + bytes;
    this.#tail = [];
    this.#tailBytes = 0;
    this.#isHeadClosed = true;
  }

  text(endBytes = END_BYTES): string {
    const [head, tail] = [Buffer.concat(this.#head), Buffer.concat(this.#tail)];
    const whole = this.#cutBytes === 0 ? Buffer.concat([head, tail]) : undefined;
    if (whole && whole.length <= 2 * endBytes) return decodeNames(whole.toString());
    const [start, end] = [(whole ?? head).subarray(0, endBytes), (whole ?? tail).subarray(-endBytes)];
    const cut = this.#cutBytes + head.length + tail.length - start.length - end.length;
    return decodeNames(`${start.toString()}\n[... ${grouped(cut)} bytes cut ...]\n${end.toString()}`);
  }

  #trimTail(): void {
    this.#tail = [Buffer.concat(this.#tail).subarray(-END_BYTES)];
    this.#cutBytes += this.#tailBytes - END_BYTES;
    this.#tailBytes = END_BYTES;
  }
}

/** What a test, or a class around its tests, printed. */
export class Printed {
  readonly #streams: [CappedOutput?, CappedOutput?] = [];

  stream(index: 0 | 1): CappedOutput {
    return (this.#streams[index] ??= new CappedOutput());
  }

  texts(endBytes?: number): { stdout?: string; stderr?: string } {
    const [stdout, stderr] = [this.#streams[0]?.text(endBytes), this.#streams[1]?.text(endBytes)];
    return { ...(stdout && { stdout }), ...(stderr && { stderr }) };
  }
}
