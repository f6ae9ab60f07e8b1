// Checks the headers of a DEX file. From version 041 a file is a container of several, which share their data.
import { deflateSync } from 'node:zlib';
import { API_LEVEL_BY_DEX_VERSION } from '../core/api-levels.js';
import { UserError } from '../core/errors.js';
import { damagedDex } from './cursor.js';

export const HEADER_BYTES = 0x70;
export const LITTLE_ENDIAN = 0x12345678;
const CONTAINER_VERSION = '041';

export interface Table {
  count: number;
  offset: number;
  itemBytes: number;
}

export interface Header {
  minApiLevel: number;
  /** Its size, checksum and SHA-1, which together stand for its content. */
  signature: string;
  strings: Table;
  types: Table;
  prototypes: Table;
  fields: Table;
  methods: Table;
  classes: Table;
}

export function startsLikeDex(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 4) === 'dex\n';
}

export function readHeaders(bytes: Buffer, label: string): Header[] {
  const headers: Header[] = [];
  let start = 0;
  do {
    const rest = bytes.subarray(start);
    if (rest.length < HEADER_BYTES) throw truncated(label, bytes.length, start + HEADER_BYTES);
    if (!startsLikeDex(rest) || rest[7] !== 0) throw damagedDex(label, 'it has no DEX header');
    const version = rest.toString('latin1', 4, 7);
    const minApiLevel = API_LEVEL_BY_DEX_VERSION.get(version);
    if (minApiLevel === undefined) {
      throw new UserError(
        `${label} has the unknown DEX version ${JSON.stringify(version)}`,
        'artrun reads versions 035 to 041: build it again, with a lower --min-api if need be',
      );
    }
    const size = rest.readUInt32LE(0x20);
    if (size > rest.length) throw truncated(label, bytes.length, start + size);
    if (size < HEADER_BYTES || rest.readUInt32LE(0x28) !== LITTLE_ENDIAN) throw damagedDex(label, 'bad header');
    if (adler32(rest.subarray(12, size)) !== rest.readUInt32LE(8)) throw damagedDex(label, 'wrong checksum');
    const table = (at: number, itemBytes: number): Table => {
      const [count, offset] = [rest.readUInt32LE(at), rest.readUInt32LE(at + 4)];
      if (offset + count * itemBytes > bytes.length) throw damagedDex(label, 'a table runs past the end');
      return { count, offset, itemBytes };
    };
    headers.push({
      minApiLevel,
      signature: rest.toString('hex', 8, 0x24),
      strings: table(0x38, 4),
      types: table(0x40, 4),
      prototypes: table(0x48, 12),
      fields: table(0x50, 8),
      methods: table(0x58, 8),
      classes: table(0x60, 32),
    });
    if (version !== CONTAINER_VERSION) break;
    const containerSize = size >= HEADER_BYTES + 4 ? rest.readUInt32LE(HEADER_BYTES) : 0;
    if (containerSize > bytes.length) throw truncated(label, bytes.length, containerSize);
    start += size;
  } while (start < bytes.length);
  return headers;
}

function truncated(label: string, size: number, expected: number): UserError {
  return new UserError(`${label} is truncated: it has ${size} of ${expected} bytes`, 'build or copy it again');
}

/** Node has no call for Adler-32, but every zlib stream ends with it, and level 0 only copies. */
export function adler32(bytes: Buffer): number {
  const stream = deflateSync(bytes, { level: 0, chunkSize: Math.ceil(bytes.length * 1.01) + 1024 });
  return stream.readUInt32BE(stream.length - 4);
}
