import { followLog } from '../../adb/logcat.js';
import type { Shell } from '../../adb/shell.js';
import type { LogEntry } from '../../core/log-entry.js';
import { deferred, within, type Deferred } from '../../core/time.js';
import type { DeviceSession } from '../../device/session.js';
import { hideProperties } from './hide-properties.js';

const MARKER_TAG = 'artrun';
const MARKER_TIMEOUT_MS = 1000;
const CRASH_TAGS = /^(DEBUG|libc|tombstoned|\/system\/bin\/tombstoned|AndroidRuntime)$/;
const MAX_CRASH_ENTRIES = 20_000;
const MAX_UNCLAIMED_ENTRIES = 2000;

const logsBySession = new WeakMap<DeviceSession, DeviceLog>();

/** The one that all modules share. It ends with its session. */
export function logOf(session: DeviceSession): DeviceLog {
  const log = logsBySession.get(session) ?? new DeviceLog(session);
  logsBySession.set(session, log);
  return log;
}

/** Follows a device's log from the start of a session, and hands each VM its own lines. */
export class DeviceLog {
  /** What any process's crash has left. The dumper logs under its own pid. */
  crashEntries: LogEntry[] = [];
  readonly #session: DeviceSession;
  readonly #shell: Promise<Shell | undefined>;
  readonly #listeners = new Map<number, (entry: LogEntry) => void>();
  readonly #pidsByLane: number[] = [];
  /** Told of every line, for a reader that has yet to learn its process's pid. */
  onEntry: ((entry: LogEntry) => void) | undefined;
  #unclaimed: LogEntry[] = [];
  #markers = 0;
  #awaited: { text: string; arrival: Deferred<true> } | undefined;
  #latest: Promise<void> = Promise.resolve();
  #next: Promise<void> | undefined;
  #missedMarkers = 0;

  constructor(session: DeviceSession) {
    this.#session = session;
    // Without the log a run still has its verdicts, and a lost device shows elsewhere.
    const { time, apiLevel } = session.facts;
    const onEntry = (entry: LogEntry): void => this.#receive({ ...entry, message: hideProperties(entry.message) });
    this.#shell = followLog(session.device, `-T ${time}`, onEntry, apiLevel).catch(() => undefined);
    void session.closed.then(() => this.close());
  }

  /** Replaces the watch on the lane's previous VM, whose pid another process may get. */
  watch(lane: number, pid: number, listener: (entry: LogEntry) => void): void {
    this.#listeners.delete(this.#pidsByLane[lane] ?? 0);
    this.#pidsByLane[lane] = pid;
    for (const entry of this.#unclaimed) if (entry.pid === pid) listener(entry);
    this.#unclaimed = this.#unclaimed.filter((entry) => entry.pid !== pid);
    this.#listeners.set(pid, listener);
  }

  /** Settles once all that has been logged so far has arrived, which a line of our own, logged now, shows. */
  catchUp(): Promise<void> {
    return (this.#next ??= this.#latest.then(() => {
      this.#next = undefined;
      return (this.#latest = this.#awaitMarker());
    }));
  }

  async close(): Promise<void> {
    (await this.#shell)?.close();
  }

  async #awaitMarker(): Promise<void> {
    if (this.#missedMarkers >= 2 || !this.#session.isOpen) return; // Some vendors switch logging off.
    const awaited = { text: `mark ${this.#session.pid}.${++this.#markers}`, arrival: deferred<true>() };
    this.#awaited = awaited;
    this.#session.ask(`log -t ${MARKER_TAG} ${awaited.text}`).catch(() => awaited.arrival.resolve(true));
    // At other times the delay is welcome, as it makes few packets of a busy log.
    const hurrying = this.#shell.then((shell) => shell?.acknowledgeAtOnce());
    this.#missedMarkers = (await within(MARKER_TIMEOUT_MS, awaited.arrival.promise)) ? 0 : this.#missedMarkers + 1;
    void hurrying.then((stop) => stop?.());
  }

  #receive(entry: LogEntry): void {
    if (entry.tag === MARKER_TAG) {
      this.#missedMarkers = 0;
      if (entry.message === this.#awaited?.text) this.#awaited.arrival.resolve(true);
    }
    if (CRASH_TAGS.test(entry.tag) && this.crashEntries.push(entry) > MAX_CRASH_ENTRIES) {
      this.crashEntries = this.crashEntries.slice(-MAX_CRASH_ENTRIES / 2);
    }
    this.onEntry?.(entry);
    const listener = this.#listeners.get(entry.pid);
    if (listener) listener(entry);
    else if (this.#unclaimed.push(entry) > MAX_UNCLAIMED_ENTRIES) this.#unclaimed.splice(0, MAX_UNCLAIMED_ENTRIES / 2);
  }
}
