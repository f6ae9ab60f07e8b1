// The annotations that AndroidJUnitRunner's filters see: those of a test's method and its own class, never inherited.
import type { Annotation } from '../../dex/annotation.js';
import type { Test } from '../test-tree.js';

const FILTERS =
  /^(?:androidx\.test\.filters|android\.support\.test\.filters|android\.test\.suitebuilder\.annotation)\./;

/** The method's come first. */
export function annotationsOf({ method, testClass }: Test): Annotation[] {
  return [...(method?.annotations.runtime ?? []), ...(testClass.path.at(-1)?.annotations.runtime ?? [])];
}

/** Such as `SmallTest`, if the annotation is one of Android's filters. */
export function markOf({ type }: Annotation): string | undefined {
  return FILTERS.test(type) ? type.replace(FILTERS, '') : undefined;
}
