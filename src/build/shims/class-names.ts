// Reads the names that a class file declares or refers to.

const [UTF8, CLASS, NAME_AND_TYPE, METHOD_TYPE] = [1, 7, 12, 16];
/** The bytes that follow each tag of the constant pool, but for UTF8. */
const CONSTANT_SIZES = [0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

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
  const offsets = [0];
  const [names, descriptors] = [new Set<number>(), new Set<number>()];
  let at = 10;
  const next = (): number => bytes.readUInt16BE((at += 2) - 2);
  for (const count = bytes.readUInt16BE(8); offsets.length < count;) {
    const tag = bytes.readUInt8(at++);
    const size = tag === UTF8 ? 2 + bytes.readUInt16BE(at) : (CONSTANT_SIZES[tag] ?? 0);
    offsets.push(at);
    if (tag !== UTF8 && size === 8) offsets.push(at); // A long or a double takes two places.
    if (tag === CLASS || tag === NAME_AND_TYPE) names.add(bytes.readUInt16BE(at));
    if (tag === NAME_AND_TYPE || tag === METHOD_TYPE) descriptors.add(bytes.readUInt16BE(at + size - 2));
    at += size;
  }
  at += 8 + 2 * bytes.readUInt16BE(at + 6);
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
