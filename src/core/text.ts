// The one way in which a user's file becomes text.
import { createReadStream, readFileSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { decodeBuffer, DecodeStream } from 'encoding-sniffer';
import { UserError } from './errors.js';

/** UTF-8, or what a byte order mark says. Looking no further keeps a `<meta charset>` in a string from counting. */
const DECODING = { defaultEncoding: 'utf-8', maxBytes: 4 };
const MAX_LINE_CHARACTERS = 128 * 1024 ** 2;

export function decodeText(bytes: Buffer): string {
  return decodeBuffer(bytes, DECODING);
}

/** In batches. Unlike `readline`, this gives up on an endless line, and does not split at U+2028, which JSON leaves bare. */
export async function* linesOf(file: string): AsyncGenerator<string[]> {
  let rest = '';
  let endsInReturn = false;
  for await (const chunk of pipeline(
    createReadStream(file),
    new DecodeStream(DECODING),
    () => {},
  ) as AsyncIterable<string>) {
    const lines = (endsInReturn ? chunk.replace(/^\n/, '') : chunk).split(/\r\n?|\n/);
    endsInReturn = chunk.endsWith('\r');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    if (rest.length > MAX_LINE_CHARACTERS)
      throw new UserError(`${file} has a line over the 128 MB limit`, 'check that it is the right file');
    yield lines;
  }
  yield [rest];
}

/** That of a source file. Kotlin's folders need not follow its packages, so only this line can tell. */
export function declaredPackage(file: string): string {
  return /^[ \t]*package[ \t]+([^\s;]+)/m.exec(decodeText(readFileSync(file)))?.[1]?.replaceAll('`', '') ?? '';
}
