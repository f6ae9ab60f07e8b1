// Every minor version of JUnit that `spec` and the shortcuts accept, against JUnit itself.
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { buildApk, builtOnce, compile, dex, junit5, mavenJars, readFiles } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { COMPARED } from '../../src/plan/runners/junit-versions.js';
import { java, JUPITER } from '../fixtures/plan/planning.js';
import { startAlteredDevice } from '../fixtures/workflow/altered-device.js';
import { runTests } from '../support/cli.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';
import { comparePlainClasses, compareTrees, withLibraries } from '../support/differential.js';
import { compareShortcuts } from '../support/shortcuts.js';

const device = useDevice();

/** JUnit 6 needs Android 15. For the virtual device, the few methods that it misses there are supplied. */
const withJUnit6 = (version) => async (sources) => {
  const libraries = [
    `org.junit.jupiter:junit-jupiter:${version}`,
    `org.junit.platform:junit-platform-launcher:${version}`,
  ];
  if (!hasVirtualDevice) return buildApk({ sources, libraries });
  const { 'Java17.java': java17, ...tool } = readFiles(packageFile('test', 'fixtures', 'junit6'));
  const asm = await mavenJars(['org.ow2.asm:asm-commons:9.9.1']);
  const lowered = await builtOnce([tool, libraries], async (draft) => {
    const classPath = [await compile(tool, asm), ...asm].join(delimiter);
    await execa('java', ['-cp', classPath, 'Lower', join(draft, 'junit.jar'), ...(await mavenJars(libraries))]);
  });
  const entries = {
    'classes2.dex': (await dex([join(lowered, 'junit.jar')]))[0],
    'META-INF/services/org.junit.platform.engine.TestEngine': 'org.junit.jupiter.engine.JupiterTestEngine',
  };
  return buildApk({ sources: { ...sources, 'Java17.java': java17 }, compileOnly: libraries, entries });
};

async function android15() {
  if (!hasVirtualDevice) return device.serial;
  return (await startAlteredDevice({ properties: { 'ro.build.version.sdk': 35 } })).serial;
}

test.each(COMPARED.junit4)('spec equals JUnit %s', (version) =>
  comparePlainClasses(device.serial, 'junit4', withLibraries([`junit:junit:${version}`])),
);

describe.each(COMPARED.jupiter)('JUnit %s', (version) => {
  const isJUnit5 = version.startsWith('5.');
  const apkOf = isJUnit5 ? withLibraries(junit5(version)) : withJUnit6(version);
  const serial = () => (isJUnit5 ? device.serial : android15());
  test('plain classes', async () => comparePlainClasses(await serial(), 'jupiter', apkOf));
  test.runIf(isJUnit5)('nested classes and cases', () => compareTrees(device.serial, apkOf));
  test('the shortcuts', async () => compareShortcuts(await serial(), apkOf));
});

test.each(['5.1.1', '5.4.2', '5.7.2'])('JUnit %s runs its tests itself', async (version) => {
  const sources = java('old', JUPITER, ['class Old { @Test void a() {} @Test void b() { throw new Error(); } }']);
  const run = await runTests(device.serial, ['--apk', await buildApk({ sources, libraries: oldJUnit(version) })]);
  expect(run.verdicts, run.text).toEqual(['Old#a passed', 'Old#b failed']);
  expect(run.events.find(({ type }) => type === 'class-started').runner).toBe('junit');
});

function oldJUnit(version) {
  const jupiter = ['engine', 'params'].map((name) => `org.junit.jupiter:junit-jupiter-${name}:${version}`);
  return [...jupiter, junit5(version)[1]];
}
