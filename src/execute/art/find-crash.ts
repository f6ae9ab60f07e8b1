// Fetches the report of a VM that has just died: the tombstone if it can be read, else the log's copy.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pullFile } from '../../adb/files.js';
import { decodeNames } from '../../core/dex-names.js';
import { formatLogEntry, type LogEntry } from '../../core/log-entry.js';
import { sleep } from '../../core/time.js';
import type { Crash } from '../../events/crash.js';
import { crashFromExit, type Death } from '../../crash/diagnose/death.js';
import { crashesInLog } from '../../crash/read/from-log.js';
import type { DeviceSession } from '../../device/session.js';
import type { DeviceLog } from './device-log.js';

/** The statuses of the signals for which Android writes a report: ILL, TRAP, ABRT, BUS, FPE, SEGV, STKFLT, SYS. */
const DUMPED_STATUSES = [4, 5, 6, 7, 8, 11, 16, 31].map((signal) => 128 + signal);
const WAIT_FOR_DUMP_MS = 4000;
const WAIT_FOR_SIGN_MS = 1000;
const QUIET_MS = 250;
const TOMBSTONE_NAME = /^Tombstone written to: (?:\/data\/tombstones\/)?(tombstone_\d+)$/;

export interface FoundCrash {
  crash: Crash;
  /** The text of the full report. */
  report?: string;
}

export interface DeadVm extends Death {
  /** The time of the last of the log's `crashEntries` from before the VM started. */
  startedAfter: number;
  ownEntries: () => readonly LogEntry[];
}

export async function findCrash(session: DeviceSession, log: DeviceLog, vm: DeadVm): Promise<FoundCrash> {
  await log.catchUp();
  if (vm.exitCalled || !DUMPED_STATUSES.includes(vm.exitStatus)) return { crash: crashFromExit(vm) };
  const start = Date.now();
  let [seen, seenAt] = [0, start];
  for (; ; await sleep(20)) {
    const entries = entriesOf(log, vm);
    if (entries.length !== seen) [seen, seenAt] = [entries.length, Date.now()];
    const crash = crashesInLog(entries).findLast(({ pid }) => pid === vm.pid);
    const dump = entries.findIndex((entry) => entry.tag === 'DEBUG');
    const tombstones = entries
      .slice(Math.max(dump, 0))
      .flatMap(({ message }) => TOMBSTONE_NAME.exec(message)?.[1] ?? []);
    // A tombstone's line may be another process's, so it ends the wait only once our own dump has frames.
    const isWhole = crash?.frames !== undefined && (tombstones.length > 0 || Date.now() - seenAt > QUIET_MS);
    const isOver = Date.now() - start > (crash ? WAIT_FOR_DUMP_MS : WAIT_FOR_SIGN_MS) || !session.isOpen;
    if (!isWhole && !isOver) continue;
    const fromTombstone = await readTombstone(session, tombstones, vm);
    if (fromTombstone && crash?.loggedError === undefined) return fromTombstone;
    if (!crash) return { crash: crashFromExit(vm) };
    const lines = entries.filter(({ message }) => !TOMBSTONE_NAME.test(message)).map(formatLogEntry);
    return { crash, report: fromTombstone?.report ?? `${lines.join('\n')}\n` };
  }
}

/** The VM's own lines, its dumper's, and the names of new tombstones; nothing of another process's crash. */
function entriesOf(log: DeviceLog, vm: DeadVm): LogEntry[] {
  const recent = log.crashEntries.filter(({ time, pid }) => time > vm.startedAfter && pid !== vm.pid);
  const header = recent.findLast(({ tag, message }) => tag === 'DEBUG' && message.startsWith(`pid: ${vm.pid},`));
  // Before Android 8 one process dumps every crash, so a dump also ends where the next begins.
  const ofDumper = recent.filter(({ pid, tag }) => pid === header?.pid && tag === 'DEBUG');
  const isBanner = ({ message }: LogEntry): boolean => message.startsWith('*** ***');
  const at = header ? ofDumper.indexOf(header) : 0;
  const first = Math.max(ofDumper.slice(0, at).findLastIndex(isBanner), 0);
  const next = ofDumper.findIndex((entry, index) => index > at && isBanner(entry));
  const names = recent.filter(({ message, time }) => TOMBSTONE_NAME.test(message) && time >= (header?.time ?? 0));
  const own = vm.ownEntries().filter(({ level }) => level === 'E' || level === 'F');
  return [...own, ...ofDumper.slice(first, next < 0 ? undefined : next), ...names];
}

async function readTombstone(session: DeviceSession, names: string[], vm: DeadVm): Promise<FoundCrash | undefined> {
  if (!session.facts.readsTombstones) return undefined;
  const { readCrashes } = await import('../../crash/read/read.js');
  for (const name of new Set(names.slice(0, 8))) {
    const bytes = await pullFile(session.device, `/data/tombstones/${name}`, buffer).catch(() => Buffer.alloc(0));
    const report = decodeNames(bytes.toString());
    const crash = (await readCrashes(Readable.from([Buffer.from(report)]))).find(({ pid }) => pid === vm.pid);
    if (crash?.frames) return { crash, report };
  }
  return undefined;
}
