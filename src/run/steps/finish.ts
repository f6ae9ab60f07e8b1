// How a run ends: its totals and its status.
import { ExitStatus, messageOf, UserError } from '../../core/errors.js';
import type { RunFinished } from '../../events/events.js';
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

  /** The status is 0 only if no test failed, none was left unrun, and the run was not cut short. */
  conclude(signal: AbortSignal, failOnFlaky: boolean, durationMs: number): RunFinished {
    const finished = { type: 'run-finished', durationMs, totals: { ...this.#totals } } as const;
    if (!signal.aborted) {
      return { ...finished, status: failsRun(this.#totals, failOnFlaky) ? ExitStatus.failed : ExitStatus.passed };
    }
    const reason: unknown = signal.reason;
    return {
      ...finished,
      status: reason instanceof UserError ? reason.status : ExitStatus.failed,
      stopped: messageOf(reason),
    };
  }
}
