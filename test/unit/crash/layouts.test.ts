import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { crashesInLog } from '../../../src/crash/read/from-log.js';
import { readCrashes } from '../../../src/crash/read/read.js';
import { LAYOUTS } from '../../fixtures/crash/layouts.js';
import { syntheticLog } from '../../fixtures/crash/synthetic.js';
import { captured, labelsOf, read } from './support.js';

test.each(LAYOUTS)('$name', async ({ shows, write }) => {
  for (let seed = 0; seed < 8; seed++) {
    // Only a pid can tell interleaved reports apart.
    const { entries, expected } = syntheticLog(seed, shows.includes('pid'));
    const stated = expected.map((crash) =>
      crash.kind === 'java' && !shows.includes('tid') ? { ...crash, tid: undefined } : crash,
    );
    expect((await read(write(entries))).map(labelsOf), `seed ${seed}`).toEqual(stated);
  }
});

test("the device's own logcat, in every format and modifier", async () => {
  const formats = Object.entries(JSON.parse(readFileSync(captured('formats.json'), 'utf8')));
  const [whole] = await read(readFileSync(captured('null.log')));
  expect(formats).toHaveLength(72);
  for (const [options, text] of formats)
    expect(await read(text), options).toEqual([{ ...whole, frames: [whole.frames[0]] }]);
});

test('entries of a live log', () => {
  for (let seed = 0; seed < 20; seed++) {
    const { entries, expected } = syntheticLog(seed, true);
    expect(crashesInLog(entries).map(labelsOf)).toEqual(expected);
  }
});

describe.each(['threadtime, plain', 'long, plain', 'Studio', 'Studio export'])('%s, as saved', (name) => {
  const text = LAYOUTS.find((layout) => layout.name === name).write(syntheticLog(5, true).entries);

  test.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR CR LF', text.replaceAll('\n', '\r\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['no last line end', text.trimEnd()],
    ['UTF-8 with a mark', `\ufeff${text}`],
    ['UTF-16LE', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['a Markdown fence', `\`\`\`json\n${text}\n\`\`\`\n`],
    ['gzip', gzipSync(text)],
  ])('%s, in small pieces', async (_, content) => {
    const bytes = Buffer.from(content);
    const pieces = Array.from({ length: Math.ceil(bytes.length / 61) }, (_, index) =>
      bytes.subarray(index * 61, index * 61 + 61),
    );
    const expected = await read(text);
    expect(expected).toHaveLength(4);
    expect(await readCrashes(Readable.from(pieces), expect.fail)).toEqual(expected);
  });
});
