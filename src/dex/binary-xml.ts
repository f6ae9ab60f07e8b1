// The compiled XML of an APK's manifest (AOSP: ResourceTypes.h).

const Chunk = { strings: 0x001, document: 0x003, elementStart: 0x102, elementEnd: 0x103, resourceIds: 0x180 } as const;
const CHUNK_HEADER_BYTES = 8;
const UTF8_FLAG = 0x100;
const STRING_VALUE = 0x03;

export interface XmlElement {
  /** The names from the root down, as in `manifest/application`. */
  path: string;
  /** Those that are text. Android knows its own by resource id, and a shrinker may have removed their names. */
  attributes: Map<string | number, string>;
}

/** In document order. Throws if the bytes are no such XML. */
export function readBinaryXml(bytes: Buffer): XmlElement[] {
  if (bytes.readUInt16LE(0) !== Chunk.document) throw new Error('it is not compiled XML');
  const elements: XmlElement[] = [];
  const open: string[] = [];
  let strings: Buffer = Buffer.alloc(0);
  let ids: Buffer = Buffer.alloc(0);
  for (let at = bytes.readUInt16LE(2), size; at < bytes.readUInt32LE(4); at += size) {
    size = bytes.readUInt32LE(at + 4);
    if (size < CHUNK_HEADER_BYTES || at + size > bytes.length) throw new Error('it is cut off');
    const chunk = bytes.subarray(at, at + size);
    const [type, body] = [chunk.readUInt16LE(0), chunk.subarray(chunk.readUInt16LE(2))];
    if (type === Chunk.strings) strings = chunk;
    else if (type === Chunk.resourceIds) ids = body;
    else if (type === Chunk.elementEnd) open.pop();
    else if (type === Chunk.elementStart) {
      open.push(stringAt(strings, body.readUInt32LE(4)));
      elements.push({ path: open.join('/'), attributes: attributesOf(body, strings, ids) });
    }
  }
  return elements;
}

function attributesOf(element: Buffer, strings: Buffer, ids: Buffer): XmlElement['attributes'] {
  const [start, size, count] = [element.readUInt16LE(8), element.readUInt16LE(10), element.readUInt16LE(12)];
  const attributes: XmlElement['attributes'] = new Map();
  for (let index = 0; index < count; index++) {
    const attribute = element.subarray(start + index * size);
    if (attribute.readUInt8(15) !== STRING_VALUE) continue;
    const name = attribute.readUInt32LE(4);
    const id = name * 4 < ids.length ? ids.readUInt32LE(name * 4) : 0;
    attributes.set(id || stringAt(strings, name), stringAt(strings, attribute.readUInt32LE(16)));
  }
  return attributes;
}

function stringAt(pool: Buffer, index: number): string {
  if (index >= pool.readUInt32LE(8)) throw new Error('it names a string that it lacks');
  let at = pool.readUInt32LE(20) + pool.readUInt32LE(pool.readUInt16LE(2) + index * 4);
  const unitBytes = pool.readUInt32LE(16) & UTF8_FLAG ? 1 : 2;
  const topBit = 1 << (unitBytes * 8 - 1);
  const unit = (): number => pool.readUIntLE((at += unitBytes) - unitBytes, unitBytes);
  const length = (first = unit()): number => (first < topBit ? first : (first - topBit) * topBit * 2 + unit());
  if (unitBytes === 1) length(); // In characters, before that in bytes.
  const size = length() * unitBytes;
  return pool.toString(unitBytes === 1 ? 'utf8' : 'utf16le', at, at + size);
}
