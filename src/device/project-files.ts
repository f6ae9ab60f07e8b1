// Sends a project's files. They wait in the device's cache as a few tars, so that an edit sends only the one that it
// touches, and every run unpacks a copy of its own, so that nothing a test does to them reaches the next.
import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { finishHash, hashFile, hashValue, startHash } from '../core/hash.js';
import { unlessGone, type ModuleFiles, type ProjectFile, type ProjectFiles } from '../core/project-files.js';
import { megabytes } from '../core/words.js';
import { addEntries, cannotWrite, claimEntries, type CacheEntry } from './device-cache.js';
import type { InspectedArchive } from './payload.js';
import type { DeviceSession } from './session.js';
import { TAR_END, tarFile, tarFolder } from './tar.js';

const BUCKET_BYTES = 256 * 1024;
const MAX_BUCKETS = 32;
/** A file of this size travels alone. */
const LARGE_BYTES = 4 * 1024 ** 2;
const UNPACK_TIMEOUT_MS = 600_000;
const TAR = 'files.tar';
/** For a shell that is root, and so can read a placeholder. */
const PLACEHOLDER = Buffer.from('artrun keeps this file on the host; --push sends it\n');

interface FileEntry extends CacheEntry {
  bytes: number;
}

const sentBySession = new WeakMap<DeviceSession, Promise<void>>();

/** Once for all modules, which share the files as they do under their build. */
export function sendFiles(
  session: DeviceSession,
  files: ProjectFiles,
  onProgress: (text: string) => void,
): Promise<void> {
  const sent = sentBySession.get(session) ?? send(session, fileEntries(files), onProgress);
  sentBySession.set(session, sent);
  return sent;
}

async function send(session: DeviceSession, entries: FileEntry[], onProgress: (text: string) => void): Promise<void> {
  const names = entries.map(({ name }) => name);
  const claim = await claimEntries(session, [session.filesFolder], names);
  const missing = entries.filter(({ name }) => !claim.present.has(name));
  const bytes = missing.reduce((sum, entry) => sum + entry.bytes, 0);
  if (bytes > 0) onProgress(`pushing the project's files (${megabytes(bytes)}) to ${session.device.serial}`);
  await addEntries(session, claim, missing);
  const tars = names.map((name) => `tar -xof ${claim.folderOf(name)}/${TAR}`).join(' && ');
  const script = `(cd ${session.filesFolder} && chmod 700 . && ${tars} && echo unpacked)`;
  const answer = await session.ask(script, UNPACK_TIMEOUT_MS);
  if (!answer.endsWith('unpacked\n')) throw cannotWrite(session, answer.trim().slice(0, 500));
}

export function fileEntries({ files, folders, withheld }: ProjectFiles): FileEntry[] {
  const small = files.filter(({ size }) => size < LARGE_BYTES);
  let count = 1;
  while (count < MAX_BUCKETS && count * BUCKET_BYTES < sizeOf(small)) count *= 2;
  const buckets = Array.from({ length: count }, (): ProjectFile[] => []);
  for (const file of small) buckets[crc32(file.name) % count]?.push(file);
  const groups = [...buckets, ...files.filter(({ size }) => size >= LARGE_BYTES).map((file) => [file])];
  const layout = (): Buffer[] => [
    ...folders.flatMap((name) => tarFolder(name, 0o700)),
    ...withheld.flatMap(({ name, isFolder }) => (isFolder ? tarFolder(name, 0) : tarFile(name, PLACEHOLDER, 0))),
    TAR_END,
  ];
  const first: FileEntry = {
    name: `${hashValue([folders, withheld.map(({ name, isFolder }) => [name, isFolder])])}-layout`,
    bytes: 0,
    isPrivate: true,
    fill: (put) => put(TAR, [Buffer.concat(layout())]),
  };
  return [first, ...groups.filter((group) => group.length > 0).map(entryOf)];
}

/** The archives of resources that folders stand in for. ART would otherwise find each resource twice. */
export function isReplaced({ hasCode, label }: InspectedArchive, files: ModuleFiles | undefined): boolean {
  return !hasCode && files?.resourceRoots.has(label) === true;
}

/** Each folder of resources takes its place before the code that came with it. */
export function withResourceRoots(
  archives: InspectedArchive[],
  paths: Map<InspectedArchive, string>,
  files: ModuleFiles | undefined,
  filesFolder: string,
): string[] {
  const classPath = archives.flatMap((archive) => {
    const root = files?.resourceRoots.get(archive.label);
    return [root === undefined ? [] : `${filesFolder}/${root}`, paths.get(archive) ?? []].flat();
  });
  return [...new Set(classPath)];
}

/** A file may change or go at any time, as does the log that this run's output is written to. */
function entryOf(files: ProjectFile[]): FileEntry {
  const hashes = files.map(({ path }) => unlessGone(() => hashFile(path)));
  function* content(): Generator<Buffer> {
    for (const [index, { name, path, isExecutable }] of files.entries()) {
      const bytes = unlessGone(() => readFileSync(path));
      entry.isMisnamed ||= (bytes && finishHash(startHash().update(bytes))) !== hashes[index];
      if (bytes) yield Buffer.concat(tarFile(name, bytes, isExecutable ? 0o700 : 0o600));
    }
    yield TAR_END;
  }
  const entry: FileEntry = {
    name: `${hashValue([files.map(({ name, isExecutable }) => [name, isExecutable]), hashes])}-files`,
    bytes: sizeOf(files),
    isPrivate: true,
    fill: (put) => put(TAR, content()),
  };
  return entry;
}

function sizeOf(files: ProjectFile[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
