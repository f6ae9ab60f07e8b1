// The annotations that AndroidJUnitRunner's filters see: those that reflection gives for a test's method and its class.
import type { Annotation } from '../../dex/annotation.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { Test } from '../test-tree.js';

const FILTERS =
  /^(?:androidx\.test\.filters|android\.support\.test\.filters|android\.test\.suitebuilder\.annotation)\./;

const INHERITED = 'java.lang.annotation.Inherited';

/** The method's come first, and a superclass's last. */
export function annotationsOf({ method, testClass }: Test, classPath: ClassPath): Annotation[] {
  const own = testClass.path.at(-1);
  const inherited = (own ? classPath.lineage(own).slice(1) : [])
    .flatMap(({ annotations }) => annotations.runtime)
    .filter(({ type }) => classPath.find(type)?.annotations.runtime.some((meta) => meta.type === INHERITED));
  return [...(method?.annotations.runtime ?? []), ...(own?.annotations.runtime ?? []), ...inherited];
}

/** Such as `SmallTest`, if the annotation is one of Android's filters. */
export function markOf({ type }: Annotation): string | undefined {
  return FILTERS.test(type) ? type.replace(FILTERS, '') : undefined;
}
