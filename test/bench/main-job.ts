// `artrun test --apk x.apk --suite SpecV1` against the hand-written launcher.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { measuredCli } from '../../scripts/support/measured-cli.js';
import { memory, ratio, type Figure } from './figure.js';
import { specSuiteApk, TESTS_PER_CLASS } from './spec-suite.js';
import { medians, type Stopwatch } from './stopwatch.js';

const CLASSES = 100;
const BASELINE_APK = '/data/local/tmp/artrun-baseline.apk';

const suiteWords = (apk: string): string[] => ['--apk', apk, '--suite', 'SpecV1'];
const passed = (classes: number): RegExp => new RegExp(`^${classes * TESTS_PER_CLASS} passed in`);

function baseline(watch: Stopwatch): number {
  const words = ['shell', `dalvikvm64 -cp ${BASELINE_APK} spec.Main`];
  return watch.adb(words, new RegExp(`^${CLASSES * TESTS_PER_CLASS}$`, 'm'));
}

async function runOnce(watch: Stopwatch, classes: number): Promise<string> {
  const apk = await specSuiteApk(classes);
  watch.artrunTest(suiteWords(apk), passed(classes));
  await watch.deviceIsIdle();
  return apk;
}

async function peakMegabytes({ serial, folder }: Stopwatch, apk: string): Promise<number> {
  const run = await measuredCli(['test', '-s', serial, ...suiteWords(apk)], folder);
  if (run.status !== 0) throw new Error(run.stdout + run.stderr);
  return run.peakMegabytes;
}

export async function* repeatedRuns(watch: Stopwatch, limit: number): AsyncGenerator<Figure> {
  const apk = await runOnce(watch, CLASSES);
  watch.adb(['push', apk, BASELINE_APK]);
  const times = await medians(21, {
    baseline: () => baseline(watch),
    repeated: () => watch.artrunTest(suiteWords(apk), passed(CLASSES)),
    junit: () => watch.artrunTest([...suiteWords(apk), '--junit', 'junit.xml'], passed(CLASSES)),
    one: () => watch.artrunTest(['--apk', apk, '--class', 'SpecV1Part0Test#test0'], /^1 passed in/),
  });
  watch.adb(['shell', `rm ${BASELINE_APK}`]);
  yield ratio('Repeated run', times.repeated, ['baseline', times.baseline], limit);
  yield ratio('Repeated run with --junit', times.junit, ['baseline', times.baseline], 2);
  yield ratio('One test alone', times.one, ['baseline', times.baseline]);
  yield memory("The host's memory", await peakMegabytes(watch, apk), 100);
}

export async function* firstRuns(watch: Stopwatch, limit: number): AsyncGenerator<Figure> {
  const original = readFileSync(await runOnce(watch, CLASSES));
  const apk = join(watch.folder, 'new.apk');
  const times = await medians(21, {
    byHand: () => {
      writeFileSync(apk, withZipComment(original, randomUUID()));
      return watch.adb(['push', apk, BASELINE_APK]) + baseline(watch);
    },
    first: async () => {
      const seconds = watch.artrunTest(suiteWords(apk), passed(CLASSES));
      await watch.deviceIsIdle();
      return seconds;
    },
  });
  watch.adb(['shell', `rm ${BASELINE_APK}`]);
  yield ratio('First run of a new APK', times.first, ['push and baseline', times.byHand], limit);
}

export async function* tenTimesTheTests(watch: Stopwatch): AsyncGenerator<Figure> {
  const [small, large] = [await runOnce(watch, CLASSES), await runOnce(watch, 10 * CLASSES)];
  const times = await medians(5, {
    small: () => watch.artrunTest(suiteWords(small), passed(CLASSES)),
    large: () => watch.artrunTest(suiteWords(large), passed(10 * CLASSES)),
  });
  yield ratio('Ten times the tests', times.large, ['the 28,000', times.small], 11);
  yield memory('Ten times the tests, repeated', await peakMegabytes(watch, large), 500);
  const fresh = join(watch.folder, 'new.apk');
  writeFileSync(fresh, withZipComment(readFileSync(large), randomUUID()));
  yield memory('Ten times the tests, first run', await peakMegabytes(watch, fresh), 500);
  await watch.deviceIsIdle();
}

/** Gives an APK another hash, so that no cache knows it. A zip without a comment ends with the comment's length. */
function withZipComment(zip: Buffer, comment: string): Buffer {
  return Buffer.concat([zip.subarray(0, -2), Buffer.of(comment.length, 0), Buffer.from(comment)]);
}
