// Annotations as DEX encodes them. Elements that have their default value are not stored.
import type { Cursor } from './cursor.js';
import type { DexFile } from './dex-file.js';

const MAX_VALUE_DEPTH = 64;
const MAX_ANNOTATIONS = 1000;
const Visibility = { build: 0, runtime: 1, system: 2 } as const;
const ValueType = {
  byte: 0x00,
  short: 0x02,
  int: 0x04,
  long: 0x06,
  string: 0x17,
  type: 0x18,
  enum: 0x1b,
  array: 0x1c,
  annotation: 0x1d,
  null: 0x1e,
  boolean: 0x1f,
} as const;

/** A class or an enum constant is its name. Kinds that JUnit has no use for, such as floats, are null. */
type Value = string | number | boolean | null | Annotation | Value[];

export class Annotation {
  readonly type: string;
  readonly #dex: DexFile;
  readonly #elementsOffset: number;
  #elements: [string, Value][] | undefined;

  constructor(dex: DexFile, cursor: Cursor) {
    this.type = dex.type(cursor.uleb128());
    this.#dex = dex;
    this.#elementsOffset = cursor.offset;
  }

  string(element = 'value'): string | undefined {
    return this.strings(element)[0];
  }

  strings(element = 'value'): string[] {
    return this.#values(element).filter((value) => typeof value === 'string');
  }

  number(element = 'value'): number | undefined {
    return this.numbers(element)[0];
  }

  numbers(element = 'value'): number[] {
    return this.#values(element).filter((value) => typeof value === 'number');
  }

  boolean(element = 'value'): boolean | undefined {
    return this.#values(element).find((value) => typeof value === 'boolean');
  }

  annotations(element = 'value'): Annotation[] {
    return this.#values(element).filter((value) => value instanceof Annotation);
  }

  #values(element: string): Value[] {
    this.#elements ??= readElements(this.#dex, this.#dex.at(this.#elementsOffset), 0);
    const value = this.#elements.find(([name]) => name === element)?.[1] ?? [];
    return Array.isArray(value) ? value : [value];
  }
}

export interface AnnotationSet {
  /** What reflection sees. */
  runtime: Annotation[];
  /** The `dalvik.annotation` ones, which stand for a class file's attributes. */
  system: Annotation[];
  /** Equal for sets whose `runtime` annotations differ only in their values, as `@Order` does from test to test. */
  typesKey: string;
}

export const NO_ANNOTATIONS: AnnotationSet = { runtime: [], system: [], typesKey: '' };

export function annotationOf(annotations: Annotation[], type: string): Annotation | undefined {
  return annotations.find((annotation) => annotation.type === type);
}

/** The set of the annotations on the way to it, with a branch for each annotation that has followed them. */
interface SetTrie {
  set: AnnotationSet;
  branches?: Map<number, SetTrie>;
}

/**
 * Reads sets by their offset. Equal annotations share an offset, so equal sets can come back as one object, and
 * whatever is memoised by it is worked out once for thousands of generated tests.
 */
export function annotationSetReader(dex: DexFile): (offset: number) => AnnotationSet {
  const root: SetTrie = { set: NO_ANNOTATIONS };
  return (offset) => {
    if (offset === 0) return NO_ANNOTATIONS;
    const count = dex.u32(offset);
    if (count > MAX_ANNOTATIONS) throw dex.damaged(`a declaration has over ${MAX_ANNOTATIONS} annotations`);
    let node = root;
    for (let position = 1; position <= count; position++) {
      const item = dex.u32(offset + position * 4);
      const branches = (node.branches ??= new Map<number, SetTrie>());
      let next = branches.get(item);
      if (next === undefined) branches.set(item, (next = { set: withItem(dex, node.set, item) }));
      node = next;
    }
    return node.set;
  };
}

function withItem(dex: DexFile, set: AnnotationSet, offset: number): AnnotationSet {
  const cursor = dex.at(offset);
  switch (cursor.u8()) {
    case Visibility.build:
      return set;
    case Visibility.runtime: {
      const annotation = new Annotation(dex, cursor);
      return { ...set, runtime: set.runtime.concat(annotation), typesKey: `${set.typesKey}${annotation.type};` };
    }
    case Visibility.system:
      return { ...set, system: set.system.concat(new Annotation(dex, cursor)) };
    default:
      throw dex.damaged('an annotation has no valid visibility');
  }
}

function readElements(dex: DexFile, cursor: Cursor, depth: number): [string, Value][] {
  return cursor.list(cursor.uleb128(), () => [dex.string(cursor.uleb128()), readValue(dex, cursor, depth)]);
}

function readValue(dex: DexFile, cursor: Cursor, depth: number): Value {
  if (depth > MAX_VALUE_DEPTH) throw dex.damaged(`an annotation is nested over ${MAX_VALUE_DEPTH} deep`);
  const tag = cursor.u8();
  const [type, argument] = [tag & 0x1f, tag >> 5];
  if (type === ValueType.null) return null;
  if (type === ValueType.boolean) return argument !== 0;
  if (type === ValueType.array) return cursor.list(cursor.uleb128(), () => readValue(dex, cursor, depth + 1));
  if (type === ValueType.annotation) {
    const annotation = new Annotation(dex, cursor);
    readElements(dex, cursor, depth + 1);
    return annotation;
  }
  let [unsigned, range] = [0, 1];
  for (let left = argument; left >= 0; left--, range *= 256) unsigned += cursor.u8() * range;
  switch (type) {
    case ValueType.byte:
    case ValueType.short:
    case ValueType.int:
    case ValueType.long:
      return unsigned < range / 2 ? unsigned : unsigned - range;
    case ValueType.string:
      return dex.string(unsigned);
    case ValueType.type:
      return dex.type(unsigned);
    case ValueType.enum:
      return dex.field(unsigned).name;
    default:
      return null;
  }
}
