import { closeSync, openSync, readSync } from 'node:fs';

/** A file of any size, piece by piece. Each block is overwritten by the next. */
export function* blocksOf(path: string): Generator<Buffer> {
  const block = Buffer.allocUnsafe(256 * 1024);
  const file = openSync(path, 'r');
  try {
    for (let length; (length = readSync(file, block)) > 0;) yield block.subarray(0, length);
  } finally {
    closeSync(file);
  }
}

/** At most so many bytes from its start. */
export function headOf(path: string, bytes: number): Buffer {
  const head = Buffer.allocUnsafe(bytes);
  const file = openSync(path, 'r');
  try {
    return head.subarray(0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}
