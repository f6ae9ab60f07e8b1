// Takes entries out of the host's cache. What cannot be removed is left.
import { existsSync, lstatSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { cachePath, childrenOf, ifPossible } from './disk.js';
import { inUseSince, isInUse } from './scratch.js';

const MAX_CACHE_BYTES = 2 * 1024 ** 3;
const STAMP = 'trimmed';
/** An entry, a draft of one, or a process's scratch folder. The user may have had a folder of the cache's name. */
const OWN_NAME = /\.\d(\.\w+\.tmp)?$|^\d{13}-\d+-\d+-\w+$/;
const HOUR_MS = 3_600_000;
/** A CI job downloads its whole cache on every run, so what is no longer used must go long before the cache is full. */
const MAX_IDLE_MS = 14 * 24 * HOUR_MS;
const BLOCK_BYTES = 4096;
/** The coarsest clock of a file system. */
const TICK_MS = 2000;

/** Being killed half-way does no harm: the entry then fails its check. */
export function evict(entry: string): void {
  ifPossible(() => rmSync(entry, { recursive: true, force: true }));
}

export function trimCacheHourly(): void {
  const stamp = cachePath(STAMP);
  if (Date.now() - usedAt(stamp) < HOUR_MS) return;
  ifPossible(() => {
    writeFileSync(stamp, '');
    trimCache(MAX_CACHE_BYTES);
  });
}

/** Evicts the least recently used entries, sparing those of the last hour, which a live run may be reading. */
export function trimCache(maxBytes: number): void {
  const entries = allEntries().map((path) => ({ path, idleMs: Date.now() - usedAt(path) }));
  let keptBytes = 0;
  for (const { path, idleMs } of entries.sort((a, b) => a.idleMs - b.idleMs)) {
    keptBytes += sizeOf(path);
    const isSpare = isScratch(path) ? !isInUse(path) : keptBytes > maxBytes || idleMs > MAX_IDLE_MS;
    if (idleMs > HOUR_MS && isSpare) evict(path);
  }
}

/** Empties the cache, but for what a live build has used. */
export function clearCache(): { freedBytes: number; keptBytes: number } {
  let [freedBytes, keptBytes] = [0, 0];
  for (const path of [...allEntries(), ...[cachePath(STAMP)].filter(existsSync)]) {
    const bytes = sizeOf(path);
    // Asked each time, since a build may start meanwhile.
    const isSpared = isScratch(path) ? isInUse(path) : usedAt(path) > inUseSince() - TICK_MS;
    if (!isSpared) evict(path);
    const left = sizeOf(path);
    freedBytes += Math.max(bytes - left, 0);
    keptBytes += left;
  }
  for (const folder of [...childrenOf(cachePath()), cachePath()]) ifPossible(() => rmdirSync(folder));
  return { freedBytes, keptBytes };
}

function allEntries(): string[] {
  return childrenOf(cachePath())
    .flatMap(childrenOf)
    .filter((path) => OWN_NAME.test(basename(path)));
}

function isScratch(entry: string): boolean {
  return dirname(entry) === cachePath('scratch');
}

function usedAt(path: string): number {
  return ifPossible(() => lstatSync(path).mtimeMs) ?? 0;
}

function sizeOf(path: string): number {
  const stats = ifPossible(() => lstatSync(path));
  if (stats === undefined) return 0;
  if (!stats.isDirectory()) return Math.max(stats.size, BLOCK_BYTES);
  return childrenOf(path).reduce((sum, child) => sum + sizeOf(child), 0);
}
