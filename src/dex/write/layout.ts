// Where each kind of item lies in a new DEX file, and the header and map that say so.
import { createHash } from 'node:crypto';
import { adler32, HEADER_BYTES, LITTLE_ENDIAN } from '../header.js';
import { each, Section, u16, u32 } from './section.js';

/** In the file's order. Class data comes last, since only its size depends on where the others lie. */
const KINDS = {
  ...{ stringIds: 1, typeIds: 2, prototypeIds: 3, fieldIds: 4, methodIds: 5, classes: 6 },
  ...{ strings: 0x2002, typeLists: 0x1001, debugInfo: 0x2003, code: 0x2001, annotations: 0x2004 },
  ...{ annotationSets: 0x1003, annotationSetLists: 0x1002, directories: 0x2006, arrays: 0x2005, classData: 0x2000 },
};
const UNALIGNED = [KINDS.strings, KINDS.debugInfo, KINDS.annotations, KINDS.arrays, KINDS.classData];
const MAP_KIND = 0x1000;
const ID_TABLES = 6;
/** The first with default methods. */
const MAGIC = 'dex\n037\0';

export type Sections = Record<keyof typeof KINDS, Section>;

/** Empty ones, each with room for what its namesake in `measured` holds. */
export function newSections(measured?: Sections): Sections {
  let start = HEADER_BYTES;
  const entries = Object.entries(KINDS).map(([name, kind]) => {
    const section = new Section(kind, start, !UNALIGNED.includes(kind));
    start += aligned(measured?.[name as keyof Sections].bytes.length ?? 0);
    return [name, section];
  });
  return Object.fromEntries(entries) as Sections;
}

export function assemble(sections: Sections): Buffer {
  const all = Object.values(sections);
  const map = new Section(MAP_KIND, aligned(sections.classData.end), true);
  const listed = [{ kind: 0, count: 1, start: 0 }, ...all, { kind: MAP_KIND, count: 1, start: map.start }].filter(
    ({ count }) => count > 0,
  );
  map.add([
    ...u32(listed.length),
    ...listed.flatMap(({ kind, count, start }) => [...u16(kind), ...u16(0), ...u32(count), ...u32(start)]),
  ]);
  const file = Buffer.alloc(map.end);
  for (const { bytes, start } of [...all, map]) file.set(bytes, start);
  const tables = all.slice(0, ID_TABLES).flatMap(({ count, start }) => [count, count > 0 ? start : 0]);
  const data = [map.end - sections.strings.start, sections.strings.start];
  file.write(MAGIC, 'latin1');
  file.set(each(u32, [map.end, HEADER_BYTES, LITTLE_ENDIAN, 0, 0, map.start, ...tables, ...data]), 32);
  createHash('sha1').update(file.subarray(32)).digest().copy(file, 12);
  file.writeUInt32LE(adler32(file.subarray(12)), 8);
  return file;
}

function aligned(offset: number): number {
  return Math.ceil(offset / 4) * 4;
}
