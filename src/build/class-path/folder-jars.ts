// Packs loose classes into a few jars, so that an edit dexes and pushes only the one that it touches.
import { readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { crc32 } from 'node:zlib';
import { UserError } from '../../core/errors.js';
import { finishHash, hashFile, hashValue, startHash } from '../../core/hash.js';
import { isIgnoredClass, pathOfClass, topLevelClass } from '../class-file.js';
import { changedWhileBuilding, labelOf, listFiles } from '../files.js';
import { cachedJar, type Jar, type JarRole } from '../jar.js';
import type { ZipEntries } from '../zip-writer.js';

const BUCKET_BYTES = 64 * 1024;
const MAX_BUCKETS = 16;
const MAX_RESOURCE_BYTES = 1024 ** 3;
/** Under `--classpath .` these would be resources that change with every run. */
const BOOKKEEPING = ['.artrun', '.git'];

/** `edited` takes the place of the folder's classes. */
export async function packFolder(
  folder: string,
  holdsTests: boolean,
  outputs: string[] = [],
  edited?: ZipEntries,
): Promise<Jar[]> {
  const classes: ZipEntries = new Map(edited);
  const resources = new Map<string, string>();
  const isSkipped = (path: string): boolean => BOOKKEEPING.includes(basename(path)) || outputs.includes(path);
  let misplaced: UserError | undefined;
  for (const [name, path] of listFiles(folder, isSkipped)) {
    // Maven adds an empty package-info where javac makes none.
    const isReplaced = edited && name.endsWith('.class') && (edited.has(name) || !name.endsWith('package-info.class'));
    if (isIgnoredClass(name) || isReplaced) continue;
    const content = name.endsWith('.class') ? readFileSync(path) : undefined;
    const rightName = content && pathOfClass(content);
    if (content && rightName?.normalize() === name.normalize()) classes.set(rightName, content);
    else resources.set(name, path);
    if (rightName !== undefined && rightName !== name) misplaced ??= wrongRoot(folder, path, rightName);
  }
  if (classes.size === 0 && misplaced !== undefined && holdsTests) throw misplaced;
  const role = { label: labelOf(folder), holdsTests, folder };
  return [...(await packClasses(classes, role)), ...(await packResources(resources, role))];
}

function wrongRoot(folder: string, classFile: string, rightName: string): UserError {
  const root = join(classFile, ...rightName.split('/').map(() => '..'));
  return new UserError(
    `${labelOf(folder)} is not the root of its classes' packages`,
    `${rightName} would be found with --classpath ${labelOf(root)}`,
  );
}

export async function packClasses(classes: ZipEntries, role: JarRole): Promise<Jar[]> {
  const bytes = [...classes.values()].reduce((sum, content) => sum + content.length, 0);
  let count = 1;
  while (count < MAX_BUCKETS && count * BUCKET_BYTES < bytes) count *= 2;
  const buckets = Array.from({ length: count }, (): ZipEntries => new Map());
  for (const [name, content] of [...classes].sort(([a], [b]) => (a < b ? -1 : 1))) {
    // Desugaring rewrites private access within a nest, so it must see a class together with its inner classes.
    buckets[crc32(topLevelClass(name)) % count]?.set(name, content);
  }
  const jars: Jar[] = [];
  for (const bucket of buckets) if (bucket.size > 0) jars.push(await packEntries(bucket, role));
  return jars;
}

export function packEntries(entries: ZipEntries, role: JarRole): Promise<Jar> {
  const hash = startHash();
  for (const [name, content] of entries) hash.update(`${name}\0${content.length}\0`).update(content);
  return cachedJar(finishHash(hash), role, () => entries);
}

/** `files` leads from each resource's name to its path. */
export async function packResources(files: Map<string, string>, role: JarRole): Promise<Jar[]> {
  if (files.size === 0) return [];
  if ([...files.values()].reduce((sum, path) => sum + statSync(path).size, 0) > MAX_RESOURCE_BYTES) {
    throw new UserError(`${role.label} holds over 1 GB of resources`, 'move large data out, and send it with --push');
  }
  const hashed = [...files].map(([name, path]) => ({ name, path, hash: hashFile(path) }));
  const read = ({ name, path, hash }: (typeof hashed)[number]): [string, Buffer] => {
    const content = readFileSync(path);
    if (finishHash(startHash().update(content)) !== hash) throw changedWhileBuilding(path);
    return [name, content];
  };
  const key = hashValue(hashed.map(({ name, hash }) => [name, hash]));
  return [await cachedJar(key, role, () => new Map(hashed.map(read)))];
}
