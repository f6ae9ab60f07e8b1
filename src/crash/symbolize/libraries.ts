// Finds the native libraries in folders and archives.
import { stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { glob } from 'tinyglobby';
import { ifPossible } from '../../core/cache/disk.js';
import { UserError } from '../../core/errors.js';
import { headOf } from '../../core/file-blocks.js';
import { withZip } from '../../core/zip.js';
import { ELF_HEAD_BYTES, type ElfIdentity, identifyElf } from './elf.js';

export interface Library extends ElfIdentity {
  /** Its name on the device. */
  name: string;
  /** Where the user knows it to be. */
  label: string;
  /** A file that holds it, made in `scratch` if it is in an archive. */
  unpack(scratch: string): Promise<string>;
}

const ARCHIVE = /\.(?:apk|aar|aab|zip)$/i;
const DEBUG_SUFFIX = /\.(?:sym|dbg|debug)$/;
const LIBRARY = /\.so(?:\.(?:sym|dbg|debug|\d+))?$/;

/** `otherNames` are files that are wanted though not named as libraries are, such as executables. */
export async function findLibraries(paths: string[], otherNames: Set<string>): Promise<Library[]> {
  const libraries: Library[] = [];
  for (const path of paths) {
    const stats = await stat(path).catch(() => {
      throw new UserError(
        `no such file or folder: ${path}`,
        '--symbols takes a folder of unstripped libraries, or an APK',
      );
    });
    if (!stats.isDirectory()) {
      const library = fromFile(path);
      libraries.push(...(library.length > 0 ? library : await fromArchive(path)));
      continue;
    }
    for (const name of (await glob('**', { cwd: path, dot: true })).sort()) {
      const file = join(path, name);
      // A build folder may hold a half-written archive, which is no reason to stop.
      if (ARCHIVE.test(name)) libraries.push(...(await fromArchive(file).catch(() => [])));
      else if (LIBRARY.test(name) || otherNames.has(basename(name))) libraries.push(...fromFile(file));
    }
  }
  return libraries;
}

function fromFile(path: string): Library[] {
  const head = ifPossible(() => headOf(path, ELF_HEAD_BYTES));
  if (head === undefined) throw new UserError(`cannot read ${path}`, 'check its permissions');
  const identity = identifyElf(head);
  return identity ? [{ ...identity, name: deviceName(path), label: path, unpack: () => Promise.resolve(path) }] : [];
}

function fromArchive(path: string): Promise<Library[]> {
  return withZip(path, path, async (zip) => {
    const libraries: Library[] = [];
    for (const entry of zip.names.filter((name) => LIBRARY.test(name))) {
      const identity = identifyElf((await zip.read(entry)).subarray(0, ELF_HEAD_BYTES));
      const unpack = async (scratch: string): Promise<string> => {
        const file = join(scratch, 'library.so');
        await writeFile(file, await withZip(path, path, (again) => again.read(entry)));
        return file;
      };
      if (identity) libraries.push({ ...identity, name: deviceName(entry), label: `${path}!/${entry}`, unpack });
    }
    return libraries;
  });
}

function deviceName(path: string): string {
  return basename(path).replace(DEBUG_SUFFIX, '');
}
