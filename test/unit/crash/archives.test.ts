import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import yazl from 'yazl';
import { groupRepeats, signatureOf } from '../../../src/crash/diagnose/repeats.js';
import { readInput } from '../../../src/crash/read/input.js';
import { MAX_FILES } from '../../../src/crash/read/limits.js';
import { ANR, dropBoxEntry, EXCEPTION, NATIVE_FORMS } from '../../fixtures/crash/forms.js';
import { protoTombstone, readAll } from './support.js';

const folder = mkdtempSync(join(tmpdir(), 'artrun-archives-'));
afterAll(() => rmSync(folder, { recursive: true }));

function zipOf(files: Record<string, string | Buffer>) {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(Buffer.from(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

const BUG_REPORT = {
  'FS/anr_1': ANR,
  'FS/data_app_crash@1.txt.gz': gzipSync(`Process: a\n\n${EXCEPTION}`),
  'FS/data_app_wtf@1.txt': `Process: a\n\n${EXCEPTION}`,
  'FS/state.proto': protoTombstone(),
  'FS/tombstone_00.pb': protoTombstone(),
  'bugreport.txt': NATIVE_FORMS['the Play Console'],
};
const HOLDERS = ['FS/data_app_crash@1.txt.gz', 'FS/tombstone_00.pb', 'bugreport.txt', 'FS/anr_1'];
const holdersOf = ({ crashes, hangs }) => [...crashes, ...hangs].map(({ foundIn }) => foundIn);

test('a zip gives each crash and hang, from a file or a stream, gzipped or in another zip', async () => {
  const zip = await zipOf(BUG_REPORT);
  writeFileSync(join(folder, 'report.zip'), zip);
  writeFileSync(join(folder, 'report.zip.gz'), gzipSync(zip));
  for (const name of ['report.zip', 'report.zip.gz']) {
    expect(holdersOf(await readInput(join(folder, name), expect.fail))).toEqual(HOLDERS);
  }
  expect(holdersOf(await readAll(await zipOf({ 'a.zip': zip })))).toEqual(HOLDERS.map((name) => `a.zip!/${name}`));
});

test('a folder does too, and says what it could not read', async () => {
  const root = join(folder, 'unzipped');
  mkdirSync(join(root, 'FS'), { recursive: true });
  const deep = await zipOf({ 'b.zip': await zipOf({ 'c.zip': await zipOf(BUG_REPORT) }) });
  const files = { ...BUG_REPORT, 'a.zip': deep, 'bad.gz': Buffer.from('1f8b0800ffffffffffffffffffff', 'hex') };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(root, name), content);
  symlinkSync(root, join(root, 'loop'));
  const warnings = [];
  expect(holdersOf(await readInput(root, (text) => void warnings.push(text)))).toEqual(HOLDERS);
  expect(warnings).toEqual([
    'loop is skipped: it is a link',
    expect.stringMatching(/^a.zip!\/b.zip!\/c.zip .* 2 deep/),
    expect.stringMatching(/^bad.gz .* damaged/),
  ]);
});

test('past its limits, an archive is refused', async () => {
  const blank = Buffer.alloc(40 * 1024 ** 2, 'x');
  await expect(readAll(gzipSync(blank))).rejects.toThrow('500 times its size');
  await expect(readAll(await zipOf({ blank }))).rejects.toThrow('500 times its size');

  // The sizes and the count are judged as the archive declares them, before anything is unpacked.
  const many = await zipOf({ a: 'a' });
  for (const at of [-14, -12]) many.writeUInt16LE(MAX_FILES + 1, many.length + at);
  await expect(readAll(many)).rejects.toThrow(`more than ${MAX_FILES} files`);
  const large = await zipOf({ a: 'a', b: 'b' });
  for (const at of [large.indexOf('PK\x01\x02'), large.lastIndexOf('PK\x01\x02')]) {
    for (const field of [20, 24]) large.writeUInt32LE(3 * 1024 ** 3, at + field);
  }
  await expect(readAll(large)).rejects.toThrow('more than 4 GB');
});

test('repeats are counted by process, whatever their messages', async () => {
  const entries = [
    dropBoxEntry('data_app_crash', 1, EXCEPTION),
    dropBoxEntry('data_app_crash', 2, EXCEPTION.replace('Route.kt:7', 'Route.kt:8')),
    dropBoxEntry('data_app_crash', 3, EXCEPTION.replace('no route', 'no way')),
    dropBoxEntry('data_app_crash', 3, EXCEPTION),
  ];
  const { crashes } = await readAll(entries.join(''));
  const groups = groupRepeats(crashes.map((crash) => ({ ...crash, signature: signatureOf(crash) })));
  expect(groups.map(({ reports, count }) => [reports.map(({ pid }) => pid), count])).toEqual([
    [[1, 3, 3], 2],
    [[2], 1],
  ]);
});

test('a cut gzip file and a wrong checksum give what they hold, and are called damaged', async () => {
  const filler = Array.from({ length: 3000 }, (_, index) => `01-01 10:00:01.000 1 1 I Tag: ${index ** 3}\n`).join('');
  const text = `${EXCEPTION}\n${filler}`;
  const zip = await zipOf({ log: text });
  zip[zip.lastIndexOf('PK\x01\x02') + 16] ^= 1;
  for (const [content, cause] of [
    [gzipSync(text).subarray(0, 900), 'cut short'],
    [gzipSync(text).subarray(0, -1), 'cut short'],
    [zip, 'checksum'],
  ]) {
    const warnings = [];
    const { crashes } = await readAll(content, (...warning) => void warnings.push(warning));
    expect([crashes.length, warnings]).toEqual([1, [[expect.stringContaining(cause), 'damaged']]]);
  }
});
