import { countEarly } from '../../core/collections.js';
import type { LogEntry } from '../../core/log-entry.js';
import type { TestId } from '../../core/test-id.js';
import type { RunEvent } from '../../events/events.js';

const MAX_WAITING_ENTRIES = 40_000;
const MAX_ENTRIES_OF_TEST = 1000;

/** One VM's log lines, given to its tests by their times. Times are the frames': microseconds since the VM's start. */
export class VmLog {
  readonly catchUp: () => Promise<void>;
  /** The device's clock, in microseconds, when the frames' clock was 0. */
  epoch = 0;
  readonly #device: string;
  #waiting: LogEntry[] = [];
  /** At each of a stretch's times, the test of the same index began; no name is the gap between two tests. */
  readonly #stretches: { times: number[]; className: string; names: string[] }[] = [];

  constructor(device: string, catchUp: () => Promise<void>) {
    this.#device = device;
    this.catchUp = catchUp;
  }

  get waiting(): readonly LogEntry[] {
    return this.#waiting;
  }

  add(entry: LogEntry): void {
    if (this.#waiting.push(entry) > MAX_WAITING_ENTRIES) this.#waiting = capped(this.#waiting, MAX_WAITING_ENTRIES / 2);
  }

  mark(time: number, test: TestId | undefined): void {
    this.#stretches.push({ times: [time], className: test?.className ?? '', names: test ? [test.name] : [] });
  }

  markEach(times: number[], className: string, names: string[]): void {
    this.#stretches.push({ times, className, names });
  }

  /** Removes and returns the lines of a span, for a failure to carry. */
  take(start: number, end: number): LogEntry[] {
    return capped(this.#remove(start, end), MAX_ENTRIES_OF_TEST);
  }

  /** The events for the lines up to `end` that no failure took. */
  release(end: number): RunEvent[] {
    const groups: { test: TestId | undefined; entries: LogEntry[] }[] = [];
    for (const entry of this.#remove(-Infinity, end)) {
      const test = this.#testAt(this.#timeOf(entry));
      const last = groups.at(-1);
      if (last && last.test?.className === test?.className && last.test?.name === test?.name) last.entries.push(entry);
      else groups.push({ test, entries: [entry] });
    }
    return groups.map(({ test, entries }) => ({
      type: 'log',
      device: this.#device,
      ...(test && { test }),
      entries: capped(entries, MAX_ENTRIES_OF_TEST),
    }));
  }

  #remove(start: number, end: number): LogEntry[] {
    const isInside = (entry: LogEntry): boolean => this.#timeOf(entry) >= start && this.#timeOf(entry) <= end;
    const inside = this.#waiting.filter(isInside);
    if (inside.length > 0) this.#waiting = this.#waiting.filter((entry) => !isInside(entry));
    return inside;
  }

  #timeOf(entry: LogEntry): number {
    return entry.time * 1000 - this.epoch;
  }

  #testAt(time: number): TestId | undefined {
    const stretch = this.#stretches[lastUpTo(time, this.#stretches, ({ times }) => times[0] ?? 0)];
    const name = stretch?.names[lastUpTo(time, stretch.times, (start) => start)];
    return stretch && name !== undefined ? { className: stretch.className, name } : undefined;
  }
}

/** The index of the last of the sorted items that starts no later than `time`, or -1. */
function lastUpTo<T>(time: number, items: T[], startOf: (item: T) => number): number {
  return countEarly(items.length, (index) => startOf(items[index] as T) <= time) - 1;
}

const CUT_MARK = /^\[\.\.\. (\d+) log lines cut \.\.\.\]$/;

/** Keeps both ends, and marks the cut. */
function capped(entries: LogEntry[], limit: number): LogEntry[] {
  const cut = entries.slice(limit / 2, -limit / 2);
  if (entries.length <= limit || cut[0] === undefined) return entries;
  const lines = cut.reduce((sum, entry) => sum + Number(CUT_MARK.exec(entry.message)?.[1] ?? 1), 0);
  const mark: LogEntry = { ...cut[0], level: 'W', tag: 'artrun', message: `[... ${lines} log lines cut ...]` };
  return [...entries.slice(0, limit / 2), mark, ...entries.slice(-limit / 2)];
}
