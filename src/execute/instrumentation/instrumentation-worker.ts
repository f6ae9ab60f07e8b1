import { deferred } from '../../core/time.js';
import type { Ended, Fact, Job, Worker } from '../executor.js';
import { endBy, FactQueue } from '../runner/fact-queue.js';
import { Batch, type BatchTerms } from './batch.js';
import { Turns } from './turns.js';

/** A runner is told its classes as it starts, so this waits for all its jobs. */
export class InstrumentationWorker implements Worker {
  readonly capacity = Infinity;
  readonly facts: AsyncIterable<Fact[]>;
  readonly #terms: BatchTerms;
  readonly #now: () => number;
  readonly #queue = new FactQueue();
  readonly #leaving = new AbortController();
  readonly #jobs: Job[] = [];
  readonly #hasAllJobs = deferred();

  constructor(terms: BatchTerms, now: () => number) {
    this.#terms = { ...terms, signal: AbortSignal.any([terms.signal, this.#leaving.signal]) };
    this.#now = now;
    this.facts = this.#tell();
  }

  submit(job: Job): void {
    this.#jobs.push(job);
  }

  end(): void {
    this.#hasAllJobs.resolve();
  }

  async *#tell(): AsyncGenerator<Fact[]> {
    const working = this.#work()
      .catch(endBy)
      .then((last) => this.#queue.add(last));
    try {
      for (let isOver = false; !isOver;) {
        const facts = await this.#queue.next();
        isOver = facts.at(-1)?.kind === 'ended';
        yield packed(facts);
      }
    } finally {
      this.#leaving.abort();
      this.end();
      await working;
    }
  }

  async #work(): Promise<Ended> {
    await this.#hasAllJobs.promise;
    if (this.#terms.signal.aborted) return { kind: 'ended', how: 'stopped' };
    return new Batch(this.#jobs, this.#terms, new Turns(this.#queue, this.#now)).run();
  }
}

/** The ledger and the reporters take a row of passes for little more than the price of one. */
function packed(facts: Fact[]): Fact[] {
  const all: Fact[] = [];
  for (const fact of facts) {
    const last = all.at(-1);
    if (fact.kind === 'passed' && last?.kind === 'passed' && last.className === fact.className) {
      last.names.push(...fact.names);
      last.microseconds.push(...fact.microseconds);
      last.keys?.push(...(fact.keys ?? []));
    } else all.push(fact);
  }
  return all;
}
