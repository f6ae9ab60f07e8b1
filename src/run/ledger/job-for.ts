// The job that runs what is left of a unit.
import { fullTestName, withoutCaseIndex, type TestId } from '../../core/test-id.js';
import type { SpecPlan, Unit } from '../../plan/plan.js';
import type { Job } from '../../execute/runner/wire/job.js';
import type { TestSet } from './test-set.js';

export interface Remainder {
  /** Undefined while nothing has run and nothing is singled out. */
  wanted: TestId[] | undefined;
  /** Whether tests that the plan does not know are wanted too, unless they are `done`. */
  isOpenEnded: boolean;
  done: TestSet;
  fatal: TestSet;
  replays: boolean;
  /** Unique ids of the cases to run in place of their whole methods. */
  cases: string[];
}

export function jobFor(unit: Unit, remainder: Remainder): Job {
  const { name, runner, framework } = unit;
  return { name, runner, framework, ...(unit.spec ? specJob(unit, unit.spec, remainder) : junitJob(unit, remainder)) };
}

function specJob({ classes: [planned] }: Unit, spec: SpecPlan, { wanted, fatal, replays }: Remainder): Partial<Job> {
  const { className = '', tests: selected = [], allTests = selected } = planned ?? {};
  let tests = selected;
  if (wanted) {
    const names = new Set(wanted.map(({ name }) => name));
    const last = allTests.findLastIndex((name) => names.has(name));
    tests = allTests.filter(
      (name, index) => names.has(name) || (replays && index < last && !fatal.has({ className, name })),
    );
  }
  return {
    tests,
    instancePerClass: spec.instancePerClass,
    beforeAll: spec.beforeAll.flat(),
    beforeEach: spec.beforeEach.flat(),
    afterEach: spec.afterEach.flat(),
    afterAll: spec.afterAll.flat(),
    inherited: spec.inherited.flat(),
    expected: spec.expected.flat(),
    disabled: spec.disabled.map(([test]) => test),
  };
}

function junitJob(unit: Unit, { wanted, isOpenEnded, done, fatal, replays, cases }: Remainder): Partial<Job> {
  // JUnit 4 knows its cases before they run, and filters each. The Platform filters methods.
  const filtersCases = unit.framework === 'junit4' && unit.runner === 'junit';
  const methodKey = ({ className, name }: TestId): string => `${className}#${withoutCaseIndex(name)}`;
  const key = filtersCases ? fullTestName : methodKey;
  const only = new Set((wanted ?? []).map(key));
  const finished = done.list().filter((test) => filtersCases || withoutCaseIndex(test.name) === test.name);
  const everyTest = (): string[] =>
    unit.classes.flatMap(({ className, tests, allTests }) => (allTests ?? tests).map((name) => `${className}#${name}`));
  return {
    roots: unit.roots,
    only: isOpenEnded ? undefined : [...only],
    skip: finished.map(key).filter((each) => !only.has(each)),
    fatal: fatal
      .list()
      .map(key)
      .filter((each) => !only.has(each)),
    replay: replays && wanted ? everyTest() : undefined,
    cases,
    configuration: unit.configuration?.flat(),
    beforeSuite: unit.suiteHooks?.before.flat(),
    afterSuite: unit.suiteHooks?.after.flat(),
    plainJUnit4: unit.plainJUnit4,
  };
}
