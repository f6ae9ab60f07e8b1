// Sorts the messages of one log by their writers into reports, of whatever form.
import { count } from '../../core/words.js';
import type { Warn } from '../../events/crash.js';
import { DraftList } from './draft.js';
import { looksLikeFrame, STARTS_AFRESH, type Line, type Report, type Scene } from './form.js';
import { FORMS } from './forms/index.js';
import { HEAD_LINES, MAX_GAP_LINES, MAX_LINE_CHARS, MAX_OPEN_REPORTS } from './limits.js';
import { plainText, type Writer } from './log-prefix.js';
import type { Shelf } from './shelf.js';

const CONTEXT = /JNI DETECTED|JNI ERROR|Scudo ERROR|FORTIFY: |--------- /;
const LOGGED_ERROR = /(?:JNI DETECTED ERROR|JNI ERROR \(app bug\)|Scudo ERROR|FORTIFY: ).{0,1000}/;
const anyOf = (patterns: (RegExp | undefined)[]): string => patterns.flatMap((each) => each?.source ?? []).join('|');
const ANYWHERE = new RegExp(anyOf([CONTEXT, ...FORMS.map((form) => form.anywhere)]));
const AT_START = new RegExp(`^\\s{0,16}(?:${anyOf(FORMS.map((form) => form.atStart))})`);
const THREADTIME_PID = /^\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} {1,6}(\d{1,7}) {1,6}\d{1,7} [VDIW] /;
/** Such a line may begin a report, although it has none of the marks that are looked for anywhere. */
const OF_CRASHES = /DEBUG|AndroidRuntime|----- |tid=/;
/** A fragment may turn out to be part of a message in the report before it. */
const MAX_OPEN_PER_WRITER = 2;

type WriterKey = number | string | undefined;

export class Collector {
  readonly #scene: Scene;
  readonly #countBefore: number;
  /** The latest first. */
  readonly #open = new Map<WriterKey, Report[]>();
  #firstHeadlessLine: number | undefined;
  #gap = MAX_GAP_LINES - HEAD_LINES;

  constructor(shelf: Shelf) {
    const { crashes } = shelf;
    this.#scene = { shelf, crashes, headless: new DraftList(), loggedErrors: new Map(), isInTombstoneLog: false };
    this.#countBefore = shelf.count;
  }

  /** False if the line cannot matter, whatever its prefix is. */
  wants(line: string): boolean {
    return this.#gap < MAX_GAP_LINES || mayOpen(line);
  }

  /** Passes over a line of logcat's usual format whose writer has no report open, which is cheaper than to split it. */
  skips(line: string): boolean {
    if (this.#gap >= MAX_GAP_LINES || this.#scene.isInTombstoneLog) return false;
    const pid = THREADTIME_PID.exec(line)?.[1];
    if (pid === undefined || this.#open.has(Number(pid)) || ANYWHERE.test(line) || OF_CRASHES.test(line)) return false;
    if (++this.#gap === MAX_GAP_LINES) this.#endAll();
    return true;
  }

  /** A log entry, which may hold several lines. */
  addEntry(message: string, writer: Writer): void {
    for (const line of plainText(message).split('\n')) {
      if (this.wants(line)) this.addLine(detach(line.slice(0, MAX_LINE_CHARS)), writer);
    }
  }

  /** `isGuessed`: the line has no prefix, and `lineWriter` is that of the one above. */
  addLine(whole: string, lineWriter: Writer, number?: number, isGuessed = false): void {
    const text = whole.trim();
    // A tombstone goes on after the log that it quotes.
    const writer = isGuessed && this.#scene.isInTombstoneLog ? {} : lineWriter;
    const ids = isGuessed ? {} : { pid: writer.pid, tid: writer.tid };
    const line = { text, indent: whole.length - whole.trimStart().length, writer, isGuessed, ids };
    const isMarked = mayOpen(text);
    if (this.#scene.isInTombstoneLog && STARTS_AFRESH.test(text)) this.#scene.isInTombstoneLog = false;
    const isTaken = (isMarked && this.#readHeading(line)) || this.#read(line, number, isMarked);
    if (this.#scene.headless.drafts.length > 0) this.#firstHeadlessLine ??= number;
    this.#gap = isTaken || (isMarked && this.#readContext(line)) ? 0 : this.#gap + 1;
    if (this.#gap === MAX_GAP_LINES) this.#endAll();
  }

  finish(warn: Warn): void {
    this.#endAll();
    const { shelf, headless } = this.#scene;
    const total = headless.drafts.length + headless.dropped;
    if (shelf.count === this.#countBefore) {
      for (const { facts } of headless.drafts) shelf.crashes.addWhole(facts);
      shelf.crashes.dropped += headless.dropped;
    } else if (total > 0) {
      const where = this.#firstHeadlessLine === undefined ? '' : `, from line ${this.#firstHeadlessLine} on`;
      warn(`left out ${count(total, 'stack trace')} with no heading of a crash${where}; give such a trace by itself`);
    }
  }

  #readHeading(line: Line): boolean {
    const open = this.#open.get(keyOf(line))?.[0];
    for (const form of FORMS) {
      const report = form.atHeading?.(line, this.#scene, open);
      if (report === undefined) continue;
      this.#keep(keyOf(line), [report]);
      return true;
    }
    return false;
  }

  #read(line: Line, number: number | undefined, isMarked: boolean): boolean {
    const key = keyOf(line);
    for (const report of this.#open.get(key) ?? []) {
      const outcome = report.read(line);
      if (outcome === 'ignored') continue;
      const open = this.#open.get(key) ?? [];
      if (outcome === 'over') {
        this.#keep(key, open.toSpliced(open.indexOf(report), 1));
        continue;
      }
      if (open.length > 1 && report.draft.facts.frames) this.#keep(key, [report]);
      return outcome === 'taken';
    }
    const { tag } = line.writer;
    const open = this.#open.get(key) ?? [];
    const mayBeReport = isMarked || tag === undefined || tag === 'DEBUG' || tag === 'AndroidRuntime';
    for (const form of mayBeReport ? FORMS : []) {
      const report = form.atFragment?.(line, this.#scene, open[0]);
      if (report === undefined) continue;
      this.#keep(key, [report, ...open].slice(0, MAX_OPEN_PER_WRITER));
      return true;
    }
    if ((open.length === 0 && tag !== 'DEBUG') || !looksLikeFrame(line.text)) return false;
    // The dumper's frames may be all that a filter has left of its dump.
    const draft = open[0]?.draft ?? this.#scene.crashes.findRecent((it) => it.hasFatalSignal && !it.hasDump);
    draft?.noteUnread(line.text, number);
    return false;
  }

  #readContext({ text, writer }: Line): boolean {
    const scene = this.#scene;
    if (text.startsWith('--------- ')) scene.isInTombstoneLog = /^-{9} (?:tail end of )?log /.test(text);
    const error = LOGGED_ERROR.exec(text)?.[0];
    if (error === undefined) return false;
    scene.loggedErrors.delete(writer.pid);
    scene.loggedErrors.set(writer.pid, error);
    if (scene.loggedErrors.size > MAX_OPEN_REPORTS) scene.loggedErrors.delete(scene.loggedErrors.keys().next().value);
    return true;
  }

  /** Ends the writer's other reports. */
  #keep(key: WriterKey, reports: Report[]): void {
    for (const report of this.#open.get(key) ?? []) if (!reports.includes(report)) report.end?.();
    this.#open.delete(key);
    if (reports.length > 0) this.#open.set(key, reports);
    if (this.#open.size > MAX_OPEN_REPORTS) this.#keep(this.#open.keys().next().value, []);
  }

  #endAll(): void {
    for (const key of [...this.#open.keys()]) this.#keep(key, []);
    this.#scene.loggedErrors.clear();
  }
}

/** A copy of a slice, which would otherwise keep alive the whole chunk that it was cut from. */
export function detach(text: string): string {
  return Buffer.from(text).toString();
}

function mayOpen(text: string): boolean {
  return ANYWHERE.test(text) || AT_START.test(text);
}

function keyOf({ writer }: Line): WriterKey {
  return writer.pid ?? writer.tag;
}
