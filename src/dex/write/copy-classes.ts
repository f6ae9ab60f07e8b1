// Makes a DEX file of copies of some classes, in which certain calls go elsewhere.
import { NO_INDEX, type DexClass } from '../dex-class.js';
import { copyDirectory, copyStaticValues } from './copy-annotations.js';
import { copyCode } from './copy-code.js';
import { startCopy, type Copy, type Move, type Redirects } from './copy.js';
import { IdTables, shortyOf } from './id-tables.js';
import { assemble, newSections, type Sections } from './layout.js';
import { each, u16, u32, uleb128 } from './section.js';
import { descriptorsAt, methodSymbol } from './symbols.js';

/** A class must come after those that it extends or implements. Throws `NotCopyable`. */
export function copyClasses(classes: DexClass[], redirectsIn: Redirects): Buffer {
  const ids = new IdTables();
  const write = (to: Sections): Sections => {
    const copies = new Map(
      [...new Set(classes.map(({ origin }) => origin.dex))].map((dex) => [dex, startCopy(dex, ids, to, redirectsIn)]),
    );
    for (const { origin, offset } of classes) copyClass(copies.get(origin.dex) as Copy, offset);
    writeIds(ids, to);
    return to;
  };
  // Once to learn the symbols, once for the sizes, and once with every index and offset known.
  write(newSections());
  ids.sort();
  return assemble(write(newSections(write(newSections()))));
}

function copyClass(copy: Copy, offset: number): void {
  const { from, ids, to, moved } = copy;
  const cursor = from.at(offset);
  const unlessAbsent = (index: number, move: Move): number => (index === NO_INDEX ? index : move(index));
  const slots = [
    moved.type(cursor.u32()),
    cursor.u32(),
    unlessAbsent(cursor.u32(), moved.type),
    writeTypeList(ids, to, descriptorsAt(from, cursor.u32())),
    unlessAbsent(cursor.u32(), moved.string),
    copyDirectory(copy, cursor.u32()),
    copyMembers(copy, cursor.u32()),
    copyStaticValues(copy, cursor.u32()),
  ];
  to.classes.add(each(u32, slots));
}

function copyMembers(copy: Copy, offset: number): number {
  if (offset === 0) return 0;
  const cursor = copy.from.at(offset);
  const counts = cursor.list(4, () => cursor.uleb128());
  const members = counts.flatMap((count, list) => {
    const isMethod = list >= 2;
    // Each member's index is told as the step from the one before it.
    let [index, last] = [0, 0];
    return cursor.list(count, () => {
      const moved = copy.moved[isMethod ? 'method' : 'field']((index += cursor.uleb128()));
      const step = moved - last;
      last = moved;
      return [
        step,
        cursor.uleb128(),
        ...(isMethod ? [copyCode(copy, methodSymbol(copy.from, index), cursor.uleb128())] : []),
      ];
    });
  });
  return copy.to.classData.add(each(uleb128, counts.concat(...members)));
}

function writeIds(ids: IdTables, to: Sections): void {
  for (const text of ids.strings.entries) to.stringIds.add(u32(to.strings.add(encodeString(text))));
  for (const descriptor of ids.types.entries) to.typeIds.add(u32(ids.string(descriptor)));
  for (const signature of ids.prototypes.entries) {
    const parameters = writeTypeList(ids, to, signature.parameters);
    to.prototypeIds.add(each(u32, [ids.string(shortyOf(signature)), ids.type(signature.returns), parameters]));
  }
  for (const { owner, type, name } of ids.fields.entries)
    to.fieldIds.add([...u16(ids.type(owner)), ...u16(ids.type(type)), ...u32(ids.string(name))]);
  for (const method of ids.methods.entries)
    to.methodIds.add([...u16(ids.type(method.owner)), ...u16(ids.prototype(method)), ...u32(ids.string(method.name))]);
}

function writeTypeList(ids: IdTables, to: Sections, descriptors: string[]): number {
  if (descriptors.length === 0) return 0;
  return to.typeLists.add([...u32(descriptors.length), ...descriptors.flatMap((type) => u16(ids.type(type)))]);
}

/** Modified UTF-8, in which each UTF-16 unit is encoded alone and no byte is zero. */
function encodeString(text: string): number[] {
  const bytes = uleb128(text.length);
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit > 0 && unit < 0x80) bytes.push(unit);
    else if (unit < 0x800) bytes.push(0xc0 | (unit >> 6), 0x80 | (unit & 0x3f));
    else bytes.push(0xe0 | (unit >> 12), 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f));
  }
  return [...bytes, 0];
}
