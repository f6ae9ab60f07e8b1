// Finds the crashes in a file of any supported form.
import { pipeline, type Readable, type Transform } from 'node:stream';
import { createGunzip, constants as zlib } from 'node:zlib';
import { DecodeStream } from 'encoding-sniffer';
import { codeOf, UserError } from '../../core/errors.js';
import { Collector } from './collector.js';
import type { Crash, CrashFacts, Warn } from '../../events/crash.js';
import { explain } from '../diagnose/explain.js';
import { readTextLog } from './text-log.js';

const HEAD_LENGTH = 1024;
/** Matches up to the opening brace, past any comment or Markdown fence. */
const STUDIO_EXPORT = /^(?:(?:#|\/\/|```).{0,200}[\r\n]{1,3}){0,4}\s{0,80}(?=\{\s{0,80}"(?:metadata|logcatMessages)")/;

/** `warn` hears of what was skipped: the rest of a damaged file, or crashes past the limit. */
export async function readCrashes(input: Readable, warn: Warn = () => {}): Promise<Crash[]> {
  try {
    return (await readBytes(input, warn)).map(explain);
  } catch (error) {
    if (codeOf(error)?.startsWith('Z_')) throw new UserError('the gzip file is damaged', 'copy it again');
    throw error;
  } finally {
    input.destroy();
  }
}

async function readBytes(input: AsyncIterable<Buffer | string>, warn: Warn): Promise<CrashFacts[]> {
  const join = (chunks: (Buffer | string)[]): Buffer => Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)));
  let [head, bytes] = await peek(input, join);
  if (head[0] === 0x1f && head[1] === 0x8b) {
    [head, bytes] = await peek(through(bytes, createGunzip({ finishFlush: zlib.Z_SYNC_FLUSH })), join);
  }
  if (head.toString('latin1', 0, 4) === 'PK\x03\x04') {
    throw new UserError('this is a zip archive', 'unzip it, and give a tombstone or log from inside');
  }
  // A tombstone opens with its architecture, or for 32-bit ARM, whose number is 0, with its fingerprint.
  if (head[0] === 0x08 || head[0] === 0x12) {
    return (await import('./proto-tombstone.js')).readProtoTombstone(bytes, warn);
  }
  const decoder = new DecodeStream({ defaultEncoding: 'utf-8', maxBytes: 4 });
  const [start, text] = await peek(through<string>(bytes, decoder), (chunks) => chunks.join(''));
  const collector = new Collector();
  const jsonStart = STUDIO_EXPORT.exec(start)?.[0].length;
  if (jsonStart === undefined) await readTextLog(text, collector);
  else await (await import('./studio-export.js')).readStudioExport(skipping(jsonStart, text), collector, warn);
  return collector.finish(warn);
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
