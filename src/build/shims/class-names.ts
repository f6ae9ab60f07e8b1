// Reads the names that a class file declares or refers to.
import { constantsOf } from '../class-file.js';

const [CLASS, NAME_AND_TYPE, METHOD_TYPE] = [7, 12, 16];

/** The names of classes and members. One that is damaged has none, and is left for d8 to refuse. */
export function namesIn(bytes: Buffer): string[] {
  try {
    return readNames(bytes);
  } catch (error) {
    if (error instanceof RangeError) return [];
    throw error;
  }
}

function readNames(bytes: Buffer): string[] {
  const { offsets = [], end = -1 } = constantsOf(bytes) ?? {};
  const [names, descriptors] = [new Set<number>(), new Set<number>()];
  for (const entry of offsets) {
    const tag = bytes[entry - 1];
    if (tag === CLASS || tag === NAME_AND_TYPE) names.add(bytes.readUInt16BE(entry));
    if (tag === NAME_AND_TYPE || tag === METHOD_TYPE)
      descriptors.add(bytes.readUInt16BE(tag === METHOD_TYPE ? entry : entry + 2));
  }
  let at = end + 8 + 2 * bytes.readUInt16BE(end + 6);
  const next = (): number => bytes.readUInt16BE((at += 2) - 2);
  for (let table = 0; table < 2; table++) {
    for (let members = next(); members > 0; members--) {
      at += 2;
      names.add(next());
      descriptors.add(next());
      for (let attributes = next(); attributes > 0; attributes--) at += 6 + bytes.readUInt32BE(at + 2);
    }
  }
  const text = (index: number): string => {
    const start = offsets[index] ?? -1;
    return bytes.toString('utf8', start + 2, start + 2 + bytes.readUInt16BE(start));
  };
  return [
    ...[...names].map(text).filter((name) => name !== '<init>' && name !== '<clinit>'),
    ...[...descriptors].flatMap((index) => text(index).match(/L[^;]*/g) ?? []),
  ];
}
