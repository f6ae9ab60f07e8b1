// Finds the stretches of a stack that repeat.
import type { Frame } from '../../events/crash.js';

/** The longest cycle of mutual recursion that is looked for. */
const MAX_PERIOD = 32;

export interface Stretch {
  /** One frame, or one round of a cycle. */
  frames: Frame[];
  times: number;
  /** Counts the frames of an unfinished last round too. */
  length: number;
}

export function foldRecursion(frames: Frame[]): Stretch[] {
  const keys = frames.map(({ symbol, file, pc, address }, index) => symbol ?? `${file} ${pc ?? address ?? index}`);
  const stretches: Stretch[] = [];
  for (let start = 0; start < keys.length;) {
    let [period, length] = [1, 1];
    for (let candidate = 1; candidate <= MAX_PERIOD; candidate++) {
      let end = start + candidate;
      while (end < keys.length && keys[end] === keys[end - candidate]) end++;
      if (end - start >= 2 * candidate && end - start > length) [period, length] = [candidate, end - start];
    }
    const times = Math.floor(length / period);
    if (start + length < keys.length) length = times * period;
    stretches.push({ frames: frames.slice(start, start + period), times, length });
    start += length;
  }
  return stretches;
}
