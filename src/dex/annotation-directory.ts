// Which annotations a class and each of its members have.
import { NO_ANNOTATIONS, type AnnotationSet } from './annotation.js';
import type { ClassOrigin } from './class-origin.js';

const HEADER_BYTES = 16;
const ENTRY_BYTES = 8;

/** A class's fields, like its methods, have consecutive indexes in the DEX file, so an array holds their sets. */
export interface MemberAnnotations {
  firstIndex: number;
  sets: (AnnotationSet | undefined)[];
  /** One set for each combination of annotation types. */
  representatives: AnnotationSet[];
}

export interface Directory {
  own: AnnotationSet;
  fields: MemberAnnotations;
  methods: MemberAnnotations;
}

const NONE: MemberAnnotations = { firstIndex: 0, sets: [], representatives: [] };

export function readDirectory(origin: ClassOrigin, offset: number): Directory {
  if (offset === 0) return { own: NO_ANNOTATIONS, fields: NONE, methods: NONE };
  const { dex, readAnnotations } = origin;
  const fieldsEnd = offset + HEADER_BYTES + dex.u32(offset + 4) * ENTRY_BYTES;
  return {
    own: readAnnotations(dex.u32(offset)),
    fields: readEntries(origin, offset + HEADER_BYTES, fieldsEnd),
    methods: readEntries(origin, fieldsEnd, fieldsEnd + dex.u32(offset + 8) * ENTRY_BYTES),
  };
}

export function annotationsAt({ firstIndex, sets }: MemberAnnotations, index: number): AnnotationSet {
  return sets[index - firstIndex] ?? NO_ANNOTATIONS;
}

function readEntries({ dex, readAnnotations }: ClassOrigin, start: number, end: number): MemberAnnotations {
  if (start === end) return NONE;
  const firstIndex = dex.u32(start);
  const sets: AnnotationSet[] = [];
  const byTypes = new Map<string, AnnotationSet>();
  for (let at = start; at < end; at += ENTRY_BYTES) {
    const set = readAnnotations(dex.u32(at + 4));
    sets[dex.u32(at) - firstIndex] = set;
    if (!byTypes.has(set.typesKey)) byTypes.set(set.typesKey, set);
  }
  return { firstIndex, sets, representatives: [...byTypes.values()] };
}

/** Whether reflection shows an annotation on a parameter of any of the class's methods. */
export function annotatesParameters({ dex, readAnnotations }: ClassOrigin, offset: number): boolean {
  if (offset === 0) return false;
  const cursor = dex.at(offset + HEADER_BYTES + (dex.u32(offset + 4) + dex.u32(offset + 8)) * ENTRY_BYTES);
  const lists = cursor.list(dex.u32(offset + 12), () => (cursor.u32(), dex.at(cursor.u32())));
  return lists.some((list) =>
    list.list(list.u32(), () => readAnnotations(list.u32())).some(({ runtime }) => runtime.length > 0),
  );
}
