// This process's own folders, which go when it ends. The one in the cache also tells others that the cache is in use.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, rmSync, statfsSync, statSync, symlinkSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { basename, delimiter, join, relative } from 'node:path';
import { crc32 } from 'node:zlib';
import { codeOf, messageOf, UserError } from '../errors.js';
import { cachePath, cacheRoot, childrenOf, ifPossible, markUsed } from './disk.js';

/** With less, a tool would likely fail half-way, in words of its own. */
const MIN_FREE_BYTES = 32 * 1024 ** 2;
/** A pid may be another process's by now, or be of another machine. */
const MAX_IDLE_MS = 24 * 3_600_000;

const ownFolders = new Set<string>();
let ownName: string | undefined;
let temporaryFolder: string | undefined;

/** An empty folder: in the cache, or if that has no room, among the system's temporary files. */
export function makeScratchFolder(): string {
  return javaCanName(makeFolderInCache() ?? makeFolderOutsideCache());
}

export function makeFolderInCache(): string | undefined {
  const home = announceUse();
  return home !== undefined && hasRoom() ? ifPossible(() => mkdtempSync(join(home, 'x'))) : undefined;
}

export function makeFolderOutsideCache(): string {
  try {
    return mkdtempSync(join(ownTemporaryFolder(), 'x'));
  } catch (error) {
    throw new UserError(
      `neither the cache ${cacheRoot()} nor ${tmpdir()} can be written (${messageOf(error)})`,
      'free some space, or set ARTRUN_CACHE_DIR to a writable folder',
    );
  }
}

export function hasRoom(): boolean {
  const disk = ifPossible(() => statfsSync(cachePath()));
  // Some network and virtual file systems give no sizes.
  return disk === undefined || disk.blocks === 0 || disk.bavail * disk.bsize >= MIN_FREE_BYTES;
}

/** From now on, `artrun clean` spares the entries that this process uses. Undefined if the cache cannot be written. */
export function announceUse(): string | undefined {
  ownName ??= [Date.now(), process.pid, hostId(), randomUUID().slice(0, 8)].join('-');
  const folder = cachePath('scratch', ownName);
  return ifPossible(() => {
    mkdirSync(folder, { recursive: true });
    markUsed(folder);
    return removedAtExit(folder);
  });
}

/** When the oldest other process that is still using the cache began to; Infinity if there is none. */
export function inUseSince(): number {
  const others = childrenOf(cachePath('scratch')).filter((folder) => basename(folder) !== ownName);
  return Math.min(...others.filter(isInUse).map((folder) => parseInt(basename(folder))));
}

/** Whether the process that a folder of `scratch` belongs to may be alive. */
export function isInUse(folder: string): boolean {
  const [, pid, host] = /^\d+-(\d+)-(\d+)-\w+$/.exec(basename(folder)) ?? [];
  const usedAt = ifPossible(() => statSync(folder).mtimeMs) ?? 0;
  if (pid === undefined || Date.now() - usedAt > MAX_IDLE_MS) return false;
  try {
    return host !== hostId() || process.kill(Number(pid), 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** A class path has no way to quote its separator, so a cache with one in its path is reached through a link. */
export function javaCanName(path: string): string {
  if (!cachePath().includes(delimiter) || !path.startsWith(cachePath())) return path;
  try {
    const link = join(ownTemporaryFolder(), `cache-${crc32(cachePath())}`);
    if (!existsSync(link)) symlinkSync(cachePath(), link, 'junction');
    return join(link, relative(cachePath(), path));
  } catch (error) {
    throw new UserError(
      `Java cannot use the cache ${cacheRoot()}, whose path has a "${delimiter}" (${messageOf(error)})`,
      'set ARTRUN_CACHE_DIR to another folder',
    );
  }
}

function hostId(): string {
  return String(crc32(hostname()));
}

function ownTemporaryFolder(): string {
  if (temporaryFolder === undefined || !existsSync(temporaryFolder)) {
    temporaryFolder = removedAtExit(mkdtempSync(join(tmpdir(), 'artrun-')));
  }
  return temporaryFolder;
}

function removedAtExit(folder: string): string {
  if (ownFolders.size === 0) {
    process.once('exit', () => {
      for (const own of ownFolders) ifPossible(() => rmSync(own, { recursive: true, force: true }));
    });
  }
  ownFolders.add(folder);
  return folder;
}
