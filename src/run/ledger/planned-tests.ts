import { withoutCaseIndex, type TestId } from '../../core/test-id.js';
import type { PlannedClass } from '../../plan/plan.js';

export const Standing = {
  owed: 0,
  /** Some of its cases have an outcome, and more may follow. */
  hasCases: 1,
  answered: 2,
  /** It got its verdict without having been found, so only its name can keep it out of later jobs. */
  closed: 3,
} as const;
export type Standing = (typeof Standing)[keyof typeof Standing];

interface Entry {
  names: string[];
  standings: Uint8Array;
  /** Where the next name is expected, since `spec` keeps to the plan's order. */
  cursor: number;
  positions?: Map<string, number>;
}

/** A byte for each planned test of a unit. It is asked about every test of a run, so it makes no object for one. */
export class PlannedTests {
  readonly #byClass = new Map<string, Entry>();
  #pending = 0;

  constructor(classes: PlannedClass[]) {
    for (const { className, tests } of classes) {
      const earlier = this.#byClass.get(className)?.names;
      const names = earlier ? [...new Set([...earlier, ...tests])] : tests;
      this.#pending += names.length - (earlier?.length ?? 0);
      this.#byClass.set(className, { names, standings: new Uint8Array(names.length), cursor: 0 });
    }
  }

  get isAnyPending(): boolean {
    return this.#pending > 0;
  }

  hasClass(className: string): boolean {
    return this.#byClass.has(className);
  }

  /** Undefined for a test that is not planned. */
  standingOf({ className, name }: TestId): number | undefined {
    const entry = this.#byClass.get(className);
    return entry?.standings[positionOf(entry, name)];
  }

  /** Notes the outcomes of planned tests, or of their cases. Other names are no concern of the plan's. */
  noteOutcomes(className: string, names: readonly string[]): void {
    const entry = this.#byClass.get(className);
    if (entry === undefined) return;
    for (const name of names) {
      const position = name === entry.names[entry.cursor] ? entry.cursor++ : positionOf(entry, name);
      if (position >= 0) this.#raise(entry, position, Standing.answered);
      else this.#raise(entry, positionOf(entry, withoutCaseIndex(name)), Standing.hasCases);
    }
  }

  raise({ className, name }: TestId, standing: Standing): void {
    const entry = this.#byClass.get(className);
    if (entry) this.#raise(entry, positionOf(entry, name), standing);
  }

  list(...standings: Standing[]): TestId[] {
    return [...this.#byClass].flatMap(([className, entry]) =>
      entry.names
        .filter((_, position) => standings.length === 0 || standings.includes(entry.standings[position] as Standing))
        .map((name) => ({ className, name })),
    );
  }

  #raise({ standings }: Entry, position: number, standing: Standing): void {
    const earlier = standings[position];
    if (earlier === undefined || earlier >= standing) return;
    standings[position] = standing;
    if (earlier < Standing.answered && standing >= Standing.answered) this.#pending--;
  }
}

function positionOf(entry: Entry, name: string): number {
  entry.positions ??= new Map(entry.names.map((each, position) => [each, position]));
  return entry.positions.get(name) ?? -1;
}
