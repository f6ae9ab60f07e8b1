import { DeviceLostError } from '../../adb/device.js';
import { DeviceError } from '../../core/errors.js';
import { deferred } from '../../core/time.js';
import type { Ended, Fact, Job, Worker } from '../executor.js';
import { FactQueue } from '../runner/fact-queue.js';
import { JobRun, type RunTerms } from './job-run.js';

/** Runs one job after the other, until a process dies. */
export class InstrumentationWorker implements Worker {
  readonly capacity = 1;
  readonly facts: AsyncIterable<Fact[]>;
  readonly #terms: RunTerms;
  readonly #now: () => number;
  readonly #queue = new FactQueue();
  readonly #leaving = new AbortController();
  #next = deferred<Job | undefined>();

  constructor(terms: RunTerms, now: () => number) {
    this.#terms = { ...terms, signal: AbortSignal.any([terms.signal, this.#leaving.signal]) };
    this.#now = now;
    this.facts = this.#tell();
  }

  submit(job: Job): void {
    this.#next.resolve(job);
  }

  end(): void {
    this.#next.resolve(undefined);
  }

  async *#tell(): AsyncGenerator<Fact[]> {
    const working = this.#work().then(
      (ended) => this.#queue.add(ended),
      (error: Error) => this.#queue.add(error instanceof DeviceError ? placeEnded(error) : () => Promise.reject(error)),
    );
    try {
      for (let isOver = false; !isOver;) {
        const facts = await this.#queue.next();
        isOver = facts.at(-1)?.kind === 'ended';
        yield facts;
      }
    } finally {
      this.#leaving.abort();
      this.end();
      await working;
    }
  }

  async #work(): Promise<Ended> {
    for (let job; !this.#terms.signal.aborted && (job = await this.#next.promise);) {
      this.#next = deferred();
      this.#queue.add({ kind: 'job-started', at: this.#now() });
      const end = await new JobRun(job, this.#terms, this.#queue).run();
      this.#queue.add({ kind: 'job-finished', how: end === 'finished' ? 'wholly' : 'cut-off', at: this.#now() });
      if (end !== 'finished') return { kind: 'ended', how: end };
    }
    return { kind: 'ended', how: this.#terms.signal.aborted ? 'stopped' : 'done' };
  }
}

function placeEnded(cause: DeviceError): Ended {
  return { kind: 'ended', how: cause instanceof DeviceLostError ? 'place-lost' : 'place-unfit', cause };
}
