import type { RunEvent } from '../../events/events.js';

type Progress = Extract<RunEvent, { type: 'progress' }>;

/** How often a log is told that a step is still at work. */
const LOG_INTERVAL_MS = 10_000;

/** Words a step's progress. A terminal redraws one line; a log gets the first, and then few. */
export class ProgressLine {
  readonly #isLive: boolean;
  #last = { message: '', index: 0, loggedAt: 0 };

  constructor(isLive: boolean) {
    this.#isLive = isLive;
  }

  /** Undefined if there is nothing to print. */
  textOf({ message, part }: Progress, now = performance.now()): string | undefined {
    if (part === undefined) return message;
    const last = this.#last;
    const goesOn = message === last.message && part.index > last.index;
    const isDue = this.#isLive || !goesOn || now - last.loggedAt >= LOG_INTERVAL_MS;
    this.#last = { message, index: part.index, loggedAt: isDue ? now : last.loggedAt };
    return isDue ? `${message} (${part.index} of ${part.total})` : undefined;
  }
}
