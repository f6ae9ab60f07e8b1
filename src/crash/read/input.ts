// Reads all that a user may hand over: a file, a stream, a zip archive or a folder.
import { createReadStream, createWriteStream } from 'node:fs';
import { opendir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import type { Entry } from 'yauzl';
import { withScratchFolder } from '../../build/files.js';
import { messageOf, UserError } from '../../core/errors.js';
import type { Findings, Warn } from '../../events/crash.js';
import { Allowance, checkPacking, PastLimit } from './allowance.js';
import { readStream, type Reading } from './read.js';
import { Shelf } from './shelf.js';

/** A bug report that was zipped again to be sent. */
const MAX_ZIP_DEPTH = 2;
/** Code, and DropBox's entries that hold a trace although nothing crashed. */
const NO_REPORT = /\.(?:apk|aab|aar|jar)$|(?:_wtf|_strictmode|_lowmem)@\d+\.txt(?:\.gz)?$/;

/** `input` is a path or a stream. */
export async function readInput(input: string | Readable, warn: Warn): Promise<Findings> {
  const walk = new Walk(warn);
  if (typeof input !== 'string') await walk.file(input, undefined, 0);
  else if ((await stat(input)).isDirectory()) await walk.folder(input);
  else await walk.file(createReadStream(input), undefined, 0, (await stat(input)).isFile() ? input : undefined);
  return walk.shelf.finish(warn);
}

class Walk {
  readonly shelf = new Shelf();
  readonly #allowance = new Allowance();
  readonly #warn: Warn;

  constructor(warn: Warn) {
    this.#warn = warn;
  }

  /** `name` is undefined for the input itself. With a `path`, a zip archive need not be copied to be read. */
  async file(content: Readable, name: string | undefined, depth: number, path?: string): Promise<void> {
    let isGzipped = false;
    const reading: Reading = {
      shelf: this.shelf,
      warn: (message, kind) => this.#warn(name === undefined ? message : `${name}: ${message}`, kind),
      onUnpacked: (bytes) => {
        isGzipped = true;
        this.#allowance.takeBytes(bytes);
      },
      readZip: (bytes) => {
        if (depth >= MAX_ZIP_DEPTH) throw new UserError(`zip archives are read only ${MAX_ZIP_DEPTH} deep`);
        return path === undefined || isGzipped ? this.#zipStream(bytes, name, depth) : this.#zip(path, name, depth);
      },
      skipsBinary: name !== undefined && !/tombstone[^/]*$|\.pb(?:\.gz)?$/i.test(name),
    };
    this.shelf.crashes.file = name;
    await readStream(content, reading);
  }

  async folder(root: string): Promise<void> {
    const [folders, files] = [[''], [] as string[]];
    // Links are not followed, so the walk cannot go in a circle.
    for (const folder of folders) {
      await this.#orSkip(folder || root, async () => {
        for await (const entry of await opendir(join(root, folder))) {
          this.#allowance.takeFiles(1);
          const name = folder ? `${folder}/${entry.name}` : entry.name;
          if (entry.isDirectory() && entry.name !== '.git') folders.push(name);
          else if (entry.isSymbolicLink()) this.#warn(`${name} is skipped: it is a link`);
          else if (entry.isFile() && !NO_REPORT.test(name)) files.push(name);
        }
      });
    }
    for (const name of files) {
      await this.#orSkip(name, async () => this.#allowance.takeBytes((await stat(join(root, name))).size));
    }
    for (const name of files.sort()) {
      const path = join(root, name);
      await this.#orSkip(name, () => this.file(createReadStream(path), name, 0, path));
    }
  }

  async #zip(path: string, outer: string | undefined, depth: number): Promise<void> {
    const damaged = (error: unknown): never => {
      if (error instanceof UserError) throw error;
      throw new UserError(`the zip archive is truncated or damaged (${messageOf(error)})`, 'copy it again');
    };
    const { default: yauzl } = await import('yauzl');
    const zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false }).catch(damaged);
    // The sizes that an archive declares can be trusted, as yauzl ends an entry that goes past its own.
    const list = async (): Promise<Entry[]> => {
      this.#allowance.takeFiles(zip.entryCount);
      const entries: Entry[] = [];
      for await (const entry of zip.eachEntry()) {
        this.#allowance.takeBytes(entry.uncompressedSize);
        checkPacking(entry.compressedSize, entry.uncompressedSize);
        entries.push(entry);
      }
      return entries;
    };
    try {
      for (const entry of await list().catch(damaged)) {
        const name = (outer === undefined ? '' : `${outer}!/`) + entry.fileNameRaw.toString();
        if (entry.uncompressedSize === 0 || NO_REPORT.test(name)) continue;
        const read = async (): Promise<void> =>
          this.file(Readable.from(checked(await zip.openReadStreamPromise(entry), entry)), name, depth + 1);
        await this.#orSkip(name, read);
      }
    } finally {
      zip.close();
    }
  }

  async #zipStream(bytes: AsyncIterable<Buffer>, name: string | undefined, depth: number): Promise<void> {
    const allowance = this.#allowance;
    async function* counted(): AsyncIterable<Buffer> {
      for await (const chunk of bytes) {
        allowance.takeBytes(chunk.length);
        yield chunk;
      }
    }
    await withScratchFolder(async (scratch) => {
      await pipeline(counted(), createWriteStream(join(scratch, 'zip')));
      await this.#zip(join(scratch, 'zip'), name, depth);
    });
  }

  /** One file that cannot be read is no reason to give up the others. */
  async #orSkip(name: string, read: () => Promise<void>): Promise<void> {
    try {
      await read();
    } catch (error) {
      if (error instanceof PastLimit) throw error;
      this.#warn(`${name} could not be read to its end: ${messageOf(error)}`, 'damaged');
    }
  }
}

/** yauzl leaves the checksum to its caller. */
async function* checked(content: AsyncIterable<Buffer>, entry: Entry): AsyncIterable<Buffer> {
  let sum = 0;
  for await (const chunk of content) {
    sum = crc32(chunk, sum);
    yield chunk;
  }
  if (sum !== entry.crc32) throw new UserError('its checksum is wrong, so the zip archive is damaged');
}
