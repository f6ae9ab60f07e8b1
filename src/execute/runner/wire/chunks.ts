// The outer layer of the runner's stream: chunks with a checksum and an offset, so that damage cannot pass unnoticed.
import { crc32 } from 'node:zlib';

const CHUNK_HEADER_BYTES = 12;
const MAX_CHUNK_BYTES = 64 * 1024;
const JOURNAL_HEADER_BYTES = 24;
const WAITING_BITS = 20n;

export class WireError extends Error {
  constructor(detail: string) {
    super(`the VM's event stream is damaged (${detail})`);
  }
}

export class ChunkReader {
  readonly #onData: (data: Buffer) => void;
  #unread: Buffer = Buffer.alloc(0);
  #offset = 0;

  constructor(onData: (data: Buffer) => void) {
    this.#onData = onData;
  }

  push(bytes: Buffer): void {
    this.#unread = this.#unread.length === 0 ? bytes : Buffer.concat([this.#unread, bytes]);
    while (this.#unread.length >= CHUNK_HEADER_BYTES) {
      const length = this.#unread.readUInt32LE(4);
      if (length > MAX_CHUNK_BYTES) throw new WireError('a chunk is too long');
      if (this.#unread.readUInt32LE(8) !== this.#offset % 2 ** 32) throw new WireError('a chunk is out of place');
      const end = CHUNK_HEADER_BYTES + length;
      if (this.#unread.length < end) return;
      const chunk = this.#unread.subarray(0, end);
      if (crc32(chunk.subarray(4)) !== chunk.readUInt32LE(0)) throw new WireError('wrong checksum');
      this.#unread = this.#unread.subarray(end);
      this.#offset += length;
      this.#onData(chunk.subarray(CHUNK_HEADER_BYTES));
    }
  }

  /** Reads what a dead VM had not yet sent, from its journal file. */
  recover(journal: Buffer): void {
    if (journal.length < JOURNAL_HEADER_BYTES) return;
    const state = journal.readBigUInt64LE(0);
    const [sent, waiting] = [Number(state >> WAITING_BITS), Number(state % (1n << WAITING_BITS))];
    if (sent > this.#offset) throw new WireError('its end is missing');
    if (JOURNAL_HEADER_BYTES + waiting > journal.length) throw new WireError('the journal is cut short');
    const unseen = journal.subarray(JOURNAL_HEADER_BYTES + this.#offset - sent, JOURNAL_HEADER_BYTES + waiting);
    this.#offset += unseen.length;
    this.#onData(unseen);
  }
}

/** How much of the native stdout (0) or stderr (1) file the VM had forwarded. */
export function forwardedBytes(journal: Buffer, stream: 0 | 1): number {
  return journal.length < JOURNAL_HEADER_BYTES ? 0 : Number(journal.readBigUInt64LE(8 + 8 * stream));
}
