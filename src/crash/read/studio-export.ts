// Streams the JSON that Android Studio's Logcat window exports.
import { pipeline } from 'node:stream/promises';
import Parser from 'stream-json/Parser.js';
import type { Collector } from './collector.js';
import type { Warn } from '../../events/crash.js';
import { MAX_JSON_DEPTH, MAX_JSON_MESSAGE_CHARS } from './limits.js';

interface Token {
  name: string;
  value?: string;
}

const FIELD_CHARS = new Map([
  ['pid', 20],
  ['tid', 20],
  ['tag', 100],
  ['message', MAX_JSON_MESSAGE_CHARS],
]);
const MAX_KEY_CHARS = 20;

export async function readStudioExport(chunks: AsyncIterable<string>, collector: Collector, warn: Warn): Promise<void> {
  const entries = new EntryReader(collector);
  // Unpacked values arrive in pieces, so that a huge one is never whole in memory.
  const parser = new Parser({ packValues: false, jsonStreaming: true });
  // Taking tokens as they are made loses none to an error further on in the same chunk.
  parser.push = (token: Token | null): boolean => {
    if (token && !parser.destroyed && !entries.read(token)) parser.destroy(new Error('Parser is nested too deeply'));
    return true;
  };
  try {
    await pipeline(chunks, parser);
  } catch (error) {
    if (!(error instanceof Error && error.message.startsWith('Parser '))) throw error;
    if (entries.isComplete) return;
    entries.flush();
    warn(
      `the Logcat export is cut short or damaged after ${entries.count} messages; export it again to read the rest`,
      'damaged',
    );
  }
}

class EntryReader {
  count = 0;
  readonly #collector: Collector;
  readonly #fields = new Map<string, string>();
  #key = '';
  #isInKey = false;
  #depth = 0;
  #messageDepth = -1;

  constructor(collector: Collector) {
    this.#collector = collector;
  }

  get isComplete(): boolean {
    return this.#depth === 0;
  }

  /** False if the JSON is nested too deeply. */
  read({ name, value = '' }: Token): boolean {
    if (name === 'startObject' || name === 'startArray') {
      this.#key = '';
      this.#depth++;
    } else if (name === 'endObject' || name === 'endArray') {
      if (this.#depth-- === this.#messageDepth) this.flush();
    } else if (name === 'startKey') {
      [this.#key, this.#isInKey] = ['', true];
    } else if (name === 'endKey') {
      this.#isInKey = false;
      this.#fields.delete(this.#key);
      if (this.#key === 'message') this.#messageDepth = this.#depth;
    } else if (name === 'stringChunk' || name === 'numberChunk') {
      this.#append(value);
    }
    return this.#depth <= MAX_JSON_DEPTH;
  }

  flush(): void {
    const field = (key: string): string | undefined => this.#fields.get(key);
    const writer = {
      pid: Number(field('pid')) || undefined,
      tid: Number(field('tid')) || undefined,
      tag: field('tag'),
    };
    this.#collector.addEntry(field('message') ?? '', writer);
    this.#fields.clear();
    this.#messageDepth = -1;
    this.count++;
  }

  #append(piece: string): void {
    if (this.#isInKey) {
      if (this.#key.length < MAX_KEY_CHARS) this.#key += piece;
      return;
    }
    const held = this.#fields.get(this.#key) ?? '';
    if (held.length < (FIELD_CHARS.get(this.#key) ?? 0)) this.#fields.set(this.#key, held + piece);
  }
}
