// Follows a device's log, which is never cleared.
import { StringDecoder } from 'node:string_decoder';
import { ApiLevel } from '../core/api-levels.js';
import { decodeNames } from '../core/dex-names.js';
import { LOG_LEVELS, type LogEntry } from '../core/log-entry.js';
import type { AdbDevice } from './device.js';
import { runShell, Shell } from './shell.js';

const OLDEST_HEADER_BYTES = 20;
const VERBOSE_PRIORITY = 2;
const TEXT_FORMAT = '-v threadtime -v epoch -v usec';
const TEXT_LINE = /^ *(\d+)\.(\d{6}) +(\d+) +(\d+) (.) (.*?): (.*)$/s;

/** `options` are logcat's own, already fit for a shell. Without `apiLevel`, the device is asked for it. */
export async function followLog(
  device: AdbDevice,
  options: string,
  onEntry: (entry: LogEntry) => void,
  apiLevel?: number,
): Promise<Shell> {
  const level = apiLevel ?? Number((await runShell(device, 'getprop ro.build.version.sdk')).output);
  const [format, reader] = level === ApiLevel.unflushedBinaryLog ? [TEXT_FORMAT, textReader] : ['-B', binaryReader];
  return Shell.start(device, `exec logcat ${format} ${options}`, { stdout: reader(onEntry), stderr: () => {} });
}

/** AOSP: log_read.h. */
function binaryReader(onEntry: (entry: LogEntry) => void): (data: Buffer) => void {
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

/** Text does not show where an entry of several lines ends, so each line is one. */
function textReader(onEntry: (entry: LogEntry) => void): (data: Buffer) => void {
  const decoder = new StringDecoder();
  let unread = '';
  return (data) => {
    const lines = (unread + decoder.write(data)).split('\n');
    unread = lines.pop() ?? '';
    for (const line of lines) {
      const [whole, seconds, micros, pid, tid, letter, tag = '', message = ''] = TEXT_LINE.exec(line) ?? [];
      if (whole === undefined) continue; // Such as "beginning of main".
      onEntry({
        time: Number(seconds) * 1000 + Number(micros) / 1000,
        pid: Number(pid),
        tid: Number(tid),
        level: LOG_LEVELS.find((level) => level === letter) ?? 'V',
        tag: decodeNames(tag.trimEnd()),
        message: decodeNames(message.trimEnd()),
      });
    }
  };
}
