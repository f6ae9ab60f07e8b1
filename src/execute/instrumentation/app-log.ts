import type { LogEntry } from '../../core/log-entry.js';
import type { TestId } from '../../core/test-id.js';
import type { VmLog } from '../runner/vm-log.js';
import type { Named } from './run-reader.js';
import { failureOf } from './stack.js';

/** Under which the runner logs the start and the end of each test, and what the output tells anyway. */
const RUNNER_TAG = 'TestRunner';
const TAGS_OF_APP = new Set([RUNNER_TAG, 'AndroidJUnitRunner', 'MonitoringInstr']);
const PROCESS_STARTED = /^Start proc (\d+):\S+ for added application ([\w.]+)/;
const LIST_OF_ARGUMENTS = /^onCreate Bundle/;
const MAX_EARLY_ENTRIES = 4000;

export type OnLine = (entry: LogEntry, test: TestId | undefined) => void;

/** Times are in microseconds on the device's clock. */
interface Span {
  start: number;
  end: number;
}

/** The log of one instrumented process. `am` does not tell its pid, so that comes from the log too. */
export class AppLog {
  pid: number | undefined;
  /** How Zygote saw the process end. */
  exitStatus: number | undefined;
  readonly lines: VmLog;
  /** Why the runner passed over a class, by its name. Up to version 1.6 it tells that only here. */
  readonly failedAssumptions = new Map<string, string>();
  readonly #target: string;
  readonly #onLine: OnLine;
  readonly #spans = new Map<string, Span[]>();
  #early: LogEntry[] = [];
  #assuming: string | undefined;
  /** By the log itself, since it and am's output arrive in any order. */
  #running: TestId | undefined;

  constructor(target: string, lines: VmLog, onLine: OnLine) {
    this.#target = target;
    this.lines = lines;
    this.#onLine = onLine;
  }

  /** Takes any process's line. */
  add(entry: LogEntry): void {
    if (this.pid === undefined) return this.#lookForProcess(entry);
    if (entry.tag === 'Zygote') this.#noteExit(entry.message);
    if (entry.pid !== this.pid) return;
    if (entry.tag === RUNNER_TAG) return this.#noteTest(entry);
    // The values of -e may be secrets, which no report is to hold.
    if (TAGS_OF_APP.has(entry.tag) && LIST_OF_ARGUMENTS.test(entry.message)) return;
    this.lines.add(entry);
    this.#onLine(entry, this.#running);
  }

  /** Undefined if the runner did not log the test. Each call takes the next of its namesakes. */
  takeSpan({ className, given }: Named): Span | undefined {
    return this.#spans.get(`${given}(${className})`)?.shift();
  }

  #lookForProcess(entry: LogEntry): void {
    if (this.#early.push(entry) > MAX_EARLY_ENTRIES) this.#early = this.#early.slice(-MAX_EARLY_ENTRIES / 2);
    const [, pid, name] = (entry.tag === 'ActivityManager' && PROCESS_STARTED.exec(entry.message)) || [];
    this.pid = name === this.#target ? Number(pid) : TAGS_OF_APP.has(entry.tag) ? entry.pid : undefined;
    if (this.pid !== undefined) for (const early of this.#early.splice(0)) this.add(early);
  }

  #noteExit(message: string): void {
    const [, pid, signal, status] =
      /^Process (\d+) exited (?:due to signal \(?(\d+)|cleanly \((\d+))/.exec(message) ?? [];
    if (Number(pid) === this.pid) this.exitStatus = signal ? 128 + Number(signal) : Number(status);
  }

  #noteTest({ message, time }: LogEntry): void {
    const [, what, name = ''] = /^(started|finished|assumption failed): (.*)/s.exec(message) ?? [];
    const spans = this.#spans.get(name) ?? [];
    if (what === 'started' || what === 'finished') this.#running = what === 'started' ? testCalled(name) : undefined;
    if (what === 'started') this.#spans.set(name, [...spans, { start: time * 1000, end: Infinity }]);
    else if (what === 'finished') for (const span of spans.slice(-1)) span.end = time * 1000;
    else if (what !== undefined) this.#assuming = name.endsWith(')') ? undefined : name;
    else if (this.#assuming !== undefined) {
      const stack = message.replace(/^-----.*\n?/, '');
      if (stack === '') return;
      this.failedAssumptions.set(this.#assuming, failureOf(stack).message);
      this.#assuming = undefined;
    }
  }
}

function testCalled(description: string): TestId | undefined {
  const [, name, className] = /^(.*)\(([^()]*)\)$/s.exec(description) ?? [];
  return name && className ? { className, name } : undefined;
}
