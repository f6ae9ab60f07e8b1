// Narrows or reorders a plan by the tests that failed before. An empty test name stands for a whole class.
import { fullTestName, type TestId } from '../core/test-id.js';
import { classNamesOf, type Unit } from '../plan/plan.js';

export function onlyFailed(units: Unit[], failed: TestId[], replay: boolean): Unit[] {
  const failures = new Set(failed.map(fullTestName));
  const failedClasses = new Set(failed.map(({ className }) => className));
  const planned = new Set(units.flatMap(classNamesOf));
  const hasStrays = failed.some(({ className }) => !planned.has(className));
  return units.flatMap((unit) => {
    const names = classNamesOf(unit);
    // Only its run can tell an opaque unit's names, and version 0.1 noted a suite()'s test under the test's own class.
    if (unit.opaque) return hasStrays || names.some((name) => failedClasses.has(name)) ? [unit] : [];
    if (names.some((className) => failures.has(fullTestName({ className, name: '' })))) return [unit];
    const classes = unit.classes.map((each) => ({
      ...each,
      tests: each.tests.filter((name) => failures.has(fullTestName({ className: each.className, name }))),
      allTests: replay && unit.state !== 'independent' ? (each.allTests ?? each.tests) : undefined,
    }));
    return classes.some(({ tests }) => tests.length > 0) ? [{ ...unit, classes, partial: true }] : [];
  });
}

export function failedFirst(units: Unit[], failed: TestId[]): Unit[] {
  const failedClasses = new Set(failed.map(({ className }) => className));
  const hasFailed = (unit: Unit): boolean => classNamesOf(unit).some((className) => failedClasses.has(className));
  return [...units.filter(hasFailed), ...units.filter((unit) => !hasFailed(unit))];
}
