// The state of many files, by stamps that change whenever a file does.
import { readdirSync, realpathSync, type Stats } from 'node:fs';
import { sep } from 'node:path';
import { ifPossible } from '../../core/cache/disk.js';
import { hashFile } from '../../core/hash.js';
import { statOf } from '../files.js';

export const MAX_STAMPED_FILES = 100_000;

/** By path. A missing file has none. */
export type Stamps = Map<string, string>;

export class TooManyFiles extends Error {}

export interface StampRules {
  skips?: (path: string, name: string, folder: string) => boolean;
  /** What has changed from this time on gets a stamp that matches no other. */
  unsettledFrom?: number;
}

/** Of these files and folders, and all that is in them. Links are followed. */
export function stampAll(paths: string[], { skips, unsettledFrom = Infinity }: StampRules = {}): Stamps {
  const stamps: Stamps = new Map();
  const visit = (path: string, above: string[]): void => {
    const stats = ifPossible(() => statOf(path));
    if (stats === undefined) return;
    stamps.set(path, stats.ctimeMs >= unsettledFrom ? 'unsettled' : stampFrom(path, stats));
    if (stamps.size > MAX_STAMPED_FILES) throw new TooManyFiles();
    const real = stats.isDirectory() ? ifPossible(() => realpathSync.native(path)) : undefined;
    if (real === undefined || above.includes(real)) return;
    const chain = [...above, real];
    for (const name of ifPossible(() => readdirSync(path)) ?? []) {
      if (!skips?.(path + sep + name, name, path)) visit(path + sep + name, chain);
    }
  };
  for (const path of new Set(paths)) visit(path, []);
  return stamps;
}

/** Changed, added or deleted. */
export function differences(before: Stamps, after: Stamps): string[] {
  const changed = [...after.keys()].filter((path) => before.get(path) !== after.get(path));
  return [...changed, ...[...before.keys()].filter((path) => !after.has(path))];
}

/** No tool can set the change time back. Where it counts in whole seconds, two edits can share one. */
function stampFrom(path: string, stats: Stats): string {
  if (!stats.isFile()) return stats.isDirectory() ? 'folder' : 'special';
  const content = stats.ctimeMs % 1000 === 0 ? ifPossible(() => hashFile(path)) : '';
  return `${stats.size}:${stats.ino}:${stats.mtimeMs}:${stats.ctimeMs}:${content}`;
}
