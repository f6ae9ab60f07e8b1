// Runs R8's retrace, once for any number of traces.
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { execa } from 'execa';
import { withScratchFolder } from '../../build/files.js';
import type { ToolRequest } from '../../build/request.js';
import { findR8Jar } from '../../build/tools/d8.js';
import { findJdk } from '../../build/tools/jdk.js';
import { cachedFolder } from '../../core/cache.js';
import { UserError } from '../../core/errors.js';
import { hashFile } from '../../core/hash.js';
import { hostCommand } from '../../core/shell-quote.js';
import { linesOf } from '../../core/text.js';

const MAIN = 'com.android.tools.r8.retrace.Retrace';
/** It runs briefly, and is to write UTF-8 whatever the host's locale is. */
const JAVA_FLAGS = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Dfile.encoding=UTF-8', '-Dstdout.encoding=UTF-8'];
const TIMEOUT_MS = 120_000;

/** Gives each text back with its original names. */
export type Retrace = (texts: string[]) => Promise<string[]>;

/** The mappings apply one after another, as an app's and its tests' do. */
export function retraceWith(mappings: string[], request: ToolRequest): Retrace {
  return async (texts) => {
    const distinct = [...new Set(texts)];
    if (distinct.length === 0) return [];
    // Retrace passes on a line that it does not know.
    const separator = `--- ${randomUUID()} ---`;
    let whole = distinct.map((text) => `${text}\n${separator}\n`).join('');
    for (const mapping of mappings) whole = await run(mapping, whole, request);
    const restored = whole.replaceAll('\r\n', '\n').split(`\n${separator}\n`);
    if (restored.length !== distinct.length + 1) throw new UserError("R8's retrace gave back only part of the traces");
    const byText = new Map(distinct.map((text, index) => [text, restored[index]]));
    return texts.map((text) => byText.get(text) ?? text);
  };
}

/** Retrace takes a space at a line's end for part of a name, and reads only UTF-8 with LF or CRLF. */
async function tidyMapping(mapping: string): Promise<string> {
  const folder = await cachedFolder('mappings', hashFile(mapping), (draft) =>
    pipeline(
      async function* (): AsyncGenerator<string> {
        for await (const lines of linesOf(mapping))
          yield lines.map((line) => `${line.replaceAll('\u00a0', ' ').trimEnd()}\n`).join('');
      },
      createWriteStream(join(draft, 'mapping.txt')),
    ),
  );
  return join(folder, 'mapping.txt');
}

async function run(mapping: string, text: string, request: ToolRequest): Promise<string> {
  const [{ java }, jar] = [await findJdk(), await findR8Jar(request)];
  return withScratchFolder(async (scratch) => {
    const file = join(scratch, 'traces.txt');
    await writeFile(file, text);
    const words = [...JAVA_FLAGS, '-cp', jar, MAIN, await tidyMapping(mapping), file];
    request.onCommand?.(hostCommand([java, ...words]));
    const options = { stdin: 'ignore', reject: false, stripFinalNewline: false, timeout: TIMEOUT_MS } as const;
    const { failed, stdout, stderr, shortMessage } = await execa(java, words, {
      ...options,
      cancelSignal: request.signal,
    });
    request.signal?.throwIfAborted();
    if (!failed) return stdout;
    const cause = stderr.split('\n').find((line) => line.trim() !== '') ?? shortMessage;
    throw new UserError(`R8's retrace failed on ${mapping}: ${cause}`, 'check that the mapping is whole');
  });
}
