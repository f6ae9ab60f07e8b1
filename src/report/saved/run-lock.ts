// Marks a run's folder as in use, so that no other run prunes it or writes into it.
import { readFileSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { codeOf } from '../../core/errors.js';
import { unlessGone } from '../../core/project-files.js';

export const LOCK_FILE = '.artrun-running';
/** Process ids are reused, so a killed run's mark must lapse. */
const MAX_AGE_MS = 24 * 3_600_000;

export function lockRunFolder(folder: string): void {
  writeFileSync(join(folder, LOCK_FILE), `${process.pid} ${hostname()}\n`);
}

export function unlockRunFolder(folder: string): void {
  unlessGone(() => unlinkSync(join(folder, LOCK_FILE)));
}

/** The live process of this machine that is writing into `folder`, if any. */
export function processUsing(folder: string): number | undefined {
  const file = join(folder, LOCK_FILE);
  return unlessGone(() => {
    if (Date.now() - statSync(file).mtimeMs > MAX_AGE_MS) return undefined;
    const [, pid, host] = /^([1-9]\d*) (.*)/.exec(readFileSync(file, 'utf8')) ?? [];
    return host === hostname() && isAlive(Number(pid)) ? Number(pid) : undefined;
  });
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
