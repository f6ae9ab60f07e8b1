// Reads @Suppress, @SdkSuppress and @RequiresDevice, which only a device can turn into a decision.
import type { Annotation } from '../../dex/annotation.js';
import type { ClassPath } from '../../dex/class-path.js';
import { unique } from '../../core/collections.js';
import type { Reach } from '../suites/reach.js';
import type { Condition, ConditionalTest } from './filters.js';
import { annotationsOf, markOf } from './marks.js';

const PACKAGES = ['androidx.test.filters.', 'android.support.test.filters.', 'android.test.suitebuilder.'];

/** Most code has no Android in it, and its tests need not be looked at. */
export function mayHaveConditions(classPath: ClassPath): boolean {
  return PACKAGES.some((name) => classPath.mentions(name));
}

/** With the tests that only a replay would run. */
export function conditionalTestsIn({ tests, replayable }: Reach, classPath: ClassPath): ConditionalTest[] {
  return unique([...tests, ...replayable]).flatMap((test) => {
    const condition = conditionOf(annotationsOf(test, classPath));
    return condition ? { className: test.testClass.name, name: test.name, condition } : [];
  });
}

function conditionOf(annotations: Annotation[]): Condition | undefined {
  const find = (mark: string): Annotation | undefined => annotations.find((it) => markOf(it) === mark);
  const levels = find('SdkSuppress');
  const condition: Condition = {
    ...(find('Suppress') && { isSuppressed: true }),
    ...(find('RequiresDevice') && { needsRealDevice: true }),
    ...(levels && {
      levels: {
        min: levels.number('minSdkVersion'),
        max: levels.number('maxSdkVersion'),
        excluded: levels.numbers('excludedSdks'),
        codeName: levels.string('codeName'),
      },
    }),
  };
  return Object.keys(condition).length > 0 ? condition : undefined;
}
