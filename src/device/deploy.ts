// Puts a run's code on a device, pushing only what its cache lacks.
import { createReadStream, statSync } from 'node:fs';
import { posix } from 'node:path';
import { UserError } from '../core/errors.js';
import { finishHash, startHash } from '../core/hash.js';
import { megabytes } from '../core/words.js';
import { compileInBackground, compileNow, planCompilation, type Compilation, type Filter } from './compile.js';
import { addEntries, claimEntries, entryPath, trimDeviceCache, type CacheEntry } from './device-cache.js';
import { ownArchives, type InspectedArchive, type Payload } from './payload.js';
import { isReplaced, sendFiles, withResourceRoots } from './project-files.js';
import type { DeviceSession } from './session.js';

type FolderOf = (entryName: string) => string;

export interface DeployRequest {
  payload: Payload;
  abi: string;
  /** Further folders to make. */
  folders: string[];
  /** `verify` is done after the run, for the next one; `speed` before it. */
  compile: Filter | undefined;
  onProgress: (message: string) => void;
}

export interface Deployment {
  workFolder: string;
  classPath: string[];
  libraryPath: string[];
  /** Whether dex2oat has been over the class path. */
  isCompiled: boolean;
  /** Housekeeping for after the run. */
  finish(preparesNextRun: boolean): Promise<void>;
}

export async function deploy(session: DeviceSession, request: DeployRequest): Promise<Deployment> {
  const { abi } = request;
  const project = request.payload.files;
  const given = [...ownArchives(request.payload), ...request.payload.archives];
  const archives = given.filter((archive) => !isReplaced(archive, project));
  const withLibraries = given.filter((archive) => archive.nativeLibraries.some((library) => library.abi === abi));
  const libraries = withLibraries.map((archive) => libraryEntry(archive, abi));
  const entries = new Map([...archives.map(codeEntry), ...libraries].map((entry) => [entry.name, entry]));
  const filesIn = (folderOf: FolderOf): { path: string; hasCode: boolean }[] =>
    archives.map((archive) => ({ path: `${folderOf(archive.hash)}/${fileNameOf(archive)}`, hasCode: archive.hasCode }));
  const compilationsIn = (folderOf: FolderOf): Compilation[] => {
    const [files, filter] = [filesIn(folderOf), request.compile];
    // Nothing comes before the runner, so what dex2oat makes of it alone serves any new code.
    const first = filter === 'verify' ? planCompilation(session, files.slice(0, 1), abi, filter, folderOf) : undefined;
    return [first ?? [], (filter && planCompilation(session, files, abi, filter, folderOf, first)) ?? []].flat();
  };

  const claims = [...entries.keys(), ...compilationsIn(entryPath).map(({ name }) => name)];
  const claim = await claimEntries(session, [session.filesFolder, ...request.folders], claims);
  const { present, folderOf } = claim;
  const [files, compilations] = [filesIn(folderOf), compilationsIn(folderOf)];
  const missing = [...entries.values()].filter((entry) => !present.has(entry.name));
  const pushed = request.payload.archives.filter(({ hash }) => entries.has(hash) && !present.has(hash));
  if (pushed.length > 0) {
    const size = megabytes(pushed.reduce((sum, archive) => sum + statSync(archive.path).size, 0));
    const labels = [...new Set(pushed.map((archive) => archive.label))];
    const what = labels.length > 3 ? `${labels.length} archives` : labels.join(', ');
    request.onProgress(`pushing ${what} (${size}) to ${session.device.serial}`);
  }
  await Promise.all([
    addEntries(session, claim, missing),
    project && sendFiles(session, project.project, request.onProgress),
  ]);

  const compilation = compilations.at(-1);
  if (compilation?.filter === 'speed' && !present.has(compilation.name)) {
    request.onProgress(`compiling ahead of time on ${session.device.serial}`);
    await compileNow(session, compilation);
    present.add(compilation.name);
  }
  const isUsable = (_: Compilation, index: number): boolean =>
    compilations.slice(0, index + 1).every(({ name }) => present.has(name));
  const compiled = compilations.findLast(isUsable)?.classPath ?? [];
  const uncompiled = compilations.filter(({ name }) => !present.has(name) && claim.isKept(name));
  // Beside the run, since it takes several commands. A device that is lost meanwhile shows elsewhere.
  const trimming = missing.length > 0 ? trimDeviceCache(session).catch(() => {}) : undefined;
  const paths = new Map(archives.map((archive, index) => [archive, compiled[index] ?? files[index]?.path ?? '']));
  return {
    workFolder: session.workFolderOf(request.payload),
    classPath: withResourceRoots(given, paths, project, session.filesFolder),
    libraryPath: libraries.map((entry) => folderOf(entry.name)),
    isCompiled: compiled.length === files.length,
    finish: async (preparesNextRun) => {
      await trimming;
      if (preparesNextRun && uncompiled.length > 0) await compileInBackground(session, uncompiled);
    },
  };
}

/** ART takes a file for raw DEX by its name alone. */
function fileNameOf(archive: InspectedArchive): string {
  return archive.isRawDex ? 'base.dex' : 'base.apk';
}

function codeEntry(archive: InspectedArchive): CacheEntry {
  return {
    name: archive.hash,
    async fill(put) {
      const hash = startHash();
      async function* hashed(): AsyncGenerator<Buffer> {
        for await (const chunk of createReadStream(archive.path, { highWaterMark: 1 << 20 })) {
          hash.update(chunk as Buffer);
          yield chunk;
        }
      }
      await put(fileNameOf(archive), hashed());
      // Other content under this name would be run in its place for as long as the cache keeps it.
      if (finishHash(hash) !== archive.hash) {
        throw new UserError(`${archive.label} changed while it was being pushed`, 'run again once its build is over');
      }
    },
  };
}

/** Libraries are extracted, since the linker takes one from a zip only if it is stored and aligned. */
function libraryEntry(archive: InspectedArchive, abi: string): CacheEntry {
  return {
    name: `${archive.hash}-${abi}`,
    async fill(put) {
      const { withZip } = await import('../core/zip.js');
      await withZip(archive.path, archive.label, async (zip) => {
        for (const library of archive.nativeLibraries) {
          if (library.abi === abi) await put(posix.basename(library.entry), [await zip.read(library.entry)]);
        }
      });
    },
  };
}
