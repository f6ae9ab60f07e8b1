// Rewrites templates/android-api/levels.txt.br from the API database in R8's jar. Usage: tsx scripts/build-api-table.ts R8_JAR
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { brotliCompressSync } from 'node:zlib';
import { withZip } from '../src/core/zip.js';
import { API_TABLE_FILE, LISTED_MEMBERS } from '../src/crash/diagnose/api-table.js';

// After the header come a count of strings, their slots, two hash tables of slots, and the payload that slots point into.
const HEADER = 'r8-apidatabase\0\0\0\x01';
const SLOT_BYTES = 6;
const [STRING_BUCKETS, API_BUCKETS] = [2 ** 17, 2 ** 18];
const Kind = { type: 0, field: 1, method: 2 } as const;

const [jar] = process.argv.slice(2);
if (jar === undefined) throw new Error('name the jar of com.android.tools:r8');
const database = await withZip(jar, jar, (zip) => zip.read('resources/api_database.ser'));
if (database.toString('latin1', 0, HEADER.length) !== HEADER) throw new Error('the database has another format');

const strings = HEADER.length + 4;
const buckets = strings + (database.readUInt32BE(HEADER.length) + STRING_BUCKETS) * SLOT_BYTES;
const payload = buckets + API_BUCKETS * SLOT_BYTES;

function slot(table: number, index: number): Buffer {
  const at = table + index * SLOT_BYTES;
  const start = payload + database.readInt32BE(at);
  return database.subarray(start, start + database.readUInt16BE(at + 4));
}

/** The class's own level is under the empty name. */
const levelsByClass = new Map<string, Map<string, number>>();

function add(reference: Buffer, level: number): void {
  // Each string ends in a zero.
  const text = (at: number): string => slot(strings, reference.readUInt16BE(at)).subarray(0, -1).toString();
  const className = text(1).slice(1, -1).replaceAll('/', '.');
  const levels = levelsByClass.get(className) ?? new Map<string, number>();
  levelsByClass.set(className, levels);
  if (reference[0] === Kind.type) levels.set('', level);
  else if (!LISTED_MEMBERS.test(className)) return;
  else if (reference[0] === Kind.field) levels.set(text(3), level);
  else {
    const types = Array.from({ length: (reference.length - 5) / 2 }, (_, index) => text(5 + 2 * index));
    levels.set(`${text(3)}(${types.slice(0, -1).join('')})${types.at(-1)}`, level);
  }
}

for (let index = 0; index < API_BUCKETS; index++) {
  const bucket = slot(buckets, index);
  for (let at = 0; at < bucket.length;) {
    const end = at + 2 + bucket.readUInt16BE(at);
    // The lowest bit marks a minor release, such as 36.1, whose API the next level is the first to be sure of.
    add(bucket.subarray(at + 2, end), Math.ceil(bucket.readUInt8(end) / 2));
    at = end + 1;
  }
}

const lines = [...levelsByClass.keys()].sort().map((className) => {
  const levels = [...(levelsByClass.get(className) ?? [])].map(([member, level]) => `${member}=${level}`);
  return [className, ...levels.sort()].join(' ');
});
mkdirSync(dirname(API_TABLE_FILE), { recursive: true });
writeFileSync(API_TABLE_FILE, brotliCompressSync(`${lines.join('\n')}\n`));
