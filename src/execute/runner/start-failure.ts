import { DeviceError, UserError } from '../../core/errors.js';
import type { LogEntry } from '../../core/log-entry.js';
import { AGENT_MISSING_STATUS } from '../../device/jdwp.js';
import { FULL_DISK } from './evidence.js';

export const NO_ROOM_FOR_HEAP = /No region space mem map|main_mem_map_1/;

/** Why a VM ended before the runner was up. Another would fare no better. */
export function startFailure(device: string, status: number, printed: string, log: readonly LogEntry[]): UserError {
  if (status === AGENT_MISSING_STATUS) return agentMissing(device);
  if (FULL_DISK.test(printed)) return fullDisk(device);
  const fatal = log.find(({ level }) => level === 'F')?.message;
  if (NO_ROOM_FOR_HEAP.test(fatal ?? '')) {
    return new UserError(
      `the VM on ${device} has no room for a heap of that size`,
      'lower --heap: ART reserves twice the heap low in its address space, which on x86-64 has room for about 600m',
    );
  }
  const cause = (fatal ?? printed).trim().split('\n').slice(0, 2).join('\n  ') || `it ended with status ${status}`;
  return new UserError(
    `the VM did not start on ${device}: ${cause}`,
    'check --vm-arg, --heap and --stack-size; --verbose shows the command',
  );
}

export function fullDisk(device: string): DeviceError {
  return new DeviceError(`the disk of ${device} is full`, 'free some space on /data');
}

export function agentMissing(device: string): DeviceError {
  return new DeviceError(
    `the debugging agent libjdwp.so did not load on ${device}, so nothing was run`,
    'artrun doctor says what the device lacks',
  );
}
