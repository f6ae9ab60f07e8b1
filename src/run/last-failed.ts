// Narrows or reorders a plan by the tests that failed before. An empty test name stands for a whole class.
import { groupBy } from '../core/collections.js';
import { mayBeSameModule, type TestId } from '../core/test-id.js';
import { classNamesOf, type Unit } from '../plan/plan.js';

/** The names that failed in a class of a unit. A failure that names no module counts in each. */
function failedNames(failed: TestId[]): (unit: Unit, className: string) => Set<string> {
  const byClass = groupBy(failed, ({ className }) => className);
  return (unit, className) => {
    const own = byClass.get(className)?.filter((test) => mayBeSameModule(test, unit));
    return new Set(own?.map(({ name }) => name));
  };
}

export function onlyFailed(units: Unit[], failed: TestId[], replay: boolean): Unit[] {
  const namesIn = failedNames(failed);
  return units.flatMap((unit) => {
    const failures = new Map(classNamesOf(unit).map((className) => [className, namesIn(unit, className)]));
    // Only its run can tell an opaque unit's names.
    if ([...failures.values()].some((names) => (unit.opaque ? names.size > 0 : names.has('')))) return [unit];
    const classes = unit.classes.map((each) => ({
      ...each,
      tests: each.tests.filter((name) => failures.get(each.className)?.has(name)),
      allTests: replay && unit.state !== 'independent' ? (each.allTests ?? each.tests) : undefined,
    }));
    return classes.some(({ tests }) => tests.length > 0) ? [{ ...unit, classes, partial: true }] : [];
  });
}

export function failedFirst(units: Unit[], failed: TestId[]): Unit[] {
  const namesIn = failedNames(failed);
  const hasFailed = (unit: Unit): boolean => classNamesOf(unit).some((className) => namesIn(unit, className).size > 0);
  return [...units.filter(hasFailed), ...units.filter((unit) => !hasFailed(unit))];
}
