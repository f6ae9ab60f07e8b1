import type { RunEvent } from '../events/events.js';
import type { PackedPasses } from '../events/passes.js';

type Step = Promise<unknown> | (() => void);

/** Keeps events in order while a failure waits a moment for its log lines. */
export class Outbox {
  readonly #deliver: (event: RunEvent | PackedPasses) => void;
  #steps: Step[] = [];
  #draining: Promise<void> | undefined;

  constructor(deliver: (event: RunEvent | PackedPasses) => void) {
    this.#deliver = deliver;
  }

  send(event: RunEvent | PackedPasses): void {
    if (this.#draining === undefined) this.#deliver(event);
    else this.#steps.push(() => this.#deliver(event));
  }

  /** Makes its events only when their turn has come. */
  sendLater(make: () => RunEvent[]): void {
    const step = (): void => make().forEach((event) => this.#deliver(event));
    if (this.#draining === undefined) step();
    else this.#steps.push(step);
  }

  /** Nothing that is sent from now on is delivered before the promise settles. */
  holdUntil(promise: Promise<unknown>): void {
    this.#steps.push(promise);
    this.#draining ??= this.#drain();
  }

  async drained(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    while (this.#steps.length > 0) {
      for (const step of this.#steps.splice(0)) {
        if (typeof step === 'function') step();
        else await step;
      }
    }
    this.#draining = undefined;
  }
}
