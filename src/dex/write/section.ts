// The items of one kind in a DEX file that is being written.
export class Section {
  readonly kind: number;
  readonly start: number;
  readonly bytes: number[] = [];
  count = 0;
  readonly #isAligned: boolean;

  /** `kind` is its code in the file's map, and `start` its offset, a multiple of four. */
  constructor(kind: number, start: number, isAligned: boolean) {
    this.kind = kind;
    this.start = start;
    this.#isAligned = isAligned;
  }

  get end(): number {
    return this.start + this.bytes.length;
  }

  /** Returns the item's offset. */
  add(item: number[]): number {
    while (this.#isAligned && this.bytes.length % 4 !== 0) this.bytes.push(0);
    const offset = this.end;
    for (const byte of item) this.bytes.push(byte);
    this.count++;
    return offset;
  }
}

export function u16(value: number): number[] {
  return [value & 0xff, (value >>> 8) & 0xff];
}

export function u32(value: number): number[] {
  return [value & 0xff, (value >>> 8) & 0xff, (value >>> 16) & 0xff, value >>> 24];
}

export function uleb128(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...uleb128(value >>> 7)];
}

/** As `flatMap`, which takes many times as long. */
export function each(encode: (value: number) => number[], values: number[]): number[] {
  const bytes: number[] = [];
  for (const value of values) bytes.push(...encode(value));
  return bytes;
}
