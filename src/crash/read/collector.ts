// Sorts the messages of a log by their writers into crash reports.
import type { CrashFacts, Warn } from '../../events/crash.js';
import { Draft, DraftList } from './draft.js';
import { JavaReport, parseFatalException } from './java-report.js';
import { MAX_GAP_LINES, MAX_LINE_CHARS, MAX_OPEN_REPORTS } from './limits.js';
import { plainText, type Writer } from './log-prefix.js';
import { type Facts, parseFatalSignal } from './native-lines.js';
import { agree, BANNER, NativeReport } from './native-report.js';

/** Every line that can begin a report holds one of these, so a log without an open report is skimmed. */
const OPENING =
  /\*\*\* |FATAL EXCEPTION|Fatal Exception: |[sS]ignal:? {1,4}\d|tid: ?\d|Abort message:|ABI: |fingerprint:|[bB]acktrace:|JNI DETECTED|JNI ERROR|Scudo ERROR|FORTIFY: |--------- /;
const LOGGED_ERROR = /(?:JNI DETECTED ERROR|JNI ERROR \(app bug\)|Scudo ERROR|FORTIFY: ).{0,1000}/;

type WriterKey = number | string | undefined;

export class Collector {
  readonly #list = new DraftList();
  readonly #dumps = new Map<WriterKey, NativeReport>();
  readonly #traces = new Map<WriterKey, JavaReport>();
  readonly #loggedErrors = new Map<WriterKey, string>();
  #bareBacktrace: Draft | undefined;
  /** A tombstone ends with the process's log, twice, in which the crash comes up again. */
  #isInTombstoneLog = false;
  #gap = MAX_GAP_LINES;

  /** False if the line cannot matter, whatever its prefix is. */
  wants(line: string): boolean {
    return this.#gap < MAX_GAP_LINES || OPENING.test(line);
  }

  /** A log entry, which may hold several lines. */
  addEntry(message: string, writer: Writer): void {
    for (const line of plainText(message).split('\n')) {
      if (this.wants(line)) this.addLine(detach(line.slice(0, MAX_LINE_CHARS)), writer);
    }
  }

  /** `isGuessed`: the line has no prefix, and `writer` is that of the one above. */
  addLine(line: string, lineWriter: Writer, isGuessed = false): void {
    const text = line.trim();
    // A tombstone goes on after the log that it quotes.
    const writer = isGuessed && this.#isInTombstoneLog ? {} : lineWriter;
    const isTaken =
      this.#readMention(text, writer, isGuessed) ||
      this.#readTrace(text, line.length - line.trimStart().length, writer, isGuessed) ||
      this.#readDump(text, writer) ||
      this.#readContext(text, writer);
    this.#gap = isTaken ? 0 : this.#gap + 1;
    if (this.#gap === MAX_GAP_LINES) {
      for (const open of [this.#dumps, this.#traces, this.#loggedErrors]) open.clear();
    }
  }

  finish(warn: Warn): CrashFacts[] {
    const { drafts, dropped } = this.#list;
    if (dropped > 0) warn(`too many crashes: the first ${dropped} are left out; split the log to see them`);
    if (drafts.length === 0 && this.#bareBacktrace) return [this.#bareBacktrace.facts];
    return drafts.map((draft) => draft.facts);
  }

  #readMention(text: string, writer: Writer, isGuessed: boolean): boolean {
    const ids = isGuessed ? {} : { pid: writer.pid, tid: writer.tid };
    const fatal = parseFatalSignal(text);
    if (fatal) {
      this.#addFatalSignal({ ...fatal, pid: fatal.pid ?? ids.pid, tid: fatal.tid ?? ids.tid }, writer);
      return true;
    }
    const heading = parseFatalException(text);
    if (heading === undefined) return false;
    const isRepeat = ({ facts }: Draft): boolean => facts.kind === 'java' && agree(facts, ids);
    const draft = new Draft('java');
    draft.state({ ...ids, ...heading });
    if (!(this.#isInTombstoneLog && this.#list.findRecent(isRepeat))) this.#list.add(draft);
    remember(this.#traces, keyOf(writer), new JavaReport(draft, writer.tag));
    return true;
  }

  #addFatalSignal(fatal: Facts, writer: Writer): void {
    const isSameThread = ({ facts }: Draft): boolean =>
      facts.kind === 'native' && fatal.tid !== undefined && facts.tid === fatal.tid && facts.signal === fatal.signal;
    const known = this.#list.findRecent(isSameThread);
    if (known && (this.#isInTombstoneLog || !known.hasFatalSignal)) {
      known.hasFatalSignal = true;
      return;
    }
    const draft = new Draft('native');
    draft.hasFatalSignal = true;
    draft.state({ ...fatal, loggedError: fatal.signal === 'SIGABRT' ? this.#loggedErrors.get(writer.pid) : undefined });
    this.#loggedErrors.delete(writer.pid);
    this.#list.add(draft);
    // With no prefixes to tell writers apart, what follows belongs to this crash.
    this.#traces.delete(keyOf(writer));
    if (writer.pid === undefined && this.#dumps.get(keyOf(writer))?.draft.facts.frames)
      this.#dumps.delete(keyOf(writer));
  }

  #readTrace(text: string, indent: number, writer: Writer, isGuessed: boolean): boolean {
    const trace = this.#traces.get(keyOf(writer));
    if (trace === undefined || (writer.tag && trace.tag && writer.tag !== trace.tag)) return false;
    const isPart = trace.read(text, indent);
    if (trace.isOver || BANNER.test(text)) this.#traces.delete(keyOf(writer));
    // Unity puts a whole dump in an exception's message.
    return isPart || (!trace.isOver && !isGuessed && writer.tag === 'AndroidRuntime');
  }

  #readDump(text: string, writer: Writer): boolean {
    const key = keyOf(writer);
    let dump = this.#dumps.get(key);
    let outcome = dump?.read(text) ?? (OPENING.test(text) ? 'next' : 'ignored');
    if (outcome === 'next') {
      dump = new NativeReport(this.#list);
      outcome = dump.read(text);
      if (outcome === 'taken') remember(this.#dumps, key, dump);
      if (BANNER.test(text)) this.#isInTombstoneLog = false;
    }
    if (text === 'java stacktrace:' && dump?.isListed && dump.draft.facts.signal === undefined) {
      // xCrash gives an uncaught exception the header of a tombstone.
      dump.draft.state({ kind: 'java' });
      remember(this.#traces, key, new JavaReport(dump.draft, writer.tag));
    }
    if (dump?.isBareBacktrace) this.#bareBacktrace ??= dump.draft;
    return outcome === 'taken';
  }

  #readContext(text: string, writer: Writer): boolean {
    if (text.startsWith('--------- ')) this.#isInTombstoneLog = /^-{9} (?:tail end of )?log /.test(text);
    const error = LOGGED_ERROR.exec(text)?.[0];
    if (error !== undefined) remember(this.#loggedErrors, writer.pid, error);
    return error !== undefined;
  }
}

/** A copy of a slice, which would otherwise keep alive the whole chunk that it was cut from. */
export function detach(text: string): string {
  return Buffer.from(text).toString();
}

function keyOf(writer: Writer): WriterKey {
  return writer.pid ?? writer.tag;
}

function remember<T>(open: Map<WriterKey, T>, key: WriterKey, value: T): void {
  open.delete(key);
  open.set(key, value);
  if (open.size > MAX_OPEN_REPORTS) open.delete(open.keys().next().value);
}
