// Reads the threads of one process, with their frames and locks.
import type { DumpedThread, Lock } from '../../events/crash.js';
import type { Draft } from './draft.js';
import { parseAnyJavaFrame } from './java-trace.js';
import { MAX_THREAD_FRAMES, MAX_THREADS } from './limits.js';
import { parseNativeFrame } from './native-lines.js';

/** ART's and the Play Console's, Crashlytics', and then jstack's and those of a native process, which have no state. */
const HEADINGS = [
  /^[`*# ]{0,8}"(?<name>.{0,300})" (?:daemon )?(?:prio=\d{1,2} )?tid=(?<id>\d{1,9}) (?<state>[A-Za-z_]{1,60}(?: Waiting)?)/,
  /^(?<name>.{1,200}?) \((?<state>[a-z ]{3,30})\): ?tid=(?<id>\d{1,9})/,
  /^"(?<name>.{0,200})" (?:#(?<id>\d{1,9}) .{0,200}\btid=0x|sysTid=\d|(?:daemon )?prio=\d{1,2} (?:\(not attached|tid=0x))/,
];
const LOCK =
  /(?:^-|\|) {1,4}(waiting to lock|waiting to re-lock in wait\(\)|parking to wait for|waiting on|sleeping on|locked) {1,4}(?:<(\w{1,20})>(?: \((?:a )?([^()]{1,500})\))?|an unknown object)/;
const HOLDER = / held by (?:thread |tid=|threadid=)(\d{1,9})/;
/** Where jstack lists the java.util.concurrent locks that a thread holds. */
const OWNED = /^- <(\w{1,20})> \(a /;

export interface ReadThread extends DumpedThread {
  /** The addresses of its locks. */
  holds: string[];
}

export function parseThreadHeading(text: string): DumpedThread | undefined {
  if (!/tid=|sysTid=|not attached/.test(text)) return undefined;
  const groups = HEADINGS.map((heading) => heading.exec(text)?.groups).find(Boolean);
  if (groups?.name === undefined) return undefined;
  return {
    name: groups.name,
    id: groups.id ? Number(groups.id) : undefined,
    state: groups.state && stateOf(groups.state),
  };
}

export class ThreadLines {
  readonly threads: ReadThread[] = [];
  readonly #draft: Draft;
  #thread: ReadThread | undefined;
  /** A thread in `wait` has let go of the lock, although a frame further down is said to hold it. */
  #released: string | undefined;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  startsAgain(text: string): boolean {
    const [first] = this.threads;
    if (first?.frames === undefined || first.id === undefined || !text.includes(first.name)) return false;
    return parseThreadHeading(text)?.id === first.id;
  }

  /** Whether the line was part of a thread. */
  read(text: string): boolean {
    const heading = parseThreadHeading(text);
    if (heading) this.#begin(heading, text.length);
    const thread = this.#thread;
    if (thread === undefined) return false;
    if (this.#readLock(text, thread) || heading || text.startsWith('|')) return true;
    const state = /^java\.lang\.Thread\.State: (\w{1,30})/.exec(text)?.[1];
    if (state) thread.state = stateOf(state);
    if (text.startsWith('Found one Java-level deadlock')) this.#thread = { name: '', holds: [] };
    const frame = parseAnyJavaFrame(text) ?? parseNativeFrame(text.replace(/^native: /, ''));
    const isKept = thread === this.threads.at(-1) && (thread.frames?.length ?? 0) < MAX_THREAD_FRAMES;
    if (frame && isKept) this.#draft.addFrame(thread, frame, text.length);
    return frame !== undefined || state !== undefined || text.startsWith('kernel: ');
  }

  #begin(heading: DumpedThread, chars: number): void {
    const last = this.threads.at(-1);
    // The Play Console has written each heading twice.
    if (last && !last.frames && last.id === heading.id && last.name === heading.name) this.threads.pop();
    this.#thread = { ...heading, holds: [] };
    this.#released = undefined;
    // Past the limit on text a thread still has its place and its lock, which a deadlock may hang on.
    this.#draft.reserve(chars);
    if (this.threads.length < MAX_THREADS) this.threads.push(this.#thread);
  }

  #readLock(text: string, thread: ReadThread): boolean {
    const [, verb, address, className] = LOCK.exec(text) ?? OWNED.exec(text)?.toSpliced(1, 0, 'locked') ?? [];
    if (verb === undefined) return false;
    const lock: Lock = { address, className, holder: Number(HOLDER.exec(text)?.[1]) || undefined };
    if (verb === 'locked') {
      const isHeld = address !== undefined && address !== this.#released && address !== thread.waitsFor?.address;
      if (isHeld && thread.holds.length < MAX_THREAD_FRAMES) thread.holds.push(address);
    } else if (verb.endsWith(' on')) {
      this.#released = address;
    } else {
      thread.waitsFor ??= lock;
    }
    return true;
  }
}

/** `TimedWaiting`, `TIMED_WAITING` and `Timed Waiting` are one. */
function stateOf(word: string): string {
  return word
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
}
