// Suites that need more of JUnit than plain tests, against JUnit's ConsoleLauncher on the host's JVM and on the device.
import { delimiter } from 'node:path';
import { buildApk, compile, mavenJars, type ApkRecipe } from '../../scripts/support/toolchain.js';
import { ratio, type Figure } from './figure.js';
import { mixedSuite } from './mixed-suite.js';
import { specSuite, TESTS_PER_CLASS } from './spec-suite.js';
import { medians, type Stopwatch } from './stopwatch.js';

const CLASSES = 100;
const TESTS = CLASSES * TESTS_PER_CLASS;
const ON_DEVICE = '/data/local/tmp/artrun-baseline.apk';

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
  const recipe = mixedSuite(CLASSES);
  // By name, since JUnit's scan finds nothing in DEX.
  const classes = Object.keys(recipe.sources).flatMap(
    (path) => /^(mixed)\/(\w+Test)\./.exec(path)?.slice(1).join('.') ?? [],
  );
  const words = { artrunWords: [], launcherWords: classes.flatMap((name) => ['-c', name]) };
  return race(watch, { name: 'The mixed suite', recipe, ...words, limit: 0.4 });
}

async function* race(
  watch: Stopwatch,
  { name, recipe, artrunWords, launcherWords, limit }: Race,
): AsyncGenerator<Figure> {
  const [apk, jars] = [await buildApk(recipe), await mavenJars(recipe.libraries ?? [])];
  const classPath = [await compile(recipe.sources, jars), ...jars].join(delimiter);
  const launcher = ['org.junit.platform.console.ConsoleLauncher', 'execute', '--details=summary', ...launcherWords];
  const successful = new RegExp(` ${TESTS} tests successful`);
  watch.adb(['push', apk, ON_DEVICE]);
  const artrun = (): number => watch.artrunTest(['--apk', apk, ...artrunWords], new RegExp(`^${TESTS} passed in`));
  const first = artrun();
  await watch.deviceIsIdle();
  const times = await medians(3, {
    artrun,
    jvm: () => watch.time('java', ['-cp', classPath, ...launcher], successful),
    device: () => watch.adb(['shell', 'dalvikvm64', '-Xmx512m', '-cp', ON_DEVICE, ...launcher], successful),
  });
  yield ratio(name, times.artrun, ['the console on the device', times.device]);
  yield ratio(name, times.artrun, ['the JVM', times.jvm], limit);
  yield ratio(`${name}, before dex2oat`, first, ['the JVM', times.jvm]);
}
