// Putting files in place by rename, so that a reader sees the old content or the new, never a part.
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from './errors.js';

const HELD_OPEN = ['EPERM', 'EACCES', 'EBUSY'];
const PATIENCE_MS = 5000;

export function writeFileAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  // Containers that share a folder also share their pids.
  const draft = `${path}.${Math.random().toString(36).slice(2)}.tmp`;
  try {
    writeFileSync(draft, content, { mode });
    renamePatiently(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Windows refuses to move what any process has open, and a virus scanner opens every new file for a moment. */
export function renamePatiently(from: string, to: string): void {
  for (let waitedMs = 0, pauseMs = 10; ; waitedMs += pauseMs, pauseMs = Math.min(2 * pauseMs, 250)) {
    try {
      return renameSync(from, to);
    } catch (error) {
      const mayPass = process.platform === 'win32' && HELD_OPEN.includes(codeOf(error) ?? '');
      if (!mayPass || waitedMs >= PATIENCE_MS) throw error;
    }
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs);
  }
}
