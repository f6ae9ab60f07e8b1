// Finds the crashes in a file of any supported form.
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { DecodeStream } from 'encoding-sniffer';
import { codeOf, UserError } from '../../core/errors.js';
import { Collector } from './collector.js';
import type { Crash, Warn } from '../../events/crash.js';
import { checkPacking } from './allowance.js';
import { Shelf } from './shelf.js';
import { readTextLog } from './text-log.js';

const HEAD_LENGTH = 1024;
const BINARY_WITHIN = 64;
/** Matches up to the opening brace, past any comment or Markdown fence. */
const STUDIO_EXPORT = /^(?:(?:#|\/\/|```).{0,200}[\r\n]{1,3}){0,4}\s{0,80}(?=\{\s{0,80}"(?:metadata|logcatMessages)")/;

/** What a file is read into, and how. */
export interface Reading {
  shelf: Shelf;
  warn: Warn;
  /** Told of each piece that comes out of a gzip file. It throws to refuse the rest. */
  onUnpacked?: (bytes: number) => void;
  readZip?: (bytes: AsyncIterable<Buffer>) => Promise<void>;
  /** An archive holds much binary data, of which only a tombstone is wanted. */
  skipsBinary?: boolean;
}

/** `warn` hears of what was skipped: the rest of a damaged file, or crashes past the limit. */
export async function readCrashes(input: Readable, warn: Warn = () => {}): Promise<Crash[]> {
  const shelf = new Shelf();
  await readStream(input, { shelf, warn });
  return shelf.finish(warn).crashes;
}

export async function readStream(input: Readable, reading: Reading): Promise<void> {
  try {
    await readBytes(input, reading);
  } catch (error) {
    if (codeOf(error)?.startsWith('Z_')) throw new UserError('the compressed data is damaged', 'copy it again');
    throw error;
  } finally {
    input.destroy();
  }
}

async function readBytes(input: AsyncIterable<Buffer | string>, reading: Reading): Promise<void> {
  const { shelf, warn, readZip, skipsBinary } = reading;
  const join = (chunks: (Buffer | string)[]): Buffer => Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)));
  let [head, bytes] = await peek(input, join);
  if (head[0] === 0x1f && head[1] === 0x8b) [head, bytes] = await peek(gunzipped(bytes, reading), join);
  if (/^PK(?:\cC\cD|\cE\cF)/.test(head.toString('latin1', 0, 4))) {
    if (readZip) return readZip(bytes);
    throw new UserError('this is a zip archive', 'unzip it, and give what is inside');
  }
  // A tombstone opens with its architecture, or for 32-bit ARM, whose number is 0, with its fingerprint.
  const isProto = head[0] === 0x08 || head[0] === 0x12;
  const hasByteOrderMark = (head[0] ?? 0) >= 0xfe;
  if (skipsBinary && (isProto || (head.subarray(0, BINARY_WITHIN).includes(0) && !hasByteOrderMark))) return;
  if (isProto) {
    const { readProtoTombstone } = await import('./proto-tombstone.js');
    return (await readProtoTombstone(bytes, warn)).forEach((facts) => shelf.crashes.addWhole(facts));
  }
  const decoder = new DecodeStream({ defaultEncoding: 'utf-8', maxBytes: 4 });
  const [start, text] = await peek(through<string>(bytes, decoder), (chunks) => chunks.join(''));
  const collector = new Collector(shelf);
  const jsonStart = STUDIO_EXPORT.exec(start)?.[0].length;
  try {
    if (jsonStart === undefined) await readTextLog(text, collector);
    else await (await import('./studio-export.js')).readStudioExport(skipping(jsonStart, text), collector, warn);
  } finally {
    collector.finish(warn);
  }
}

async function* gunzipped(bytes: AsyncIterable<Buffer>, { onUnpacked, warn }: Reading): AsyncIterable<Buffer> {
  const gunzip = createGunzip();
  // A pipe would end the stream together with its last piece, and zlib drops that piece if the file is cut.
  const feed = async (): Promise<void> => {
    for await (const chunk of bytes) await new Promise((done) => gunzip.write(chunk, done));
    gunzip.end();
  };
  feed().catch((error: Error) => gunzip.destroy(error));
  let unpacked = 0;
  try {
    for await (const chunk of gunzip as AsyncIterable<Buffer>) {
      checkPacking(gunzip.bytesWritten, (unpacked += chunk.length));
      onUnpacked?.(chunk.length);
      yield chunk;
    }
  } catch (error) {
    if (codeOf(error) !== 'Z_BUF_ERROR') throw error;
    yield (gunzip.read() as Buffer | null) ?? Buffer.alloc(0);
    warn('the gzip file is cut short, so crashes may be missing; copy it again', 'damaged');
  }
}

async function* skipping(count: number, chunks: AsyncIterable<string>): AsyncIterable<string> {
  for await (const chunk of chunks) {
    yield chunk.slice(count);
    count = Math.max(0, count - chunk.length);
  }
}

function through<T = Buffer>(source: AsyncIterable<Buffer>, transform: Transform): AsyncIterable<T> {
  // An error of either stream reaches whoever iterates the result.
  return pipeline(source, transform, () => {});
}

/** The start of a stream, and the whole of it. */
async function peek<In extends { length: number }, Out extends In>(
  source: AsyncIterable<In>,
  join: (chunks: In[]) => Out,
): Promise<[Out, AsyncIterable<Out>]> {
  const iterator = source[Symbol.asyncIterator]();
  const chunks: In[] = [];
  for (let length = 0; length < HEAD_LENGTH;) {
    const next = await iterator.next();
    if (next.done) break;
    chunks.push(next.value);
    length += next.value.length;
  }
  const head = join(chunks);
  async function* whole(): AsyncIterable<Out> {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator } as AsyncIterable<Out>;
  }
  return [head, whole()];
}
