// Fetches a suite and makes what each side runs: an APK, a JVM's class path, and the files that the tests read.
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { buildApk, builtOnce, compile, mavenJars, writeFiles, type Files } from '../../scripts/support/toolchain.js';
import { withZip } from '../../src/core/zip.js';
import type { Suite } from './suites.js';

export interface PreparedSuite {
  apk: string;
  jvmClassPath: string[];
  mainClass: string;
  /** What the working folder holds at the start. */
  project: string;
  /** The test classes that plain JUnit is to run. */
  classes: string[];
  /** The classes that artrun is to leave out. Among all others it finds the tests by itself. */
  excluded: string[];
}

/** With `only`, just the classes whose names match. */
export async function prepare(suite: Suite, only = /./): Promise<PreparedSuite> {
  const libraries = [`${suite.library}:tests`, suite.library, ...suite.dependencies];
  const jars = await mavenJars(libraries);
  const testsJar = jars.find((jar) => jar.endsWith('-tests.jar'));
  if (testsJar === undefined) throw new Error(`Maven gave no tests for ${suite.library}`);
  const sources = Object.fromEntries(
    ['PlainJUnit', suite.launcher]
      .map((name) => `plain/${name}.java`)
      .map((path) => [path, readFileSync(new URL(path, import.meta.url))]),
  );
  const all = (await withZip(testsJar, testsJar, (zip) => Promise.resolve(zip.names)))
    .filter((entry) => entry.endsWith('.class'))
    .map((entry) => entry.replace(/\.class$/, '').replaceAll('/', '.'))
    .sort();
  const kept = all.filter((name) => !suite.leftOut.some(({ classes }) => classes.test(name)));
  const jvmClassPath = [await compile(sources, jars), ...jars];
  const mainClass = `plain.${suite.launcher}`;
  return {
    apk: await buildApk({ sources, libraries }),
    jvmClassPath,
    mainClass,
    project: await projectOf(testsJar),
    classes: (await testClassesAmong(kept, jvmClassPath, mainClass)).filter((name) => only.test(name)),
    excluded: all.filter((name) => !only.test(name) || !kept.includes(name)),
  };
}

/** JUnit on the JVM decides. On Android some helper classes do not load, and JUnit would fail each as a test class. */
async function testClassesAmong(names: string[], classPath: string[], mainClass: string): Promise<string[]> {
  const folder = await builtOnce(['conformance classes', names, classPath], async (cwd) => {
    writeFiles(cwd, { 'all.txt': names.join('\n') });
    const { stdout } = await execa('java', ['-cp', classPath.join(delimiter), mainClass, 'all.txt', '--list'], { cwd });
    writeFiles(cwd, { 'tests.txt': stdout });
  });
  return readFileSync(join(folder, 'tests.txt'), 'utf8').match(/\S+/g) ?? [];
}

/** The tests expect to run in their Maven project, so its resources go back where they came from. */
function projectOf(testsJar: string): Promise<string> {
  return builtOnce(['conformance project', testsJar], (draft) =>
    withZip(testsJar, testsJar, async (zip) => {
      const files: Files = { 'target/.keep': '' };
      for (const name of zip.names.filter((entry) => !/\.class$|\/$/.test(entry))) {
        if (name.endsWith('/pom.xml')) files['pom.xml'] = await zip.read(name);
        else if (!name.startsWith('META-INF/')) files[`src/test/resources/${name}`] = await zip.read(name);
      }
      writeFiles(draft, files);
    }),
  );
}
