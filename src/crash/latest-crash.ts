import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { DeviceLostError, type AdbDevice } from '../adb/device.js';
import { pullFile } from '../adb/files.js';
import { followLog } from '../adb/logcat.js';
import { runShell } from '../adb/shell.js';
import type { LogEntry } from '../core/log-entry.js';
import { within } from '../core/time.js';
import type { Crash } from '../events/crash.js';
import { crashesInLog } from './read/from-log.js';
import { readCrashes } from './read/read.js';

const DUMP_TIMEOUT_MS = 30_000;

/** The last crash in the device's crash buffer, from its tombstone if that can be read; else the last tombstone. */
export async function latestCrash(device: AdbDevice): Promise<Crash[]> {
  const entries: LogEntry[] = [];
  const shell = await followLog(device, '-d -b crash', (entry) => entries.push(entry));
  const status = await within(DUMP_TIMEOUT_MS, shell.exited);
  shell.close();
  if (status === undefined) throw new DeviceLostError(device.serial);
  const logged = crashesInLog(entries).at(-1);

  const { output } = await runShell(device, 'ls -t /data/tombstones');
  const newest = /^tombstone_\d+$/m.exec(output)?.[0];
  const bytes = newest && (await pullFile(device, `/data/tombstones/${newest}`, buffer).catch(() => undefined));
  const [saved] = bytes ? await readCrashes(Readable.from([bytes])) : [];
  const latest = saved && (logged === undefined || logged.pid === saved.pid) ? saved : logged;
  return latest ? [latest] : [];
}
