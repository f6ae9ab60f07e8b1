// A job as the runner's SpecRunner reads it. The host has worked out every call, and a test's key is its name.
import type { SpecPlan } from '../../../plan/plan.js';
import type { Job } from '../../executor.js';
import type { JobFields } from './commands.js';

export interface SpecCalls {
  tests: string[];
  /** Absent if none is a replay. */
  wanted?: Set<string>;
}

export function specCalls({ unit, want, skip, again, never, replays }: Job): SpecCalls {
  const { tests: selected = [], allTests = selected } = unit.classes[0] ?? {};
  if ('allBut' in want && want.allBut.length + skip.length === 0) return { tests: selected };
  const wanted = new Set('only' in want ? want.only.map(({ name }) => name) : selected);
  if ('allBut' in want) for (const { name } of want.allBut) wanted.delete(name);
  for (const name of skip) wanted.delete(name);
  for (const name of again) wanted.add(name);
  const barred = new Set(never);
  const last = replays ? allTests.findLastIndex((name) => wanted.has(name)) : 0;
  const tests = allTests.filter((name, index) => wanted.has(name) || (index < last && !barred.has(name)));
  return tests.every((name) => wanted.has(name)) ? { tests } : { tests, wanted };
}

export function specJob(spec: SpecPlan, { tests }: SpecCalls): JobFields {
  return {
    // The methods to call, in order.
    tests,
    instancePerClass: spec.instancePerClass,
    // Pairs of class and method.
    beforeAll: spec.beforeAll.flat(),
    beforeEach: spec.beforeEach.flat(),
    afterEach: spec.afterEach.flat(),
    afterAll: spec.afterAll.flat(),
    // Pairs of test and declaring class.
    inherited: spec.inherited.flat(),
    // Pairs of test and exception class.
    expected: spec.expected.flat(),
    disabled: spec.disabled.map(([test]) => test),
  };
}
