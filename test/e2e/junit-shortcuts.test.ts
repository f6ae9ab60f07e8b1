// JUnit's oldest and a recent version with artrun's shortcuts. The long tests have the others.
import { expect, test } from 'vitest';
import { buildApk, junit5 } from '../../scripts/support/toolchain.js';
import { ClassPath } from '../../src/dex/class-path.js';
import { keyOfKnownJUnit } from '../../src/plan/runners/junit-shortcuts.js';
import { archive, java } from '../fixtures/plan/planning.js';
import { useDevice } from '../support/device.js';
import { withLibraries } from '../support/differential.js';
import { compareShortcuts, MANY } from '../support/shortcuts.js';

const device = useDevice();

test.each(['5.8.2', '5.14.1'])('JUnit %s finds the same with the shortcuts as without', (version) =>
  compareShortcuts(device.serial, withLibraries(junit5(version))),
);

test('a JUnit whose search has changed is not known', async () => {
  const changed = java(
    'org.junit.platform.commons.util',
    ['java.lang.reflect.*'],
    [
      'public class AnnotationUtils { static Object findAnnotation(Class<?> type, Class<?> wanted) { return type.getPackage(); } }',
    ],
  );
  const keyOf = async (sources) =>
    keyOfKnownJUnit(await ClassPath.open([archive(await buildApk({ sources, libraries: junit5('5.14.1') }))]));
  expect(await keyOf(MANY)).toBeDefined();
  expect(await keyOf(changed)).toBeUndefined();
});
