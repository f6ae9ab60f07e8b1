import type { TestId } from '../../core/test-id.js';
import type { Attempt } from '../../events/events.js';
import type { Found, TestKey } from '../../execute/executor.js';

/** A class whose tests will not start, and the verdict that this gives them. */
interface Obstacle {
  className: string;
  attempt: Attempt;
}

/** What a ledger has learnt in the running job, and can act on only at its end. */
export class JobNotes {
  readonly serial: string;
  /** Held failures that have yet to be tried in this job. */
  readonly untried: Set<TestKey>;
  /** Tests behind a failure. They are still owed if that failure is retried. */
  readonly passedOver: { test: Found; attempt: Attempt }[] = [];
  /** A failure that may have kept other tests from starting awaits its retry. */
  awaitsSurroundings = false;
  hasProgressed = false;
  sawDeath = false;
  readonly #unitName: string;
  readonly #obstacles: Obstacle[] = [];

  constructor(unitName: string, serial: string, held: Iterable<TestKey>) {
    this.#unitName = unitName;
    this.serial = serial;
    this.untried = new Set(held);
  }

  /** Set if nothing more of the unit can start. A skip does not say so: it may be of one run of a parameterised class. */
  get blockOfAll(): Attempt | undefined {
    return this.#obstacles.find(
      ({ className, attempt }) => className === this.#unitName && attempt.verdict !== 'skipped',
    )?.attempt;
  }

  get hasObstacles(): boolean {
    return this.#obstacles.length > 0;
  }

  block(className: string, attempt: Attempt): void {
    this.#obstacles.push({ className, attempt: { ...attempt, device: this.serial } });
  }

  blockOf({ className }: TestId): Attempt | undefined {
    const isAround = (each: Obstacle): boolean =>
      className === each.className || className.startsWith(`${each.className}$`);
    const around = this.#obstacles.filter((each) => isAround(each) || each.className === this.#unitName);
    return (around.find(({ attempt }) => attempt.verdict !== 'skipped') ?? around[0])?.attempt;
  }
}
