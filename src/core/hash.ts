// Content hashes, which name everything in the host's cache and the device's.
import { createHash, type Hash } from 'node:crypto';
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { readCached, writeCached } from './cache.js';
import { blocksOf } from './file-blocks.js';

const HASH_LENGTH = 32;
/** Below this size, hashing a file again is as quick as looking its hash up. */
const MIN_REMEMBERED_BYTES = 1024 * 1024;
/** The coarsest clock of a file system: a file this fresh can change again and keep its time stamps. */
const SETTLED_MS = 2000;

export function startHash(): Hash {
  return createHash('sha256');
}

export function finishHash(hash: Hash): string {
  return hash.digest('hex').slice(0, HASH_LENGTH);
}

/** A key for anything that JSON can spell. */
export function hashValue(value: unknown): string {
  return finishHash(startHash().update(JSON.stringify(value)));
}

/** The hash of a file's content. It is remembered by change time, which unlike mtime no tool can set back. */
export function hashFile(path: string): string {
  const { size, ino, mtimeMs, ctimeMs } = statSync(path);
  if (size < MIN_REMEMBERED_BYTES || Date.now() - ctimeMs < SETTLED_MS) return hashContent(path);
  const key = hashValue([resolve(path), size, ino, mtimeMs, ctimeMs]);
  const remembered = readCached('hashes', key)?.toString();
  if (remembered !== undefined) return remembered;
  const hash = hashContent(path);
  writeCached('hashes', key, hash);
  return hash;
}

function hashContent(path: string): string {
  const hash = startHash();
  for (const block of blocksOf(path)) hash.update(block);
  return finishHash(hash);
}
