// Reads the stack trace after a `FATAL EXCEPTION` line.
import type { CrashFacts, Frame, Throwable } from '../../events/crash.js';
import type { Draft } from './draft.js';
import { MAX_CAUSES } from './limits.js';

/** Lines in a row that are no part of a trace, after which it is over. A long message comes before any frame. */
const MAX_STRAY_LINES = { inMessage: 200, afterFrames: 20 };

/** The log's heading names the thread, and that of Crashlytics the exception. */
export function parseFatalException(text: string): Partial<CrashFacts> | undefined {
  if (text.startsWith('Fatal Exception: ')) return parseThrowable(text.slice('Fatal Exception: '.length));
  const match = /^(?:\*\*\* |!@\*\*\* )?FATAL EXCEPTION(?: IN SYSTEM PROCESS)?(?::|$)/.exec(text);
  return match ? { threadName: text.slice(match[0].length).trim() || undefined } : undefined;
}

export function parseJavaFrame(text: string): Frame | undefined {
  const match = /^at\s{1,4}([^\s(][^(]{0,1000})(?:\(([^)]{0,1000}))?/.exec(text);
  const symbol = match?.[1]?.trimEnd();
  if (!symbol?.includes('.') || (match?.[2] === undefined && symbol.includes(' '))) return undefined;
  const place = match?.[2] ?? '';
  const line = /:(-?\d{1,9})$/.exec(place);
  return {
    file: place.slice(0, line?.index) || undefined,
    symbol,
    line: Number(line?.[1]) > 0 ? Number(line?.[1]) : undefined,
  };
}

export function parseThrowable(text: string): Throwable | undefined {
  const exception = /^[\p{L}_$][\p{L}\d_$.]{0,500}(?=:|$)/u.exec(text)?.[0];
  if (exception === undefined || !/\.[\p{L}_$]|(?:Exception|Error)$/u.test(exception)) return undefined;
  return { exception, message: text.slice(exception.length + 1).trim() || undefined };
}

export class JavaReport {
  readonly tag: string | undefined;
  isOver = false;
  readonly #draft: Draft;
  /** Who the next frames belong to: nobody, inside a suppressed throwable. */
  #owner: Throwable | undefined;
  #suppressedIndent = Infinity;
  #part: keyof typeof MAX_STRAY_LINES = 'inMessage';
  #strayLines = 0;

  constructor(draft: Draft, tag: string | undefined) {
    this.#draft = draft;
    this.#owner = draft.facts;
    this.tag = tag;
  }

  /** Whether the line is part of the trace. */
  read(text: string, indent: number): boolean {
    if (text === '') return false;
    const isPart = this.#readFrame(text) || this.#readNested(text, indent) || this.#readHeader(text);
    this.#strayLines = isPart ? 0 : this.#strayLines + 1;
    if (this.#strayLines > MAX_STRAY_LINES[this.#part]) this.isOver = true;
    return isPart;
  }

  #readFrame(text: string): boolean {
    const frame = parseJavaFrame(text);
    if (frame === undefined) return /^\.\.\. \d{1,9} more/.test(text);
    this.#part = 'afterFrames';
    if (this.#owner) this.#draft.addFrame(this.#owner, frame, text.length);
    return true;
  }

  #readNested(text: string, indent: number): boolean {
    const isSuppressed = text.startsWith('Suppressed:');
    if (!isSuppressed && !text.startsWith('Caused by:')) return false;
    this.#part = 'inMessage';
    this.#owner = undefined;
    if (isSuppressed) this.#suppressedIndent = Math.min(indent, this.#suppressedIndent);
    if (isSuppressed || indent >= this.#suppressedIndent) return true;
    this.#suppressedIndent = Infinity;
    const causes = (this.#draft.facts.causedBy ??= []);
    if (causes.length < MAX_CAUSES && this.#draft.reserve(text.length)) {
      this.#owner = parseThrowable(text.slice('Caused by:'.length).trim()) ?? {};
      causes.push(this.#owner);
    }
    return true;
  }

  #readHeader(text: string): boolean {
    const { facts } = this.#draft;
    const throwable = parseThrowable(text);
    if (text.startsWith('Error reporting crash') || (throwable && this.#part === 'afterFrames')) this.isOver = true;
    if (this.isOver || facts.exception !== undefined || facts.causedBy) return false;
    const process = /^(?:Process: ([^,]{1,300}), )?PID: (\d{1,7})/.exec(text);
    if (process) this.#draft.state({ process: process[1], pid: facts.pid ?? Number(process[2]) });
    else if (throwable) this.#draft.state(throwable);
    return process !== null || throwable !== undefined;
  }
}
