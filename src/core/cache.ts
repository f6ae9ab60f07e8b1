// The host's cache, which is never the truth: an entry that is missing or damaged counts as absent and is made again,
// and one that cannot be stored costs only time.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { renamePatiently } from './atomic-file.js';
import { cachePath, ifPossible, markUsed } from './cache/disk.js';
import { evict, trimCacheHourly } from './cache/eviction.js';
import { filesOf, matchesManifest, readSealed, writeManifest, writeSealed } from './cache/integrity.js';
import { announceUse, hasRoom, javaCanName, makeFolderInCache, makeFolderOutsideCache } from './cache/scratch.js';
import { codeOf } from './errors.js';

export { cacheRoot } from './cache/disk.js';
export { makeScratchFolder } from './cache/scratch.js';

/** Part of each entry's name, so that versions that lay entries out differently can share a cache. */
const LAYOUT = 2;

type Fill = (folder: string) => Promise<void> | void;

/** Where this process keeps the entries that the cache would not take. */
const unstored = new Map<string, string>();

export function readCached(kind: string, key: string): Buffer | undefined {
  const entry = entryPath(kind, key);
  const content = readSealed(entry);
  if (content !== undefined) markUsed(entry);
  return content;
}

export function writeCached(kind: string, key: string, content: string | Uint8Array): void {
  ifPossible(() => writeSealed(entryPath(kind, key), content));
  trimCacheHourly();
}

/** For a value that JSON can spell. */
export async function cachedValue<T>(kind: string, key: string, compute: () => Promise<T>): Promise<T> {
  const stored = readCached(kind, key);
  if (stored !== undefined) return JSON.parse(stored.toString()) as T;
  const value = await compute();
  writeCached(kind, key, JSON.stringify(value));
  return value;
}

/**
 * A folder with just what `fill` wrote into an empty one, now or in an earlier run. It appears by atomic rename, so
 * concurrent runs see no half. `fill` is called again if the cache's disk fills up under it.
 */
export async function cachedFolder(kind: string, key: string, fill: Fill): Promise<string> {
  const entry = entryPath(kind, key);
  announceUse();
  markUsed(entry);
  let place = [entry, unstored.get(entry)].find((candidate) => candidate !== undefined && matchesManifest(candidate));
  place ??= (await makeInCache(entry, fill)) ?? (await filled(makeFolderOutsideCache(), fill));
  if (place !== entry) unstored.set(entry, place);
  return javaCanName(filesOf(place));
}

/** A forecast: the entry may yet prove damaged. */
export function hasCachedFolder(kind: string, key: string): boolean {
  const entry = entryPath(kind, key);
  return unstored.has(entry) || existsSync(entry);
}

function entryPath(kind: string, key: string): string {
  return cachePath(kind, `${key}.${LAYOUT}`);
}

/** Returns the entry, or its draft if that cannot be moved, or undefined if the cache holds neither. */
async function makeInCache(entry: string, fill: Fill): Promise<string | undefined> {
  const draft = makeFolderInCache();
  if (draft === undefined) return undefined;
  try {
    await filled(draft, fill);
  } catch (error) {
    // A tool reports a full disk in its own words.
    const isOutOfRoom = !hasRoom() || codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT';
    evict(draft);
    if (isOutOfRoom) return undefined;
    throw error;
  }
  // Another run may have made the same entry meanwhile, and be reading it.
  if (existsSync(entry) && !matchesManifest(entry)) evict(entry);
  markUsed(draft);
  ifPossible(() => {
    mkdirSync(dirname(entry), { recursive: true });
    if (!existsSync(entry)) renamePatiently(draft, entry);
  });
  if (!matchesManifest(entry)) return matchesManifest(draft) ? draft : undefined;
  evict(draft);
  trimCacheHourly();
  return entry;
}

async function filled(draft: string, fill: Fill): Promise<string> {
  mkdirSync(filesOf(draft));
  await fill(javaCanName(filesOf(draft)));
  writeManifest(draft);
  return draft;
}
