// Which units make up a VM's test plan. The JUnit Platform has to know them all before it starts the first.
import type { Attempt } from '../../events/events.js';
import { sharesPlan, type Unit } from '../../plan/plan.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Backlog } from './backlog.js';

export class PlanSharing {
  readonly #costOf: (unit: Unit) => number;
  /** The largest plan for each unit that may have ended a VM before its turn. */
  readonly #limits = new Map<Ledger, number>();
  #deaths: { attempt: Attempt; suspects: Ledger[] }[] = [];

  constructor(costOf: (unit: Unit) => number) {
    this.#costOf = costOf;
  }

  /** The deaths that no smaller plan has pinned on a class. */
  get unexplained(): Attempt[] {
    return this.#deaths.map(({ attempt }) => attempt);
  }

  /**
   * Takes what is to go with `first`: one lane's share of the Platform's work. A lane that has everything also takes
   * Jupiter's `spec` classes, which run in between.
   */
  takeCompanions(first: Ledger, backlog: Backlog<Ledger>, lanes: number, accepts: (unit: Unit) => boolean): Ledger[] {
    const owed = backlog.unfinished.filter(({ unit }) => sharesPlan(unit));
    let budget = lanes === 1 ? Infinity : owed.reduce((sum, { unit }) => sum + this.#costOf(unit), 0) / lanes;
    budget -= this.#costOf(first.unit);
    let room = (this.#limits.get(first) ?? Infinity) - 1;
    const units = new Set([first.unit]);
    return backlog.pollAll(({ unit }) => {
      if (units.has(unit) || !accepts(unit)) return false;
      if (sharesPlan(unit)) {
        if (room === 0 || this.#costOf(unit) / 2 > budget) return false;
        room--;
        budget -= this.#costOf(unit);
      } else if (lanes > 1 || unit.runner !== 'spec' || unit.framework !== 'platform') return false;
      units.add(unit);
      return true;
    });
  }

  /** A VM ended while JUnit had no class under way, as when it looks for tests. Halving the plan finds the cause. */
  suspect(suspects: Ledger[], attempt: Attempt | undefined): void {
    const half = Math.ceil(suspects.length / 2);
    for (const ledger of suspects) this.#limits.set(ledger, Math.min(half, this.#limits.get(ledger) ?? half));
    if (attempt) this.#deaths.push({ attempt, suspects });
  }

  /** It ended a VM in whose plan it was alone, and has its own result for that. */
  convict(ledger: Ledger): void {
    this.#deaths = this.#deaths.filter(({ suspects }) => !suspects.includes(ledger));
  }
}
