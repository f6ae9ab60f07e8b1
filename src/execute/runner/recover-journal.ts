import { DeviceFileError } from '../../adb/files.js';
import { DeviceError } from '../../core/errors.js';
import type { Printed } from './capped-output.js';
import { forwardedBytes } from './wire/chunks.js';
import type { Vm } from './vm.js';

/** Reads what a dead VM had not yet sent: its journal, then the rest of its native output. False if the device is gone. */
export async function recoverJournal(
  vm: Vm,
  onJournal: (journal: Buffer) => void,
  printed: () => Printed,
): Promise<boolean> {
  const read: Vm['readFile'] = (name, onData) =>
    vm.readFile(name, onData).catch((error: unknown) => {
      if (!(error instanceof DeviceFileError)) throw error; // A test may have deleted the file.
    });
  try {
    const parts: Buffer[] = [];
    await read('journal', (data) => parts.push(data));
    const journal = Buffer.concat(parts);
    onJournal(journal);
    const readOutput = (stream: 0 | 1): Promise<void> => {
      let forwarded = forwardedBytes(journal, stream);
      return read(stream === 0 ? 'stdout' : 'stderr', (data) => {
        if (data.length > forwarded) printed().stream(stream).add(data.subarray(forwarded));
        forwarded = Math.max(0, forwarded - data.length);
      });
    };
    await Promise.all([readOutput(0), readOutput(1)]);
    return true;
  } catch (error) {
    if (error instanceof DeviceError) return false;
    throw error;
  }
}
