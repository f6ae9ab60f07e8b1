// From the runner's nodes to the names that a run reports.
import { fullTestName } from '../../core/test-id.js';
import type { Unit } from '../../plan/plan.js';
import type { Found } from '../executor.js';
import type { TestNode } from './wire/frames.js';

/** Parameter types are part of a name only where the plan needed them. */
export function namerFor({ classes }: Unit): (node: TestNode) => Found {
  let overloads: Set<string> | undefined;
  return ({ key, className, method = '', parameterTypes, indexes, displayName, pickedBy }) => {
    // A class's own node has no need of them, so a `spec` job never looks through its tests.
    if (method === '') return { className, name: indexes, key };
    overloads ??= new Set(
      classes.flatMap(({ className, tests }) =>
        tests.filter((name) => name.endsWith(')')).map((name) => fullTestName({ className, name })),
      ),
    );
    const overload = `${method}(${parameterTypes})`;
    const planned = overloads.has(fullTestName({ className, name: overload })) ? overload : method;
    const name = planned + indexes;
    const isTelling = displayName !== undefined && displayName !== name && !displayName.startsWith(`${method}(`);
    const [, pickedClass = className, pickedName = planned] = /^([^#]*)#(.*)$/s.exec(pickedBy ?? '') ?? [];
    const isOwnName = pickedClass === className && pickedName === planned;
    return {
      className,
      name,
      key,
      ...(isTelling && { displayName }),
      ...(!isOwnName && { pickedBy: { className: pickedClass, name: pickedName } }),
    };
  };
}
