import { DeviceLostError } from '../../adb/device.js';
import { DeviceError } from '../../core/errors.js';
import { deferred } from '../../core/time.js';
import type { RunEvent } from '../../events/events.js';
import type { Fact } from '../executor.js';

/** A fact, or what makes facts once all before them are made, as a failure does that waits for its log lines. */
export type Draft = Fact | (() => Promise<Fact[]> | Fact[]);

/** Keeps facts in order between a connection, which never waits, and a reader, which gets only complete ones. */
export class FactQueue {
  #drafts: Draft[] = [];
  #arrival = deferred();

  add(draft: Draft): void {
    if (this.#drafts.push(draft) === 1) this.#arrival.resolve();
  }

  /** All that has come since the last call, which is at least one draft. */
  async next(): Promise<Fact[]> {
    await this.#arrival.promise;
    const drafts = this.#drafts;
    this.#drafts = [];
    this.#arrival = deferred();
    const facts: Fact[] = [];
    for (const draft of drafts) {
      const made = typeof draft === 'function' ? draft() : [draft];
      for (const fact of Array.isArray(made) ? made : await made) facts.push(fact);
    }
    return facts;
  }
}

/** A worker's last draft if it has thrown. Any error but a device's reaches the reader as it is. */
export function endBy(error: unknown): Draft {
  if (!(error instanceof DeviceError)) return () => Promise.reject(error as Error);
  return { kind: 'ended', how: error instanceof DeviceLostError ? 'device-lost' : 'device-unfit', cause: error };
}

export function asides(events: RunEvent[]): Fact[] {
  return events.map((event) => ({ kind: 'aside', event }));
}
