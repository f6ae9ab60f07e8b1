// Where a run's events go: reporters, the history and the totals.
import { allSettled } from '../core/time.js';
import type { RunEvent } from './events.js';
import type { PackedPasses } from './passes.js';

export type Emitted = RunEvent | PackedPasses;

export interface Sink {
  /** Must not change the events, which other sinks get too. */
  write(events: readonly Emitted[]): void;
  /** Called once, however the run ended: possibly without a `run-finished`, or even a `run-started`. */
  close(): Promise<void> | void;
}

/** Several sinks as one. A sink that throws gets nothing more, and the others go on. */
export class Sinks implements Sink {
  readonly #all: Sink[] = [];
  readonly #failed = new Set<Sink>();
  readonly #breaker = new AbortController();

  /** Aborts with the first error that a sink throws. */
  get broken(): AbortSignal {
    return this.#breaker.signal;
  }

  add(...sinks: Sink[]): void {
    this.#all.push(...sinks);
  }

  write(events: readonly Emitted[]): void {
    for (const sink of this.#all) {
      try {
        if (!this.#failed.has(sink)) sink.write(events);
      } catch (error) {
        this.#failed.add(sink);
        this.#breaker.abort(error);
      }
    }
  }

  /** Closes every sink, and then throws the first error of any. */
  async close(): Promise<void> {
    await allSettled(this.#all.splice(0).map(async (sink) => sink.close())).finally(() => this.broken.throwIfAborted());
  }
}
