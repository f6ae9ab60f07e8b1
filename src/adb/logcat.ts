// Follows a device's log in its binary form (AOSP: log_read.h), which is never cleared.
import { decodeNames } from '../core/dex-names.js';
import { LOG_LEVELS, type LogEntry } from '../core/log-entry.js';
import type { AdbDevice } from './device.js';
import { Shell } from './shell.js';

const OLDEST_HEADER_BYTES = 20;
const VERBOSE_PRIORITY = 2;

/** `options` are logcat's own, already fit for a shell. */
export function followLog(device: AdbDevice, options: string, onEntry: (entry: LogEntry) => void): Promise<Shell> {
  return Shell.start(device, `exec logcat -B ${options}`, { stdout: logReader(onEntry), stderr: () => {} });
}

export function logReader(onEntry: (entry: LogEntry) => void): (data: Buffer) => void {
  let unread: Buffer = Buffer.alloc(0);
  return (data) => {
    unread = unread.length === 0 ? data : Buffer.concat([unread, data]);
    while (unread.length >= OLDEST_HEADER_BYTES) {
      const start = Math.max(unread.readUInt16LE(2), OLDEST_HEADER_BYTES);
      const end = start + unread.readUInt16LE(0);
      if (unread.length < end) return;
      const [tag = '', message = ''] = decodeNames(unread.toString('utf8', start + 1, end)).split('\0');
      onEntry({
        time: unread.readUInt32LE(12) * 1000 + Math.floor(unread.readUInt32LE(16) / 1000) / 1000,
        pid: unread.readInt32LE(4),
        tid: unread.readUInt32LE(8),
        level: LOG_LEVELS[Math.max(0, (unread[start] ?? 0) - VERBOSE_PRIORITY)] ?? 'F',
        tag,
        message: message.trimEnd(),
      });
      unread = unread.subarray(end);
    }
  };
}
