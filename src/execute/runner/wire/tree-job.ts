// The lists that the runner's PlannedClass reads. Which tests are wanted is said as in a job for JUnit.
import type { TreeClass, TreeTest } from '../../../plan/plan.js';
import type { JobFields } from './commands.js';

const PLAIN = 0;
const PARAMETERIZED = -1;

/** Each class's keys start with its position in `classes`. Methods are pairs of class and name. */
export function treeJob(classes: TreeClass[]): JobFields {
  const fields: JobFields = { classes: classes.map(({ className }) => className) };
  for (const [index, planned] of classes.entries()) {
    for (const phase of ['beforeAll', 'beforeEach', 'afterEach', 'afterAll'] as const) {
      fields[`${index}.${phase}`] = planned[phase].flat();
    }
    fields[`${index}.instancePerClass`] = planned.instancePerClass;
    fields[`${index}.disabledReason`] = planned.disabledReason;
    fields[`${index}.tests`] = planned.tests.flatMap(({ method }) => method);
    fields[`${index}.details`] = planned.tests.flatMap(detailsOf);
  }
  return fields;
}

function detailsOf({ arity, cases = PLAIN, displayName, repetitionName, disabledReason }: TreeTest): string[] {
  // NUL separates the items of a list.
  const texts = [displayName, repetitionName, disabledReason].map((text = '') => text.replaceAll('\0', '\\u0000'));
  return [String(arity), String(cases === 'parameterized' ? PARAMETERIZED : cases), ...texts];
}
