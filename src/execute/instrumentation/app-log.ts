import type { LogEntry } from '../../core/log-entry.js';
import type { TestId } from '../../core/test-id.js';
import type { VmLog } from '../runner/vm-log.js';
import type { Named, Told } from './run-reader.js';

/** An app's standard streams go to the log, under these tags. */
export const STREAMS = new Map<string, 'stdout' | 'stderr'>([
  ['System.out', 'stdout'],
  ['System.err', 'stderr'],
]);

/** Under which the runner logs the start and the end of each test, and what the output tells anyway. */
const RUNNER_TAG = 'TestRunner';
const TAGS_OF_APP = new Set([RUNNER_TAG, 'AndroidJUnitRunner', 'MonitoringInstr']);
const PROCESS_STARTED = /^Start proc (\d+):\S+ for added application ([\w.]+)/;
const LIST_OF_ARGUMENTS = /^onCreate Bundle/;
const NOT_LOADED = /^Could not (?:load|find) class: (\S+)/;
const MAX_EARLY_ENTRIES = 4000;
const MAX_TRACE_CHARS = 64_000;

export type OnLine = (entry: LogEntry, test: TestId | undefined) => void;

/** Times are in microseconds on the device's clock. */
export interface Span {
  start: number;
  end: number;
  test?: TestId;
}

/** A failure or a failed assumption of a class itself. */
interface ClassTrouble extends Told {
  stack: string;
  /** What the app had logged since the last test. */
  lines: LogEntry[];
}

/** The log of one instrumented process. `am` does not tell its pid, so that comes from the log too. */
export class AppLog {
  pid: number | undefined;
  /** How Zygote saw the process end. */
  exitStatus: number | undefined;
  readonly lines: VmLog;
  /** Up to version 1.6 the runner tells of these only here, and of failures in a summary that a crash prevents. */
  readonly classTroubles: ClassTrouble[] = [];
  /** The classes that the runner's search for tests passed over, since they do not load. */
  readonly notLoaded = new Set<string>();
  /** In the order of their starts. */
  readonly spans: Span[] = [];
  readonly #target: string;
  readonly #onLine: OnLine;
  readonly #spansByName = new Map<string, Span[]>();
  #early: LogEntry[] = [];
  /** The one whose trace is being logged. */
  #trouble: ClassTrouble | undefined;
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
    if (entry.tag.endsWith('TestLoader')) this.notLoaded.add(NOT_LOADED.exec(entry.message)?.[1] ?? '');
    this.lines.add(entry);
    this.#onLine(entry, this.#running);
  }

  /** Undefined if the runner did not log the test. Each call takes the next of its namesakes, and names it `test`. */
  takeSpan({ className, given }: Named, test: TestId): Span | undefined {
    const span = this.#spansByName.get(`${given}(${className})`)?.shift();
    if (span) span.test = test;
    return span;
  }

  takeLinesBefore(failedClass: string): LogEntry[] {
    return this.classTroubles.find(({ test }) => test.className === failedClass)?.lines.splice(0) ?? [];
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
    if (this.#trouble) return this.#noteTrace(this.#trouble, message);
    const [, what, name = ''] = /^(started|finished|failed|assumption failed): (.*)/s.exec(message) ?? [];
    if (what === 'started') {
      const span = { start: time * 1000, end: Infinity };
      this.spans.push(span);
      this.#spansByName.set(name, [...(this.#spansByName.get(name) ?? []), span]);
      this.#running = testCalled(name);
    } else if (what === 'finished') {
      for (const span of this.#spansByName.get(name)?.slice(-1) ?? []) span.end = time * 1000;
      this.#running = undefined;
    } else if (what !== undefined && this.#running === undefined && !name.endsWith(')')) {
      const lines = what === 'failed' ? this.lines.take((this.spans.at(-1)?.end ?? -Infinity) + 1, Infinity) : [];
      this.#trouble = { test: { className: name }, how: what === 'failed' ? 'failed' : 'assumed', stack: '', lines };
      this.classTroubles.push(this.#trouble);
    }
  }

  #noteTrace(trouble: ClassTrouble, message: string): void {
    const text = message.replace(/^----- begin exception -----\n?/, '');
    if (text.startsWith('----- end exception')) this.#trouble = undefined;
    else if (text !== '' && trouble.stack.length < MAX_TRACE_CHARS) trouble.stack += `${text}\n`;
  }
}

function testCalled(description: string): TestId | undefined {
  const [, name, className] = /^(.*)\(([^()]*)\)$/s.exec(description) ?? [];
  return name && className ? { className, name } : undefined;
}
