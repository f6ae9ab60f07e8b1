// Tells whether what is in the cache is still what was put there.
import { readdirSync, readFileSync, statSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { writeFileAtomically } from '../atomic-file.js';
import { blocksOf } from '../file-blocks.js';
import { ifPossible } from './disk.js';

const CHECKSUM_BYTES = 4;
/** Below this size, reading a file costs too little to rely on its time stamps. */
const MIN_TRUSTED_BYTES = 256 * 1024;

interface ListedFile {
  name: string;
  checksum: number;
  /** Only for a large file. */
  stamp?: string;
}

/** Writes a file that starts with the checksum of the rest. */
export function writeSealed(path: string, content: string | Uint8Array): void {
  const sealed = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), Buffer.from(content)]);
  sealed.writeUInt32LE(sealOf(sealed.subarray(CHECKSUM_BYTES)));
  writeFileAtomically(path, sealed);
}

/** Undefined if the file is missing or damaged. */
export function readSealed(path: string): Buffer | undefined {
  const sealed = ifPossible(() => readFileSync(path));
  if (sealed === undefined || sealed.length < CHECKSUM_BYTES) return undefined;
  const content = sealed.subarray(CHECKSUM_BYTES);
  return sealed.readUInt32LE() === sealOf(content) ? content : undefined;
}

/** It starts from 1, so that a few zero bytes, as a power cut leaves them, are no sealed empty file. */
function sealOf(content: Uint8Array): number {
  return content.length === 0 ? 1 : crc32(content, 1);
}

/** Where an entry's files are, apart from its manifest. */
export function filesOf(entry: string): string {
  return join(entry, 'files');
}

export function writeManifest(entry: string): void {
  const listed = readdirSync(filesOf(entry), { recursive: true, encoding: 'utf8' }).flatMap((name): ListedFile[] => {
    const path = join(filesOf(entry), name);
    const stats = statSync(path);
    return stats.isFile() ? [{ name, checksum: checksumOf(path), stamp: stampOf(stats) }] : [];
  });
  writeSealed(join(entry, 'manifest'), JSON.stringify(listed));
}

/** A large file is read only if its stamp is new, as after a CI server has restored the cache, and then just once. */
export function matchesManifest(entry: string): boolean {
  const manifest = readSealed(join(entry, 'manifest'))?.toString();
  if (manifest === undefined || !ifPossible(() => statSync(filesOf(entry)).isDirectory())) return false;
  const found: ListedFile[] = [];
  for (const { name, checksum, stamp: listedStamp } of JSON.parse(manifest) as ListedFile[]) {
    const path = join(filesOf(entry), name);
    const stamp = ifPossible(() => stampOf(statSync(path)));
    const isUntouched = stamp !== undefined && stamp === listedStamp;
    if (!isUntouched && ifPossible(() => checksumOf(path)) !== checksum) return false;
    found.push({ name, checksum, stamp });
  }
  const current = JSON.stringify(found);
  if (current !== manifest) ifPossible(() => writeSealed(join(entry, 'manifest'), current));
  return true;
}

/** No tool can set the change time back. */
function stampOf({ size, ino, mtimeMs, ctimeMs }: Stats): string | undefined {
  return size < MIN_TRUSTED_BYTES ? undefined : [size, ino, mtimeMs, ctimeMs].join();
}

function checksumOf(path: string): number {
  let checksum = 0;
  for (const block of blocksOf(path)) checksum = crc32(block, checksum);
  return checksum;
}
