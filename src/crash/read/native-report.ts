// Reads the lines of one dump. Any of them may be missing.
import { Draft, type DraftList } from './draft.js';
import { MAX_ABORT_LINES } from './limits.js';
import {
  type Facts,
  isRegisterLine,
  parseNativeFrame,
  parseSignal,
  parseStackPointer,
  parseThreadLine,
} from './native-lines.js';

/** `next`: the line belongs to another dump from the same writer. */
export type Outcome = 'taken' | 'ignored' | 'next';

export const BANNER = /^(?:\*\*\* {1,2}){5}/;
const OTHER_THREADS = /^(?:--- ){5}/;
const END_OF_FRAMES =
  /^(?:stack:|memory (?:near|map)|code around|open files:|(?:de)?allocated by thread|java stacktrace:|Tombstone written)/;

export class NativeReport {
  draft = new Draft('native');
  /** Whether the dump has shown enough to count as a crash. */
  isListed = false;
  readonly #list: DraftList;
  readonly #seen = new Set<'banner' | 'fingerprint' | 'abi' | 'thread' | 'signal' | 'abort' | 'backtrace'>();
  #section: 'header' | 'abort-message' | 'frames' | 'rest' | 'other-threads' = 'header';
  #lastIndex = -1;

  constructor(list: DraftList) {
    this.#list = list;
  }

  /** A backtrace with nothing above it, which may be the end of a dump that the log has lost. */
  get isBareBacktrace(): boolean {
    return !this.isListed && this.#seen.has('backtrace') && this.draft.facts.frames !== undefined;
  }

  read(text: string): Outcome {
    if (BANNER.test(text)) return this.#seen.size > 0 || this.#lastIndex >= 0 ? 'next' : this.#note('banner');
    if (text.startsWith('Build fingerprint:'))
      return this.#isPastHeader('fingerprint') ? 'next' : this.#note('fingerprint');
    const thread = parseThreadLine(text);
    if (thread) return this.#readThread(thread);
    if (OTHER_THREADS.test(text)) this.#section = 'other-threads';
    if (this.#section === 'other-threads') return 'ignored';

    const signal = parseSignal(text);
    // Without a code or an address, the words could be anyone's.
    if (signal && (this.#seen.size > 0 || /code|fault addr/i.test(text))) return this.#readHeader('signal', signal);
    const abi = /^ABI: {0,4}['‘]?([\w-]{1,20})/.exec(text)?.[1];
    if (abi) return this.#readHeader('abi', { abi });
    if (text.startsWith('Abort message:')) return this.#readAbortMessage(text.slice('Abort message:'.length).trim());
    if (/^backtrace:$/i.test(text)) return this.#readBacktraceHeading();
    if (isRegisterLine(text)) return this.#readRegisters(text);
    return this.#readFrame(text) ?? this.#readOther(text);
  }

  #note(part: 'banner' | 'fingerprint'): Outcome {
    this.#seen.add(part);
    return 'taken';
  }

  #isPastHeader(part: 'fingerprint' | 'abi' | 'thread' | 'signal' | 'abort'): boolean {
    return this.#seen.has(part) || this.#seen.has('backtrace') || this.#lastIndex >= 0;
  }

  #readThread(thread: Facts): Outcome {
    const { pid, tid } = this.draft.facts;
    if (this.#seen.has('thread') && thread.pid === pid && thread.tid !== tid) {
      this.#section = 'other-threads';
      return 'ignored';
    }
    return this.#readHeader('thread', thread);
  }

  #readHeader(part: 'abi' | 'thread' | 'signal' | 'abort', facts: Facts): Outcome {
    if (this.#isPastHeader(part)) return 'next';
    this.#seen.add(part);
    this.draft.state(facts);
    if (part !== 'abi') this.#enlist();
    return 'taken';
  }

  #readAbortMessage(quoted: string): Outcome {
    const isClosed = quoted.length > 1 && /['’]$/.test(quoted);
    const abortMessage = (isClosed ? quoted.slice(0, -1) : quoted).replace(/^['‘]/, '').trimEnd();
    const outcome = this.#readHeader('abort', { abortMessage: abortMessage || undefined });
    if (outcome === 'taken' && !isClosed) this.#section = 'abort-message';
    return outcome;
  }

  #readBacktraceHeading(): Outcome {
    // Frames above the heading were quoted by the abort message.
    if (!this.#seen.has('backtrace') && this.#seen.has('abort')) {
      delete this.draft.facts.frames;
      this.#lastIndex = -1;
    }
    this.#seen.add('backtrace');
    this.#section = this.#lastIndex < 0 ? 'frames' : 'rest';
    return 'taken';
  }

  #readRegisters(text: string): Outcome {
    if (this.#section === 'abort-message') this.#section = 'header';
    if (this.#section !== 'header') return 'ignored';
    this.draft.state({ stackPointer: parseStackPointer(text) });
    return 'taken';
  }

  #readFrame(text: string): Outcome | undefined {
    const frame = parseNativeFrame(text);
    if (frame?.index === undefined) return undefined;
    if (frame.index < this.#lastIndex) this.#section = 'rest';
    if (this.#section === 'rest' || frame.index === this.#lastIndex) return 'ignored';
    if (this.#section === 'header') this.#section = 'frames';
    this.#lastIndex = frame.index;
    if (this.#seen.has('banner') || this.#seen.has('fingerprint')) this.#enlist();
    this.draft.addFrame(this.draft.facts, frame, text.length);
    return 'taken';
  }

  #readOther(text: string): Outcome {
    const { facts } = this.draft;
    if (END_OF_FRAMES.test(text)) {
      this.#section = 'rest';
    } else if (this.#section === 'abort-message' && text !== '') {
      const isLast = text.endsWith("'");
      if (isLast) this.#section = 'header';
      const detail = isLast ? text.slice(0, -1) : text;
      if (detail && (facts.abortDetails?.length ?? 0) < MAX_ABORT_LINES && this.draft.reserve(text.length)) {
        (facts.abortDetails ??= []).push(detail);
      }
    } else if (text.startsWith('Cause:') && this.isListed && facts.cause === undefined) {
      this.draft.state({ cause: text.slice('Cause:'.length).trim() || undefined });
    } else {
      return 'ignored';
    }
    return 'taken';
  }

  /** Joins the `Fatal signal` line of the same crash if there was one, and otherwise is a crash of its own. */
  #enlist(): void {
    if (this.isListed) return;
    this.isListed = true;
    const dump = this.draft.facts;
    const announced = this.#list.findRecent(
      (draft) => draft.hasFatalSignal && !draft.hasDump && agree(draft.facts, dump),
    );
    if (announced) {
      announced.state(dump);
      this.draft = announced;
    } else {
      this.#list.add(this.draft);
    }
    this.draft.hasDump = true;
  }
}

/** Whether two parts can be of one crash. The tid decides, as an old libc names no pid and a container's differs. */
export function agree(a: Facts, b: Facts): boolean {
  const key = (['tid', 'pid', 'signal'] as const).find((name) => a[name] !== undefined && b[name] !== undefined);
  return key === undefined || a[key] === b[key];
}
