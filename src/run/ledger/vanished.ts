// What it means that JUnit has been through a unit, and a planned test did not turn up.
import { shortTestName, type TestId } from '../../core/test-id.js';
import type { Attempt, RunEvent } from '../../events/events.js';
import { firstFew } from '../../core/collections.js';
import type { Unit } from '../../plan/plan.js';
import { notRun } from './attempts.js';
import type { Round } from './rounds.js';

/** Undefined if the plan only guessed, since a runner of the project's own decides what the class's tests are. */
export function verdictOfVanished(unit: Unit, round: Round | undefined, isFiltered: boolean): Attempt | undefined {
  const { opaque, partial, leftOut, speculative, filtered } = unit;
  if (opaque && (!partial || leftOut || speculative) && round?.root === undefined) return undefined;
  if (filtered || isFiltered) return { verdict: 'skipped', durationMs: 0, reason: 'JUnit did not select it' };
  return notRun('JUnit did not find it');
}

/** Nothing is said where the selection may well have left them out. */
export function noticeOfGuesses({ name, speculative, unseenSelection }: Unit, tests: TestId[]): RunEvent[] {
  if (tests.length === 0 || speculative || unseenSelection?.tags) return [];
  return [
    { type: 'notice', message: `the runner of ${name} does not run ${firstFew(tests.map(shortTestName)).join(', ')}` },
  ];
}
