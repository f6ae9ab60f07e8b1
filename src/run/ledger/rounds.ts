// A round is one selection of a unit's tests, worked off in as many jobs as crashes and retries make it take.
import { fullTestName, type TestId } from '../../core/test-id.js';
import type { Want } from '../../execute/executor.js';
import { groupBy } from '../../core/collections.js';
import type { Unit } from '../../plan/plan.js';
import type { PlannedTests } from './planned-tests.js';

export interface Round {
  want: Want;
  /** The planned tests that it answers for, unless that is all of them. */
  tests?: TestId[];
  replays: boolean;
  /** The member to hand to JUnit, in the place of its suite. */
  root?: string;
}

export function roundsOf(
  unit: Unit,
  planned: PlannedTests,
  rules: { replay: boolean; isolatesTests: boolean },
): Round[] {
  const allBut = unit.partial ? unit.leftOut : [];
  if (!rules.isolatesTests) {
    return [
      { want: allBut ? { allBut } : { only: planned.list() }, replays: rules.replay && unit.state !== 'independent' },
    ];
  }
  const replays = rules.replay && unit.state === 'ordered';
  const ofEach = planned.list().map((test) => ({ want: { only: [test] }, tests: [test], replays }));
  return unit.opaque && allBut ? [...ofEach, { want: { allBut }, tests: [], replays }] : ofEach;
}

/** For the members that a suite names and did not run, which the project's build would run by themselves. */
export function roundsAlone({ classes }: Unit, vanished: TestId[]): Round[] {
  const members = new Set(classes.flatMap(({ className, runsAlone }) => (runsAlone ? className : [])));
  return [...groupBy(vanished, ({ className }) => className)]
    .filter(([root]) => members.has(root))
    .map(([root, tests]) => ({ want: { only: tests }, tests, replays: false, root }));
}

export function without(want: Want, tests: TestId[]): Want {
  if (tests.length === 0) return want;
  if ('allBut' in want) return { allBut: [...want.allBut, ...tests] };
  const gone = new Set(tests.map(fullTestName));
  return { only: want.only.filter((test) => !gone.has(fullTestName(test))) };
}
