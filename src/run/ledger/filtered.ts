import { fullTestName, type TestId } from '../../core/test-id.js';
import type { Unit } from '../../plan/plan.js';

/** What a device's filters have ruled out of a unit. No later job runs it, even as a replay. */
export class Filtered {
  readonly #tests = new Map<string, TestId>();

  /** An empty name is a whole class. */
  add({ className, name }: TestId): void {
    this.#tests.set(fullTestName({ className, name }), { className, name });
  }

  get tests(): TestId[] {
    return [...this.#tests.values()];
  }

  leavesUnseen({ opaque, classes }: Unit): boolean {
    return opaque && !classes.every(({ className }) => this.#tests.has(fullTestName({ className, name: '' })));
  }

  takeOutOf(unit: Unit): Unit {
    if (this.#tests.size === 0) return unit;
    const classes = unit.classes.map((planned) => {
      const stays = (name: string): boolean => !this.#tests.has(fullTestName({ className: planned.className, name }));
      return { ...planned, tests: planned.tests.filter(stays), allTests: planned.allTests?.filter(stays) };
    });
    return { ...unit, classes };
  }
}
