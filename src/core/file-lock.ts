// Lets processes take turns at reading and replacing a file.
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from './errors.js';
import { sleep } from './time.js';

/** A turn takes milliseconds, so a lock of this age was left by a process that was killed. */
const STALE_MS = 5000;
const POLL_MS = 5;

export async function withFileLock(file: string, takeTurn: () => void): Promise<void> {
  const lock = `${file}.lock`;
  mkdirSync(dirname(file), { recursive: true });
  while (!tryToTake(lock)) await sleep(POLL_MS);
  try {
    takeTurn();
  } finally {
    rmSync(lock, { recursive: true, force: true });
  }
}

function tryToTake(lock: string): boolean {
  try {
    mkdirSync(lock);
    return true;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    const takenAt = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Math.abs(Date.now() - takenAt) > STALE_MS) rmSync(lock, { recursive: true, force: true });
    return false;
  }
}
