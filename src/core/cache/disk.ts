// Where the host's cache is, and how to touch a disk that may refuse.
import { readdirSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { codeOf } from '../errors.js';

export function cacheRoot(): string {
  const { ARTRUN_CACHE_DIR, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return resolve(ARTRUN_CACHE_DIR || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'artrun'));
}

/** ARTRUN_CACHE_DIR may hold the user's files too, so everything that artrun may delete is in one subfolder. */
export function cachePath(...segments: string[]): string {
  return join(cacheRoot(), 'entries', ...segments);
}

/** Undefined if the system refuses, since nothing in the cache is worth failing a run for. */
export function ifPossible<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    return undefined;
  }
}

export function childrenOf(folder: string): string[] {
  return (ifPossible(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
}

/** An entry's modification time is the time of its last use. */
export function markUsed(entry: string): void {
  const now = new Date();
  ifPossible(() => utimesSync(entry, now, now));
}
