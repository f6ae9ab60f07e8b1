// Random access to a zip file: an APK, a jar or an AAR.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { promisify } from 'node:util';
import { constants, crc32, inflateRaw } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { messageOf, UserError } from './errors.js';

const MAX_ENTRY_BYTES = 1024 ** 3;
const STORED = 0;

export interface Zip {
  /** The files, in the archive's order, without those whose name leads out of it. */
  names: string[];
  has(name: string): boolean;
  read(name: string): Promise<Buffer>;
}

/** Opens the zip at `path` for the length of `use`. `label` names it in errors. */
export async function withZip<T>(path: string, label: string, use: (zip: Zip) => Promise<T> | T): Promise<T> {
  const damaged = (error: unknown): never => {
    throw new UserError(
      `${label} is truncated, damaged or not a zip archive (${messageOf(error)})`,
      'build or copy it again',
    );
  };
  const reader = new DirectReader();
  try {
    const { file, entries } = await listEntries(reader, path).catch(damaged);
    const read = async (name: string): Promise<Buffer> => {
      const entry = entries.get(name);
      if (entry === undefined) throw new UserError(`${label} holds no ${name}`);
      if (entry.uncompressedSize > MAX_ENTRY_BYTES) throw new UserError(`${name} in ${label} is over the 1 GB limit`);
      return readEntry(reader, file, entry, name).catch(damaged);
    };
    return await use({ names: [...entries.keys()], has: (name) => entries.has(name), read });
  } finally {
    if (reader.descriptor >= 0) closeSync(reader.descriptor);
  }
}

/** yauzl's own reader and streams go to the thread pool for every header and every 16 KB, which slows a first run. */
class DirectReader extends yauzl.RandomAccessReader {
  descriptor = -1;

  override read(buffer: Buffer, offset: number, length: number, at: number, done: (error: Error | null) => void): void {
    try {
      const isShort = readSync(this.descriptor, buffer, offset, length, at) < length;
      process.nextTick(done, isShort ? new Error('unexpected end of file') : null);
    } catch (error) {
      process.nextTick(done, error);
    }
  }
}

async function listEntries(
  reader: DirectReader,
  path: string,
): Promise<{ file: ZipFile; entries: Map<string, Entry> }> {
  reader.descriptor = openSync(path, 'r');
  const file = await yauzl.fromRandomAccessReaderPromise(reader, fstatSync(reader.descriptor).size, {
    autoClose: false,
    // yauzl would give up at one odd name, and take a name without the UTF-8 flag for CP437. ART does neither.
    decodeStrings: false,
  });
  const entries = new Map<string, Entry>();
  for await (const entry of file.eachEntry()) {
    const name = entry.fileNameRaw.toString().replaceAll('\\', '/');
    const isFile = name !== '' && !name.endsWith('/') && yauzl.validateFileName(name) === null;
    if (isFile && !entries.has(name)) entries.set(name, entry);
  }
  return { file, entries };
}

async function readEntry({ descriptor }: DirectReader, file: ZipFile, entry: Entry, name: string): Promise<Buffer> {
  if (!entry.canDecodeFileData()) throw new Error(`${name} is encrypted, or compressed in an unusual way`);
  const { fileDataStart } = await file.readLocalFileHeaderPromise(entry, { minimal: true });
  const stored = Buffer.allocUnsafe(entry.compressedSize);
  readSync(descriptor, stored, 0, stored.length, fileDataStart);
  const room = Math.max(entry.uncompressedSize + 1, constants.Z_MIN_CHUNK);
  const options = { chunkSize: room, maxOutputLength: room };
  const content = entry.compressionMethod === STORED ? stored : await promisify(inflateRaw)(stored, options);
  if (crc32(content) !== entry.crc32) throw new Error(`wrong checksum for ${name}`);
  return content;
}
