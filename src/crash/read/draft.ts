// Crashes while they are being read, within the limits on memory.
import type { CrashFacts, Frame } from '../../events/crash.js';
import { diagnose } from '../diagnose/diagnose.js';
import { signatureOf } from '../diagnose/repeats.js';
import { stacksOf, type Stack } from '../diagnose/stacks.js';
import { MAX_ABORT_LINES, MAX_CRASH_CHARS, MAX_CRASHES, MAX_TOTAL_CHARS, MIN_FRAME_CHARS } from './limits.js';

const MAX_UNREAD = { numbers: 10, chars: 200 };

export class Draft {
  readonly facts: CrashFacts;
  /** Which of its two parts a native crash has so far. */
  hasFatalSignal = false;
  hasDump = false;
  /** It has shown enough to count as a crash. */
  isListed = false;
  /** How much of the input it holds on to. */
  chars = 0;
  onGrowth: ((chars: number) => void) | undefined;

  constructor(kind: CrashFacts['kind']) {
    this.facts = { kind };
  }

  /** Takes the facts that are stated in `facts`, and keeps the others. */
  state(facts: Partial<CrashFacts>): void {
    const own: Record<string, unknown> = this.facts;
    for (const [key, value] of Object.entries(facts)) {
      if (value === undefined) continue;
      own[key] = value;
      if (typeof value === 'string') this.reserve(value.length);
    }
  }

  addFrame(owner: Stack, frame: Frame, chars: number): void {
    if (this.reserve(Math.max(chars, MIN_FRAME_CHARS))) (owner.frames ??= []).push(frame);
    else this.facts.omittedFrames = (this.facts.omittedFrames ?? 0) + 1;
  }

  addAbortDetail(text: string): void {
    const hasRoom = (this.facts.abortDetails?.length ?? 0) < MAX_ABORT_LINES;
    if (text !== '' && hasRoom && this.reserve(text.length)) (this.facts.abortDetails ??= []).push(text);
  }

  noteUnread(text: string, number: number | undefined): void {
    const unread = (this.facts.unread ??= { count: 0, lines: [], first: text.slice(0, MAX_UNREAD.chars) });
    if (++unread.count <= MAX_UNREAD.numbers && number !== undefined) unread.lines.push(number);
  }

  /** Keeps the diagnosis and the top frame of each stack, and returns how much text that frees. */
  shorten(): number {
    this.facts.diagnosis ??= diagnose(this.facts);
    this.facts.signature ??= signatureOf(this.facts);
    for (const { frames = [] } of stacksOf(this.facts)) {
      const { length } = frames.splice(1);
      if (length > 0) this.facts.omittedFrames = (this.facts.omittedFrames ?? 0) + length;
    }
    const freed = Math.max(0, this.chars - JSON.stringify(this.facts).length);
    this.chars -= freed;
    return freed;
  }

  /** Whether there was room for that much more text. */
  reserve(chars: number): boolean {
    if (this.chars >= MAX_CRASH_CHARS) return false;
    this.chars += chars;
    this.onGrowth?.(chars);
    return true;
  }
}

/** How far back the other part of a crash is looked for. */
const RECENT = 100;
/** The latest crashes, which are never shortened. */
const WHOLE = 20;

/** In order of first mention. Past the limits the oldest are shortened, then dropped, since a log is mostly read for its end. */
export class DraftList {
  readonly drafts: Draft[] = [];
  dropped = 0;
  /** The file of an archive that is being read. */
  file: string | undefined;
  #chars = 0;
  #shortened = 0;

  /** Only the first time counts. */
  add(draft: Draft): void {
    if (draft.isListed) return;
    draft.isListed = true;
    this.drafts.push(draft);
    draft.facts.foundIn = this.file;
    draft.onGrowth = (chars) => this.#grow(chars);
    this.#grow(draft.chars);
  }

  findRecent(matches: (draft: Draft) => boolean): Draft | undefined {
    const { drafts, file } = this;
    for (let at = drafts.length - 1; at >= Math.max(0, drafts.length - RECENT); at--) {
      const draft = drafts[at] as Draft;
      if (draft.facts.foundIn === file && matches(draft)) return draft;
    }
    return undefined;
  }

  /** For a report that was read apart, and so has not been counted. */
  addWhole(facts: CrashFacts): void {
    const draft = new Draft(facts.kind);
    Object.assign(draft.facts, facts);
    draft.reserve(JSON.stringify(facts).length);
    this.add(draft);
  }

  #grow(chars: number): void {
    this.#chars += chars;
    while (this.#chars > MAX_TOTAL_CHARS && this.#shortened < this.drafts.length - WHOLE) {
      this.#chars -= this.drafts[this.#shortened++]?.shorten() ?? 0;
    }
    while (this.drafts.length > MAX_CRASHES || this.#chars > MAX_TOTAL_CHARS) {
      const oldest = this.drafts.shift() as Draft;
      oldest.onGrowth = undefined;
      this.#chars -= oldest.chars;
      this.#shortened = Math.max(0, this.#shortened - 1);
      this.dropped++;
    }
  }
}
