// How a run ends: its totals and its status.
import { ExitStatus, messageOf, UserError } from '../../core/errors.js';
import type { RunFinished } from '../../events/events.js';
import type { Measured } from '../../events/measured.js';
import type { Emitted, Sink } from '../../events/sink.js';
import { addToTotals, emptyTotals, failsRun } from '../../events/totals.js';

export class Tally implements Sink {
  readonly #totals = emptyTotals();

  get isEmpty(): boolean {
    return Object.values(this.#totals).every((amount) => amount === 0);
  }

  write(events: readonly Emitted[]): void {
    for (const event of events) {
      if (event.type === 'passes') this.#totals.passed += event.names.length;
      else if (event.type === 'test-finished') addToTotals(this.#totals, event.result);
    }
  }

  close(): void {}

  /** The status is 0 only if no test failed, none was left unrun, coverage is enough, and the run was not cut short. */
  conclude(signal: AbortSignal, failOnFlaky: boolean, durationMs: number, measured: Measured = {}): RunFinished {
    const finished = { type: 'run-finished', durationMs, totals: { ...this.#totals }, ...measured } as const;
    if (!signal.aborted) {
      const fails = failsRun(this.#totals, failOnFlaky) || (measured.coverage?.shortfalls.length ?? 0) > 0;
      return { ...finished, status: fails ? ExitStatus.failed : ExitStatus.passed };
    }
    const reason: unknown = signal.reason;
    return {
      ...finished,
      status: reason instanceof UserError ? reason.status : ExitStatus.failed,
      stopped: messageOf(reason),
    };
  }
}
