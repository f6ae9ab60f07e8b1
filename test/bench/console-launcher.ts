// Suites that need more of JUnit than plain tests, against JUnit's ConsoleLauncher on the host's JVM.
import { delimiter } from 'node:path';
import { buildApk, compile, mavenJars, type ApkRecipe } from '../../scripts/support/toolchain.js';
import { ratio, type Figure } from './figure.js';
import { mixedSuite } from './mixed-suite.js';
import { specSuite, TESTS_PER_CLASS } from './spec-suite.js';
import { medians, type Stopwatch } from './stopwatch.js';

const CLASSES = 100;
const TESTS = CLASSES * TESTS_PER_CLASS;

interface Race {
  name: string;
  recipe: ApkRecipe;
  artrunWords: string[];
  launcherWords: string[];
  limit: number;
}

export function junitRunner(watch: Stopwatch): AsyncGenerator<Figure> {
  const words = { artrunWords: ['--suite', 'SpecV1', '--runner', 'junit'], launcherWords: ['-c', 'spec.SpecV1'] };
  return race(watch, { name: '--runner junit', recipe: specSuite(CLASSES), ...words, limit: 0.7 });
}

export function mixedTests(watch: Stopwatch): AsyncGenerator<Figure> {
  const words = { artrunWords: [], launcherWords: ['-p', 'mixed'] };
  return race(watch, { name: 'The mixed suite', recipe: mixedSuite(CLASSES), ...words, limit: 0.4 });
}

async function* race(
  watch: Stopwatch,
  { name, recipe, artrunWords, launcherWords, limit }: Race,
): AsyncGenerator<Figure> {
  const [apk, jars] = [await buildApk(recipe), await mavenJars(recipe.libraries ?? [])];
  const classPath = [await compile(recipe.sources, jars), ...jars].join(delimiter);
  const launcher = ['-cp', classPath, 'org.junit.platform.console.ConsoleLauncher', 'execute', '--details=summary'];
  const artrun = (): number => watch.artrunTest(['--apk', apk, ...artrunWords], new RegExp(`^${TESTS} passed in`));
  const first = artrun();
  await watch.deviceIsIdle();
  const times = await medians(3, {
    artrun,
    jvm: () => watch.time('java', [...launcher, ...launcherWords], new RegExp(` ${TESTS} tests successful`)),
  });
  yield ratio(name, times.artrun, ['the JVM', times.jvm], limit);
  yield ratio(`${name}, before dex2oat`, first, ['the JVM', times.jvm]);
}
