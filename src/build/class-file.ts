// The little that a build must know about class files.

const MAGIC = 0xcafebabe;
const UTF8 = 1;
const CLASS = 7;
const METHOD_REFS = [10, 11];
/** The bytes that follow each tag of the constant pool, but for UTF8. */
const CONSTANT_SIZES = [0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2];

/** The path at which a class loader looks for this class, or undefined if it is not a class file. */
export function pathOfClass(bytes: Buffer): string | undefined {
  try {
    const pool = constantsOf(bytes);
    return pool && `${nameAt(bytes, pool.offsets, pool.offsets[bytes.readUInt16BE(pool.end + 2)] ?? -1)}.class`;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

export function superclassOf(bytes: Buffer): string | undefined {
  const { offsets = [], end = 0 } = constantsOf(bytes) ?? {};
  const entry = offsets[bytes.readUInt16BE(end + 4)];
  return entry ? nameAt(bytes, offsets, entry) : undefined;
}

/** Those whose members it uses, or that it extends, makes or casts to, as `a/b/C`. */
export function classesNamedBy(bytes: Buffer): string[] {
  const { offsets = [] } = constantsOf(bytes) ?? {};
  return offsets.filter((at) => bytes[at - 1] === CLASS).map((at) => nameAt(bytes, offsets, at));
}

/** As `a/b/C.name(descriptor)`. */
export function methodsCalledBy(bytes: Buffer): string[] {
  const { offsets = [] } = constantsOf(bytes) ?? {};
  const entryAt = (at: number): number => offsets[bytes.readUInt16BE(at)] ?? -1;
  return offsets
    .filter((at) => METHOD_REFS.includes(bytes[at - 1] ?? 0))
    .map((at) => [entryAt(at), entryAt(at + 2), entryAt(at + 2) + 2].map((each) => nameAt(bytes, offsets, each)))
    .map(([owner, name, descriptor]) => `${owner}.${name}${descriptor}`);
}

/** The name of the file that it was compiled from, unless that was stripped. */
export function sourceFileOf(bytes: Buffer): string | undefined {
  const { offsets = [], end = 0 } = constantsOf(bytes) ?? {};
  let at = end + 8 + 2 * bytes.readUInt16BE(end + 6);
  const nextCount = (): number => bytes.readUInt16BE((at += 2) - 2);
  const skipAttribute = (): number => (at += 6 + bytes.readUInt32BE(at + 2));
  for (let fieldsThenMethods = 0; fieldsThenMethods < 2; fieldsThenMethods++) {
    for (let members = nextCount(); members > 0; members--) {
      at += 6;
      for (let attributes = nextCount(); attributes > 0; attributes--) skipAttribute();
    }
  }
  for (let attributes = nextCount(); attributes > 0; attributes--, skipAttribute()) {
    if (nameAt(bytes, offsets, at) === 'SourceFile') return nameAt(bytes, offsets, at + 6);
  }
  return undefined;
}

export function constantsOf(bytes: Buffer): { offsets: number[]; end: number } | undefined {
  if (bytes.readUInt32BE(0) !== MAGIC) return undefined;
  const offsets = [0];
  let at = 10;
  for (const count = bytes.readUInt16BE(8); offsets.length < count;) {
    const tag = bytes.readUInt8(at++);
    const size = tag === UTF8 ? 2 + bytes.readUInt16BE(at) : CONSTANT_SIZES[tag];
    if (!size) return undefined;
    offsets.push(at);
    if (tag !== UTF8 && size === 8) offsets.push(at); // A long or a double takes two places.
    at += size;
  }
  return { offsets, end: at };
}

/** The text whose index is at this offset. */
function nameAt(bytes: Buffer, offsets: number[], at: number): string {
  const name = offsets[bytes.readUInt16BE(at)] ?? -1;
  return decodeName(bytes.subarray(name + 2, name + 2 + bytes.readUInt16BE(name)));
}

/** Modified UTF-8 spells each UTF-16 unit on its own. */
function decodeName(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/[\xc0-\xef][\x80-\xbf]+/g, (sequence) => {
    const [lead = 0, ...rest] = Buffer.from(sequence, 'latin1');
    return String.fromCharCode(rest.reduce((unit, byte) => (unit << 6) | (byte & 0x3f), lead & 0x1f));
  });
}

/** Android has no modules, and loads no class from `META-INF`. */
export function isIgnoredClass(name: string): boolean {
  return name.endsWith('.class') && (name.startsWith('META-INF/') || /(^|\/)module-info\.class$/.test(name));
}

/** `a/b/C` for `a/b/C$D$1.class`. */
export function topLevelClass(name: string): string {
  const stem = name.slice(0, -'.class'.length);
  const dollar = stem.indexOf('$', stem.lastIndexOf('/') + 2);
  return dollar < 0 ? stem : stem.slice(0, dollar);
}
