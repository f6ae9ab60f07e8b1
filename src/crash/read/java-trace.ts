// Reads a Java stack trace with its causes, as printStackTrace or a console writes it.
import type { Frame, Throwable } from '../../events/crash.js';
import type { Draft } from './draft.js';
import { leftAside, looksLikeFrame, type Line, type Outcome, type Report } from './form.js';
import { MAX_CAUSES } from './limits.js';

/** Lines in a row that are no part of a trace, after which it is over. A long message comes before any frame. */
const MAX_STRAY_LINES = { inMessage: 200, afterFrames: 20 };
const CAUSED_BY = /^Caused by(?::|(?= [\w$]{1,200}[.:]))/;
/** A frame as web pages show it. */
const WITHOUT_AT =
  /^[\w$]{1,200}\.[\w$.<>-]{1,800} ?\((?:[^\s():]{1,200}(?::-?\d{1,9})?|(?:Native [Mm]ethod|Unknown Source)(?::\d{1,9})?|:\d{1,9}|)\)$/;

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

export function parseAnyJavaFrame(text: string): Frame | undefined {
  return parseJavaFrame(WITHOUT_AT.test(text) ? `at ${text}` : text);
}

export class JavaTrace implements Report {
  readonly draft: Draft;
  readonly #tag: string | undefined;
  /** Who the next frames belong to: nobody, inside a suppressed throwable. */
  #owner: Throwable | undefined;
  #suppressedIndent = Infinity;
  #part: keyof typeof MAX_STRAY_LINES = 'inMessage';
  #strayLines = 0;

  constructor(draft: Draft, heading: Line) {
    this.draft = draft;
    this.#owner = draft.facts;
    this.#tag = heading.writer.tag;
  }

  /** The throwable whose heading has been read, and no frame yet. */
  get headed(): Throwable | undefined {
    return this.#part === 'inMessage' ? this.#owner : undefined;
  }

  read({ text, indent, writer, isGuessed }: Line): Outcome {
    if (writer.tag && this.#tag && writer.tag !== this.#tag) return leftAside(text);
    if (text === '') return 'ignored';
    if (this.#readFrame(text) || this.#readNested(text, indent) || this.#readHeader(text)) {
      this.#strayLines = 0;
      return 'taken';
    }
    if (looksLikeFrame(text) && this.#part === 'afterFrames') return 'ignored';
    const isNext = text.startsWith('Error reporting crash') || (this.#part === 'afterFrames' && parseThrowable(text));
    if (isNext || ++this.#strayLines > MAX_STRAY_LINES[this.#part]) return 'over';
    // Unity puts a whole dump in an exception's message.
    return !isGuessed && writer.tag === 'AndroidRuntime' && !text.startsWith('at ') ? 'taken' : 'ignored';
  }

  #readFrame(text: string): boolean {
    const frame = parseAnyJavaFrame(text);
    if (frame === undefined) return /^(?:\.\.\.|…) ?\d{1,9} (?:more|common)/.test(text);
    this.#part = 'afterFrames';
    if (this.#owner) this.draft.addFrame(this.#owner, frame, text.length);
    return true;
  }

  #readNested(text: string, indent: number): boolean {
    const isSuppressed = text.startsWith('Suppressed:');
    const label = CAUSED_BY.exec(text)?.[0];
    if (!isSuppressed && label === undefined) return false;
    this.#part = 'inMessage';
    this.#owner = undefined;
    if (isSuppressed) this.#suppressedIndent = Math.min(indent, this.#suppressedIndent);
    if (label === undefined || indent > this.#suppressedIndent) return true;
    // Where a paste has lost its indentation, the cause is more often the outer exception's.
    if (indent === this.#suppressedIndent && indent > 0) return true;
    this.#suppressedIndent = Infinity;
    const causes = (this.draft.facts.causedBy ??= []);
    if (causes.length < MAX_CAUSES && this.draft.reserve(text.length)) {
      const named = text.slice(label.length).trim();
      this.#owner = parseThrowable(named) ?? { exception: named.split(':')[0] || undefined };
      causes.push(this.#owner);
    }
    return true;
  }

  #readHeader(text: string): boolean {
    const { facts } = this.draft;
    if (this.#part === 'afterFrames' || facts.exception !== undefined || facts.causedBy) return false;
    const throwable = parseThrowable(text);
    const process = /^(?:Process: ([^,]{1,300}), )?PID: (\d{1,7})/.exec(text);
    if (process) this.draft.state({ process: process[1], pid: facts.pid ?? Number(process[2]) });
    else if (throwable) this.draft.state(throwable);
    return process !== null || throwable !== undefined;
  }
}
