// One worker's life: its facts go to the ledgers, their events go out, and it is topped up with jobs.
import type { Emitted } from '../../events/sink.js';
import type { Ended, Job, JobFact, Worker } from '../../execute/executor.js';
import { sharesPlan, type Unit } from '../../plan/plan.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Backlog } from './backlog.js';

export interface SessionTerms {
  device: string;
  lane: number;
  backlog: Backlog<Ledger>;
  /** How many jobs the worker may hold at once. */
  window: number;
  /** Whether the worker may be given this unit after its first. */
  accepts(unit: Unit): boolean;
  /** False if nothing of it is to run in this device. It has then been handed back. */
  admit(ledger: Ledger): boolean;
  /** Takes what is to run in one test plan with this. */
  takeCompanions(first: Ledger, accepts: (unit: Unit) => boolean): Ledger[];
  upcoming: string[] | undefined;
  /** Whether another device would take this one's work. */
  isReplaceable(): boolean;
  write(events: Emitted[]): void;
  now(): number;
}

export interface SessionEnd {
  ended: Ended;
  /** The ledger whose job the end cut off. */
  cutOff: Ledger | undefined;
}

export class WorkerSession {
  readonly #worker: Worker;
  readonly #terms: SessionTerms;
  /** The ledgers whose jobs the worker holds, the oldest first. */
  readonly #held: Ledger[] = [];
  /** No worker runs a unit twice: a retry or a repetition must not meet the static state of the first time. */
  readonly #units = new Set<Unit>();
  readonly #ledgers = new Map<Job, Ledger>();
  /** Those whose jobs have started and not finished. */
  readonly #open = new Set<Ledger>();
  readonly #cutOff: Ledger[] = [];
  /** The one between its `class-started` and its `class-finished`. */
  #running: Ledger | undefined;
  /** The members of its one test plan. */
  #plan: Ledger[] = [];
  #hasAllJobs = false;
  #events: Emitted[] = [];

  constructor(worker: Worker, terms: SessionTerms) {
    this.#worker = worker;
    this.#terms = terms;
  }

  /** However it ends, every ledger that it took is either finished or in `unfinished`. */
  async work(first: Ledger): Promise<SessionEnd> {
    try {
      this.#submit(first, this.#terms.upcoming);
      this.#topUp();
      const ended = await this.#follow();
      return { ended, cutOff: this.#running ?? this.#cutOff[0] };
    } finally {
      for (const ledger of [...this.#open]) {
        this.#turnTo(ledger, this.#terms.now());
        this.#apply({ kind: 'job-finished', how: 'cut-off', at: this.#terms.now() });
      }
      this.#flush();
    }
  }

  get plan(): readonly Ledger[] {
    return this.#plan;
  }

  /** To be handed back. That waits for the worker's end, so that the job that was cut off can be the first again. */
  get unfinished(): Ledger[] {
    return [...this.#cutOff, ...this.#held];
  }

  async #follow(): Promise<Ended> {
    for await (const facts of this.#worker.facts) {
      for (const fact of facts) {
        if (fact.kind === 'ended') return fact;
        if (fact.kind === 'aside') this.#events.push(fact.event);
        else if (fact.kind === 'turn') this.#turnTo(this.#ledgers.get(fact.job), fact.at);
        else if (fact.kind !== 'device-at-fault') this.#apply(fact);
        else if (this.#terms.isReplaceable()) return { kind: 'ended', how: 'device-unfit', cause: fact.cause };
      }
      this.#flush();
      this.#topUp();
    }
    throw new Error(`a worker on ${this.#terms.device} fell silent without saying how it ended`);
  }

  #apply(fact: JobFact): void {
    const { device, backlog } = this.#terms;
    const ledger = this.#held[0];
    if (ledger === undefined || (fact.kind === 'job-started') === this.#open.has(ledger)) {
      throw new Error(`a worker on ${device} told of ${fact.kind} out of turn`);
    }
    if (fact.kind === 'job-started') {
      this.#open.add(ledger);
      this.#enterClass(ledger, fact.at);
    }
    for (const event of ledger.apply(fact, device)) this.#events.push(event);
    if (fact.kind !== 'job-finished') return;
    this.#leaveClass(fact);
    this.#open.delete(ledger);
    this.#held.shift();
    if (fact.how !== 'cut-off') return backlog.handBack(ledger, ledger.isFinished);
    this.#cutOff.push(ledger);
    this.#hasAllJobs = true;
  }

  #turnTo(ledger: Ledger | undefined, at: number): void {
    const position = ledger ? this.#held.indexOf(ledger) : -1;
    if (position < 0) throw new Error(`a worker on ${this.#terms.device} turned to a job that it does not hold`);
    if (ledger !== this.#running) this.#leaveClass({ at });
    if (ledger && ledger !== this.#running && this.#open.has(ledger)) this.#enterClass(ledger, at);
    this.#held.unshift(...this.#held.splice(position, 1));
  }

  #enterClass(ledger: Ledger, at: number): void {
    const { device, lane } = this.#terms;
    const { name: className, runner, classes } = ledger.unit;
    const sourceFile = classes.find((planned) => planned.className === className)?.sourceFile;
    this.#running = ledger;
    this.#events.push({
      type: 'class-started',
      className,
      runner,
      ...(sourceFile && { sourceFile }),
      at,
      device,
      lane,
    });
  }

  #leaveClass({ at, stdout, stderr }: { at: number; stdout?: string; stderr?: string }): void {
    if (this.#running === undefined) return;
    const { device, lane } = this.#terms;
    const printed = { ...(stdout && { stdout }), ...(stderr && { stderr }) };
    this.#events.push({ type: 'class-finished', className: this.#running.unit.name, at, device, lane, ...printed });
    this.#running = undefined;
  }

  #flush(): void {
    if (this.#events.length > 0) this.#terms.write(this.#events);
    this.#events = [];
  }

  #topUp(): void {
    const { backlog, window } = this.#terms;
    while (!this.#hasAllJobs && this.#held.length < Math.min(window, this.#worker.capacity)) {
      const ledger = backlog.poll(({ unit }) => this.#accepts(unit) && !(this.#plan.length > 0 && sharesPlan(unit)));
      if (!ledger) this.#worker.end();
      else if (this.#terms.admit(ledger)) this.#submit(ledger);
      this.#hasAllJobs = !ledger;
    }
  }

  readonly #accepts = (unit: Unit): boolean => !this.#units.has(unit) && this.#terms.accepts(unit);

  #submit(first: Ledger, upcoming?: string[]): void {
    const startsPlan = sharesPlan(first.unit);
    const companions = startsPlan ? this.#terms.takeCompanions(first, this.#accepts) : [];
    const batch = [first, ...companions.filter((ledger) => this.#terms.admit(ledger))];
    if (startsPlan) this.#plan = batch.filter(({ unit }) => sharesPlan(unit));
    for (const ledger of batch) this.#held.push(ledger);
    for (const ledger of batch) {
      const head = ledger === first && { ...(upcoming && { upcoming }), ...(startsPlan && { batch: batch.length }) };
      const job = { ...(ledger.nextJob() as Job), ...head };
      this.#units.add(ledger.unit);
      this.#ledgers.set(job, ledger);
      this.#worker.submit(job);
    }
  }
}
