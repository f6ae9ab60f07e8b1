// Finds the crashes among entries that were taken from a device's log.
import type { LogEntry } from '../../core/log-entry.js';
import type { Crash } from '../../events/crash.js';
import { Collector } from './collector.js';
import { Shelf } from './shelf.js';

/** A crash's `pid` is that of the crashed process. Until its dump is among the entries, it has no `frames`. */
export function crashesInLog(entries: LogEntry[]): Crash[] {
  const shelf = new Shelf();
  const collector = new Collector(shelf);
  for (const { message, pid, tid, tag } of entries) collector.addEntry(message, { pid, tid, tag });
  collector.finish(() => {});
  return shelf.finish(() => {}).crashes;
}
