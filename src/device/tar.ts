// Writes the plain kind of tar that toybox unpacks on every Android from 7 on: ustar headers, and GNU's long names.

const BLOCK_BYTES = 512;
const NAME_BYTES = 100;

export const TAR_END = Buffer.alloc(2 * BLOCK_BYTES);

export function tarFolder(name: string, mode: number): Buffer[] {
  return entry(`${name}/`, '5', mode, Buffer.alloc(0));
}

export function tarFile(name: string, content: Buffer, mode: number): Buffer[] {
  return entry(name, '0', mode, content);
}

function entry(name: string, type: string, mode: number, content: Buffer): Buffer[] {
  const isLong = Buffer.byteLength(name) >= NAME_BYTES;
  const header = Buffer.alloc(BLOCK_BYTES);
  const number = (value: number, offset: number, digits: number): number =>
    header.write(value.toString(8).padStart(digits, '0'), offset);
  header.write(name, 0, NAME_BYTES - 1);
  number(mode, 100, 7);
  number(0, 108, 7);
  number(0, 116, 7);
  number(content.length, 124, 11);
  number(Math.floor(Date.now() / 1000), 136, 11);
  header.write(`        ${type}`, 148);
  header.write('ustar  ', 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header[148 + number(checksum, 148, 6)] = 0;
  const padding = Buffer.alloc((BLOCK_BYTES - (content.length % BLOCK_BYTES)) % BLOCK_BYTES);
  return [...(isLong ? entry('././@LongLink', 'L', mode, Buffer.from(`${name}\0`)) : []), header, content, padding];
}
