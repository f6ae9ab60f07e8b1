import type { Job } from '../executor.js';
import type { Draft, FactQueue } from '../runner/fact-queue.js';

/** Tells the facts of several jobs that are open at once. The runner chooses their order, and may come back to one. */
export class Turns {
  readonly queue: FactQueue;
  readonly #now: () => number;
  readonly #open = new Set<Job>();
  #current: Job | undefined;
  /** What has happened since then, such as a set-up, is the next class's. */
  #lastFactAt: number;

  constructor(queue: FactQueue, now: () => number) {
    this.queue = queue;
    this.#now = now;
    this.#lastFactAt = now();
  }

  isOpen(job: Job): boolean {
    return this.#open.has(job);
  }

  add(job: Job, draft: Draft): void {
    const at = this.#lastFactAt;
    if (job !== this.#current) this.queue.add({ kind: 'turn', job, at });
    if (!this.#open.has(job)) this.queue.add({ kind: 'job-started', at });
    this.#open.add(job);
    this.#current = job;
    this.#lastFactAt = this.#now();
    this.queue.add(draft);
  }

  finish(job: Job, how: 'wholly' | 'partly' | 'cut-off'): void {
    this.add(job, { kind: 'job-finished', how, at: this.#now() });
    this.#open.delete(job);
  }
}
