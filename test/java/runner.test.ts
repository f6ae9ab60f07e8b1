// Runs the JUnit tests beside this file against the committed runner, on the host's JVM.
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { compile, jarOf, junit5, JUNIT_4, mavenJars, readFiles } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { entriesOf } from '../fixtures/plan/planning.js';

test("the runner's own tests pass", async () => {
  const sources = readFiles(packageFile('test', 'java', 'dev'));
  // A copy that is named by its content, since what is compiled against a path is kept.
  const libraries = [
    await jarOf(await entriesOf(packageFile('src', 'java', 'runner', 'artrun-runner.jar'))),
    ...(await mavenJars([...junit5(), JUNIT_4])),
  ];
  const classPath = [await compile(sources, libraries), ...libraries].join(delimiter);
  const names = Object.keys(sources).flatMap((path) => (path.endsWith('Test.java') ? `dev/${path.slice(0, -5)}` : []));
  const words = ['-cp', classPath, 'org.junit.runner.JUnitCore', ...names.map((name) => name.replaceAll('/', '.'))];
  const { stdout } = await execa('java', words, { reject: false });
  const declared = Object.values(sources)
    .join('')
    .match(/@Test\b/g).length;
  expect(stdout).toContain(`OK (${declared} tests)`);
});
