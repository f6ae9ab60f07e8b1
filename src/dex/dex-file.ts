// The tables of one DEX file. Entries are decoded on first use, since most belong to libraries that nobody asks about.
import { countEarly } from '../core/collections.js';
import { decodeNames, ESCAPE_MARK, PRIMITIVES } from '../core/dex-names.js';
import type { UserError } from '../core/errors.js';
import { Cursor, damagedDex } from './cursor.js';
import { readHeaders, type Header, type Table } from './header.js';

export interface Prototype {
  returns: string;
  parameters: string[];
}

export class DexFile {
  readonly header: Header;
  readonly #bytes: Buffer;
  readonly #view: DataView;
  readonly #size: number;
  readonly #label: string;
  readonly #strings: (string | undefined)[];
  readonly #types: (string | undefined)[];
  readonly #prototypes: (Prototype | undefined)[];
  readonly #mentioned = new Map<string, boolean>();
  #originals: ReadonlyMap<string, string> | undefined;

  static readAll(bytes: Buffer, label: string): DexFile[] {
    return readHeaders(bytes, label).map((header) => new DexFile(bytes, header, label));
  }

  private constructor(bytes: Buffer, header: Header, label: string) {
    this.header = header;
    this.#bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.#size = bytes.length;
    this.#label = label;
    this.#strings = new Array<string | undefined>(header.strings.count);
    this.#types = new Array<string | undefined>(header.types.count);
    this.#prototypes = new Array<Prototype | undefined>(header.prototypes.count);
  }

  at(offset: number): Cursor {
    return new Cursor(this.#bytes, offset, this.#label);
  }

  u32(offset: number): number {
    if (offset + 4 > this.#size) throw this.damaged('an item runs past the end');
    return this.#view.getUint32(offset, true);
  }

  /** The offset of an entry. The header's check keeps all of its bytes inside the file. */
  entry(table: Table, index: number): number {
    if (index >= table.count) throw this.damaged('an index is out of range');
    return table.offset + index * table.itemBytes;
  }

  damaged(reason: string): UserError {
    return damagedDex(this.#label, reason);
  }

  /** Here and in types, a name that a build has escaped is as it was written. */
  string(index: number): string {
    return (this.#strings[index] ??= decodeNames(this.rawString(index)));
  }

  /** Whether a name or a string has this ASCII text in it. */
  hasText(text: string): boolean {
    return this.#bytes.includes(text);
  }

  /** From the first ASCII text up to the second. The table of strings is sorted. */
  stringsBetween(from: string, to: string): string[] {
    const indexOf = (text: string): number =>
      countEarly(this.header.strings.count, (each) => this.rawString(each) < text);
    const start = indexOf(from);
    return Array.from({ length: indexOf(to) - start }, (_, index) => this.rawString(start + index));
  }

  escapedNames(): string[] {
    if (!this.hasText(ESCAPE_MARK)) return [];
    return Array.from({ length: this.header.strings.count }, (_, index) => this.rawString(index))
      .filter((text) => text.includes(ESCAPE_MARK) && !text.startsWith('['))
      .map((text) => (/^L.*;$/.test(text) ? this.#javaName(text) : text));
  }

  /** The type as Java spells it: `int`, `com.example.Outer$Inner`, `java.lang.String[]`. */
  type(index: number): string {
    return (this.#types[index] ??= this.#decodeType(index));
  }

  /** Has types that R8 renamed read as their originals. Call it before any type is read. */
  restoreNames(originals: ReadonlyMap<string, string>): void {
    this.#originals = originals;
    this.#mentioned.clear();
  }

  typeList(offset: number): string[] {
    if (offset === 0) return [];
    const cursor = this.at(offset);
    return cursor.list(cursor.u32(), () => this.type(cursor.u16()));
  }

  prototype(index: number): Prototype {
    return (this.#prototypes[index] ??= this.#decodePrototype(index));
  }

  field(index: number): { owner: string; type: string; name: string } {
    const at = this.entry(this.header.fields, index);
    const pair = this.u32(at);
    return { owner: this.type(pair & 0xffff), type: this.type(pair >>> 16), name: this.string(this.u32(at + 4)) };
  }

  method(index: number): { owner: string; prototype: Prototype; name: string } {
    const at = this.entry(this.header.methods, index);
    const pair = this.u32(at);
    return {
      owner: this.type(pair & 0xffff),
      prototype: this.prototype(pair >>> 16),
      name: this.string(this.u32(at + 4)),
    };
  }

  /** Whether the file defines or refers to a class whose name starts so. The table of types is sorted. */
  mentions(namePrefix: string): boolean {
    const isMentioned =
      this.#mentioned.get(namePrefix) ?? (this.#searchTypes(namePrefix) || this.#searchRenamed(namePrefix));
    this.#mentioned.set(namePrefix, isMentioned);
    return isMentioned;
  }

  #decodeType(index: number): string {
    const name = decodeNames(this.#javaName(this.descriptor(index)));
    return this.#originals?.get(name) ?? name;
  }

  #searchRenamed(namePrefix: string): boolean {
    return [...(this.#originals ?? [])].some(
      ([renamed, original]) => original.startsWith(namePrefix) && this.#searchTypes(`${renamed};`),
    );
  }

  #searchTypes(namePrefix: string): boolean {
    const prefix = `L${namePrefix.replaceAll('.', '/')}`;
    const index = countEarly(this.header.types.count, (each) => this.descriptor(each) < prefix);
    return index < this.header.types.count && this.descriptor(index).startsWith(prefix);
  }

  #decodePrototype(index: number): Prototype {
    const at = this.entry(this.header.prototypes, index);
    return { returns: this.type(this.u32(at + 4)), parameters: this.typeList(this.u32(at + 8)) };
  }

  descriptor(typeIndex: number): string {
    return this.rawString(this.u32(this.entry(this.header.types, typeIndex)));
  }

  #javaName(descriptor: string): string {
    if (descriptor.startsWith('L') && descriptor.endsWith(';')) return descriptor.slice(1, -1).replaceAll('/', '.');
    let dimensions = 0;
    while (descriptor[dimensions] === '[') dimensions++;
    if (dimensions > 0) return this.#javaName(descriptor.slice(dimensions)) + '[]'.repeat(dimensions);
    const primitive = PRIMITIVES.get(descriptor);
    if (primitive === undefined) throw this.damaged('a type has no valid name');
    return primitive;
  }

  /** As the file spells it. */
  rawString(index: number): string {
    const bytes = this.#bytes;
    const start = this.u32(this.entry(this.header.strings, index)) + 1;
    const length = bytes[start - 1] ?? 0;
    const isShortAscii = length < 0x80 && bytes[start + length] === 0;
    return isShortAscii ? bytes.toString('latin1', start, start + length) : this.#decodeUnits(this.at(start - 1));
  }

  /** Modified UTF-8, in which each UTF-16 unit is encoded alone and no byte is zero. */
  #decodeUnits(cursor: Cursor): string {
    const length = cursor.uleb128();
    const units = cursor.list(length, () => {
      const first = cursor.u8();
      if (first === 0) throw this.damaged('a string is shorter than its length');
      if (first < 0x80) return first;
      if (first < 0xe0) return ((first & 0x1f) << 6) | (cursor.u8() & 0x3f);
      return ((first & 0x0f) << 12) | ((cursor.u8() & 0x3f) << 6) | (cursor.u8() & 0x3f);
    });
    if (cursor.u8() !== 0) throw this.damaged('a string is longer than its length');
    return units.map((unit) => String.fromCharCode(unit)).join('');
  }
}
