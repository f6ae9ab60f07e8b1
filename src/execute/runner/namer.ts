// From the runner's nodes to the names that a run reports.
import { fullTestName } from '../../core/test-id.js';
import type { Unit } from '../../plan/plan.js';
import type { Found } from '../executor.js';
import type { TestNode } from './wire/frames.js';

/** Parameter types are part of a name only where the plan needed them. */
export function namerFor({ name: unit, classes, memberNaming }: Unit): (node: TestNode) => Found {
  let overloads: Set<string> | undefined;
  const own = new Set(
    classes.flatMap(({ className, tests, unseen }) => (unseen?.length === tests.length ? [] : className)),
  );
  const prefixOf = ({ className, isHandBuilt }: TestNode): string => {
    const isOwn = own.has(className) || `${className}$`.startsWith(`${unit}$`);
    return memberNaming && !isOwn && (isHandBuilt || memberNaming.hasRivals) ? memberNaming.prefix : '';
  };
  return (node) => {
    const { key, className, method = '', parameterTypes, indexes, displayName, pickedBy } = node;
    // A class's own node has no need of them, so a `spec` job never looks through its tests.
    if (method === '') return { className, name: indexes, key };
    overloads ??= new Set(
      classes.flatMap(({ className, tests }) =>
        tests.filter((name) => name.endsWith(')')).map((name) => fullTestName({ className, name })),
      ),
    );
    const overload = `${method}(${parameterTypes})`;
    const planned = prefixOf(node) + (overloads.has(fullTestName({ className, name: overload })) ? overload : method);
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
