// Copies annotations and constant values. Indexes keep their order from file to file, so what was sorted stays so.
import type { Cursor } from '../cursor.js';
import type { Copy } from './copy.js';
import { NotCopyable } from './not-copyable.js';
import { each, u32, uleb128 } from './section.js';

const Value = { methodType: 0x15, methodHandle: 0x16, array: 0x1c, annotation: 0x1d, null: 0x1e } as const;
const FOUR_BYTES = 3 << 5;
const MAX_DEPTH = 64;

/** The kinds of value that are an index. The last is an enum's constant. */
const INDEXES = new Map<number, keyof Copy['moved']>([
  [0x17, 'string'],
  [0x18, 'type'],
  [0x19, 'field'],
  [0x1a, 'method'],
  [0x1b, 'field'],
]);

export function copyStaticValues(copy: Copy, offset: number): number {
  return offset && copy.to.arrays.add(copyArray(copy, copy.from.at(offset), 0));
}

export function copyDirectory(copy: Copy, offset: number): number {
  if (offset === 0) return 0;
  const cursor = copy.from.at(offset);
  const own = copySet(copy, cursor.u32());
  const [fields, methods, parameters] = [cursor.u32(), cursor.u32(), cursor.u32()];
  const entries = [
    ...cursor.list(fields, () => [copy.moved.field(cursor.u32()), copySet(copy, cursor.u32())]),
    ...cursor.list(methods, () => [copy.moved.method(cursor.u32()), copySet(copy, cursor.u32())]),
    ...cursor.list(parameters, () => [copy.moved.method(cursor.u32()), copySetList(copy, cursor.u32())]),
  ];
  return copy.to.directories.add(each(u32, [own, fields, methods, parameters, ...entries.flat()]));
}

function copySetList(copy: Copy, offset: number): number {
  return copy.to.annotationSetLists.add(copyOffsets(copy, offset, copySet));
}

function copySet(copy: Copy, offset: number): number {
  return offset && copy.to.annotationSets.add(copyOffsets(copy, offset, copyItem));
}

function copyOffsets(copy: Copy, offset: number, copyOne: (copy: Copy, offset: number) => number): number[] {
  const cursor = copy.from.at(offset);
  const copies = cursor.list(cursor.u32(), () => copyOne(copy, cursor.u32()));
  return each(u32, [copies.length, ...copies]);
}

function copyItem(copy: Copy, offset: number): number {
  const cursor = copy.from.at(offset);
  return copy.to.annotations.add([cursor.u8(), ...copyAnnotation(copy, cursor, 0)]);
}

function copyAnnotation(copy: Copy, cursor: Cursor, depth: number): number[] {
  const { moved } = copy;
  const type = moved.type(cursor.uleb128());
  const elements = cursor.list(cursor.uleb128(), () => [
    ...uleb128(moved.string(cursor.uleb128())),
    ...copyValue(copy, cursor, depth + 1),
  ]);
  return [...uleb128(type), ...uleb128(elements.length), ...elements.flat()];
}

function copyArray(copy: Copy, cursor: Cursor, depth: number): number[] {
  const values = cursor.list(cursor.uleb128(), () => copyValue(copy, cursor, depth + 1));
  return [...uleb128(values.length), ...values.flat()];
}

function copyValue(copy: Copy, cursor: Cursor, depth: number): number[] {
  const head = cursor.u8();
  const kind = head & 0x1f;
  if (kind === Value.methodType || kind === Value.methodHandle || depth > MAX_DEPTH) throw new NotCopyable();
  if (kind === Value.array) return [head, ...copyArray(copy, cursor, depth)];
  if (kind === Value.annotation) return [head, ...copyAnnotation(copy, cursor, depth)];
  const bytes = cursor.list(kind >= Value.null ? 0 : (head >> 5) + 1, () => cursor.u8());
  const table = INDEXES.get(kind);
  if (table === undefined) return [head, ...bytes];
  return [kind | FOUR_BYTES, ...u32(copy.moved[table](Buffer.from(bytes).readUIntLE(0, bytes.length)))];
}
