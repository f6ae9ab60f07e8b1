// --instrument and a direct run against one bare `am instrument`, with the APK installed.
import { androidX, libraryManifest, signedApk } from '../fixtures/instrumentation/signed-apk.js';
import { ratio, type Figure } from './figure.js';
import { medians, type Stopwatch } from './stopwatch.js';

const PACKAGE = 'com.example.many';
const ROUNDS = 7;

export async function* instrumentation(watch: Stopwatch): AsyncGenerator<Figure> {
  yield* against(watch, 60, 5, 3);
  yield* against(watch, 100, 100, 1.2, 0.05);
}

async function* against(
  watch: Stopwatch,
  classes: number,
  testsInEach: number,
  limit: number,
  limitOfDirect?: number,
): AsyncGenerator<Figure> {
  const methods = Array.from({ length: testsInEach }, (_, index) => `@org.junit.Test public void t${index}() {}`);
  const sources = Array.from({ length: classes }, (_, index): [string, string] => [
    `Many${index}Test.java`,
    `package ${PACKAGE}; public class Many${index}Test { ${methods.join('\n')} }`,
  ]);
  const recipe = { manifest: libraryManifest(PACKAGE), sources: Object.fromEntries(sources), libraries: androidX() };
  const apk = await signedApk({ name: 'many', ...recipe });
  const tests = classes * testsInEach;
  const withArtrun = (): number =>
    watch.artrunTest(['--apk', apk, '--instrument', '--keep-installed'], new RegExp(`^${tests} passed in`, 'm'));
  const direct = (): number => watch.artrunTest(['--apk', apk], new RegExp(`^${tests} passed in`, 'm'));
  withArtrun();
  direct();
  await watch.deviceIsIdle();
  const command = `am instrument -w -r ${PACKAGE}/androidx.test.runner.AndroidJUnitRunner`;
  const times = await medians(ROUNDS, {
    withArtrun,
    direct,
    bare: () => watch.adb(['shell', command], new RegExp(`^OK \\(${tests} tests\\)`, 'm')),
  });
  yield ratio(
    `Directly, ${classes} classes of ${testsInEach}`,
    times.direct,
    ['am instrument', times.bare],
    limitOfDirect,
  );
  yield ratio(
    `--instrument, ${classes} classes of ${testsInEach}`,
    times.withArtrun,
    ['am instrument', times.bare],
    limit,
  );
}
