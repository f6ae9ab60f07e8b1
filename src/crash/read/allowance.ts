// Counts what comes out of archives and folders, and refuses them past the limits.
import { UserError } from '../../core/errors.js';
import { MAX_FILES, MAX_PACKING, MAX_UNPACKED_BYTES } from './limits.js';

/** It ends the reading of the whole input, where another error costs only one file. */
export class PastLimit extends UserError {
  constructor(what: string) {
    super(`the input ${what}`, 'give only the files that hold the crashes');
  }
}

export class Allowance {
  #files = 0;
  #bytes = 0;

  takeFiles(count: number): void {
    if ((this.#files += count) > MAX_FILES) throw new PastLimit(`holds more than ${MAX_FILES} files`);
  }

  takeBytes(count: number): void {
    if ((this.#bytes += count) > MAX_UNPACKED_BYTES) throw new PastLimit('unpacks to more than 4 GB');
  }
}

export function checkPacking(packed: number, unpacked: number): void {
  if (unpacked > MAX_PACKING.afterBytes && unpacked > packed * MAX_PACKING.ratio) {
    throw new PastLimit(`holds a file that unpacks to more than ${MAX_PACKING.ratio} times its size`);
  }
}
