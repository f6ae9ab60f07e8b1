import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { resolveDependencies } from '../../../src/build/class-path/maven-resolver.js';
import { withDefaults } from '../../../src/cli/option-values.js';
import { classesIn, entriesOf, failureOf, project, putOnPath } from './support.js';

const HAS_SCRIPTS = process.platform !== 'win32';

test("the DEX is D8's own, with no SDK and below API 24 too", async () => {
  vi.doMock('../../../src/core/sdk-roots.js', () => ({ sdkRoots: () => [] }));
  vi.resetModules();
  const { loadModules } = await import('../../../src/inputs/load-modules.js');
  await import('../../../src/inputs/build-modules.js');
  vi.doUnmock('../../../src/core/sdk-roots.js');
  const build = (options) => loadModules(withDefaults(options), { purpose: 'main', emit() {}, trace() {} });
  const src = [project({ 'Point.java': 'record Point(int x) { Runnable job() { return () -> {}; } }' })];
  for (const minApi of [21, 26]) {
    const [{ archives }] = await build({ src, minApi });
    expect(await classesIn(archives)).toContain('Point');
    expect((await entriesOf(archives[0].path)).get('classes.dex').toString('latin1')).toMatch(/~~D8\{.*"9\.5\.29"/);
  }
  const logs = [project({ 'Logs.java': 'import android.util.Log;\nclass Logs {}' })];
  await expect(build({ src: logs, minApi: 26 })).rejects.toMatchObject({
    hint: expect.stringContaining('need an SDK'),
  });
  expect((await failureOf({ src: [project({ 'Bad.java': 'import absent.Log;' })] })).hint).toBeUndefined();
});

test.runIf(HAS_SCRIPTS)("Google's repository is asked only for its groups, and after the user's own", async () => {
  const folder = project({
    asked: '',
    mvn: `#!/bin/sh
      for word; do case $word in *pom.xml) pom=$word;; -Dmdep.outputFile=*) list=\${word#*=};; esac; done
      if grep -q maven.google.com "$pom"; then echo google; printf %s "$0" > "$list"; else echo own; false; fi >> "\${0%/*}/asked"`,
  });
  chmodSync(join(folder, 'mvn'), 0o755);
  putOnPath(folder);
  const resolve = (group) => resolveDependencies({ onProgress() {} }, [`${group}:absent:${Date.now()}`]);
  expect(await resolve('com.android.tools')).toEqual([join(folder, 'mvn')]);
  await expect(resolve('com.androidish')).rejects.toThrow('could not fetch');
  expect(readFileSync(join(folder, 'asked'), 'utf8')).toBe('own\ngoogle\nown\n');
});
