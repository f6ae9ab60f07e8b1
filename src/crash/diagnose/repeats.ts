// Tells the repeats of one crash or hang from different ones.
import { groupBy } from '../../core/collections.js';
import { hashValue } from '../../core/hash.js';
import type { Crash, CrashFacts, Frame, Hang } from '../../events/crash.js';
import { isManaged, libraryOf } from './frame-roles.js';

/** Enough to get past the frames of an abort, and into the code that called for it. */
const COMPARED_FRAMES = 32;
const SIGNATURE_CHARS = 16;

export interface Group<T> {
  /** In the input's order. */
  reports: T[];
  /** How often it happened. Reports with one pid are copies, such as a tombstone and its lines in the log. */
  count: number;
}

export function signatureOf(crash: CrashFacts): string {
  const { kind, signal, process, frames, memoryError } = crash;
  const chain = [crash, ...(crash.causedBy ?? [])].map((each) => [each.exception, keysOf(each.frames)]);
  // Messages and addresses differ from one time to the next, so words count only where there are no frames.
  const words = frames
    ? []
    : [crash.message, crash.abortMessage, crash.loggedError, crash.threadName, crash.faultAddress];
  return hashValue([kind, signal, process, memoryError?.type, chain, words]).slice(0, SIGNATURE_CHARS);
}

export function signatureOfHang({ process, reason, threads, diagnosis }: Hang): string {
  const stacks = threads.map(({ frames }) => keysOf(frames));
  return hashValue([process, diagnosis.kind, stacks, threads.length > 0 || reason]).slice(0, SIGNATURE_CHARS);
}

/** In order of first mention. Each must have its `signature`. */
export function groupRepeats<T extends Crash | Hang>(reports: T[]): Group<T>[] {
  return [...groupBy(reports, ({ signature }) => signature).values()].map((same) => ({
    reports: same,
    count: new Set(same.map((it) => it.pid ?? it)).size,
  }));
}

function keysOf(frames: Frame[] = []): string[] {
  // An app's folder changes with each install, and the address of compiled Java with each run.
  return frames.slice(0, COMPARED_FRAMES).map((frame) => {
    if (isManaged(frame)) return `${frame.symbol}:${frame.line}`;
    const library = libraryOf(frame);
    if (/^[<[]|jit-/.test(library)) return frame.symbol ?? '';
    return `${library} ${frame.pc ?? frame.symbol ?? frame.address ?? frame.buildId}`;
  });
}
