import type { Attempt } from './events.js';

/** With the verdict that it had before it was excused as a known failure. */
export function asItRan<T extends Attempt>(attempt: T): T {
  return attempt.known ? { ...attempt, verdict: attempt.known.verdict } : attempt;
}
