// How many VMs a device carries at once.
import type { DeviceSession } from './session.js';
import { parseSize } from './vm-command.js';

/** A VM seldom fills its heap, and needs some memory besides. */
const SHARE_OF_HEAP = 0.5;
const BYTES_BESIDE_HEAP = 64 * 1024 ** 2;

export interface Room {
  /** Those that the shell user may run on. */
  cores: number;
  freeBytes: number;
}

const roomBySession = new WeakMap<DeviceSession, Promise<Room>>();

export function roomOn(session: DeviceSession): Promise<Room> {
  const script = 'echo "$(</proc/$$/status)"; echo "$(</proc/meminfo)"';
  const room = roomBySession.get(session) ?? session.ask(script).then(parseRoom);
  roomBySession.set(session, room);
  return room;
}

export function parseRoom(text: string): Room {
  const ranges = /^Cpus_allowed_list:\s*([\d,-]+)/m.exec(text)?.[1] ?? '0';
  const sizes = ranges.split(',').map((range) => {
    const [from = 0, to = from] = range.split('-').map(Number);
    return to - from + 1;
  });
  const kilobytes = (name: string): number => Number(new RegExp(`^${name}:\\s*(\\d+)`, 'm').exec(text)?.[1] ?? 0);
  // Kernels before 3.14 make no estimate of their own.
  const free = kilobytes('MemAvailable') || kilobytes('MemFree') + kilobytes('Cached');
  return { cores: sizes.reduce((sum, size) => sum + size), freeBytes: free * 1024 };
}

export function vmsCarried({ cores, freeBytes }: Room, heap: string): number {
  const each = (parseSize(heap) ?? 0) * SHARE_OF_HEAP + BYTES_BESIDE_HEAP;
  return Math.max(1, Math.min(cores, Math.floor(freeBytes / each)));
}
