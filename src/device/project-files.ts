// Sends a project's files. They wait in the device's cache as a few tars, so that an edit sends only the one that it
// touches, and every run unpacks a copy of its own, so that nothing a test does to them reaches the next.
import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { finishHash, hashFile, hashValue, startHash } from '../core/hash.js';
import { unlessGone, type ProjectFile, type ProjectFiles } from '../core/project-files.js';
import { cannotWrite, type CacheEntry } from './device-cache.js';
import type { InspectedArchive } from './payload.js';
import type { DeviceSession } from './session.js';
import { TAR_END, tarFile, tarFolder } from './tar.js';

const BUCKET_BYTES = 256 * 1024;
const MAX_BUCKETS = 32;
/** A file of this size travels alone. */
const LARGE_BYTES = 4 * 1024 ** 2;
const UNPACK_TIMEOUT_MS = 600_000;
const TAR = 'files.tar';

export interface FileEntry extends CacheEntry {
  bytes: number;
}

export function fileEntries({ files, folders }: ProjectFiles): FileEntry[] {
  const small = files.filter(({ size }) => size < LARGE_BYTES);
  let count = 1;
  while (count < MAX_BUCKETS && count * BUCKET_BYTES < sizeOf(small)) count *= 2;
  const buckets = Array.from({ length: count }, (): ProjectFile[] => []);
  for (const file of small) buckets[crc32(file.name) % count]?.push(file);
  const groups = [...buckets, ...files.filter(({ size }) => size >= LARGE_BYTES).map((file) => [file])];
  return [entryOf(folders, []), ...groups.filter((group) => group.length > 0).map((group) => entryOf([], group))];
}

/** `folders` are where the entries are on the device. */
export async function unpackFiles(session: DeviceSession, folders: string[]): Promise<void> {
  const tars = folders.map((folder) => `tar -xof ${folder}/${TAR}`).join(' && ');
  const answer = await session.ask(`(cd ${session.workFolder} && ${tars} && echo unpacked)`, UNPACK_TIMEOUT_MS);
  if (!answer.endsWith('unpacked\n')) throw cannotWrite(session, answer.trim().slice(0, 500));
}

/** The archives of resources that folders stand in for. ART would otherwise find each resource twice. */
export function isReplaced({ hasCode, label }: InspectedArchive, { resourceRoots }: ProjectFiles): boolean {
  return !hasCode && resourceRoots.some((root) => root.label === label);
}

/** `paths` are those of `archives`. Each folder of resources takes its place before the code that came with it. */
export function withResourceRoots(
  paths: string[],
  archives: InspectedArchive[],
  { resourceRoots }: ProjectFiles,
  workFolder: string,
): string[] {
  const classPath = [...paths];
  let place = paths.length;
  for (const { label, name } of resourceRoots.toReversed()) {
    const own = archives.findIndex((archive) => archive.label === label);
    // A folder without code goes before the next one, and the last before the libraries.
    const libraries = archives.findLastIndex((it) => it.holdsTests) + 1;
    place = Math.min(place, own >= 0 ? own : libraries);
    classPath.splice(place, 0, `${workFolder}/${name}`);
  }
  return classPath;
}

/** A file may change or go at any time, as does the log that this run's output is written to. */
function entryOf(folders: string[], files: ProjectFile[]): FileEntry {
  const hashes = files.map(({ path }) => unlessGone(() => hashFile(path)));
  function* content(): Generator<Buffer> {
    yield Buffer.concat(folders.flatMap(tarFolder));
    for (const [index, { name, path, isExecutable }] of files.entries()) {
      const bytes = unlessGone(() => readFileSync(path));
      entry.isMisnamed ||= (bytes && finishHash(startHash().update(bytes))) !== hashes[index];
      if (bytes) yield Buffer.concat(tarFile(name, bytes, isExecutable));
    }
    yield TAR_END;
  }
  const entry: FileEntry = {
    name: `${hashValue([folders, files.map(({ name, isExecutable }) => [name, isExecutable]), hashes])}-files`,
    bytes: sizeOf(files),
    fill: (put) => put(TAR, content()),
  };
  return entry;
}

function sizeOf(files: ProjectFile[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
