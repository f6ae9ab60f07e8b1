// `artrun test --watch` and `--last-failed`.
import { appendFileSync, copyFileSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compile, JUNIT_4, mavenJars, readFiles, writeFiles } from '../../scripts/support/toolchain.js';
import { junit4Apk, junit4Class, smallApk } from '../fixtures/workflow/apks.js';
import { artrun, parseEvents, project, runTests, stopAfterTest, transcript } from '../support/cli.js';
import { leftovers, useDevice } from '../support/device.js';

const device = useDevice();

function watch(cwd, words) {
  const running = artrun(['test', '--watch', '-s', device.serial, '--reporter', 'json', ...words], { cwd });
  stopAfterTest(running);
  const [events, text] = [transcript(running.stdout), transcript(running.stderr)];
  return {
    running,
    said: text.until,
    reported: events.until,
    press: (keys) => running.stdin.write(keys),
    async nextRun() {
      const lines = await events.until(/"run-finished".*\n/);
      return { ...parseEvents(lines), text: await text.until(/watching for changes/) };
    },
  };
}

test('a save ends any run, rebuilds what it touched, and runs the failed and the edited classes first', async () => {
  const source = (name, body) => ({ [`src/demo/${name}.java`]: junit4Class(name, { t: body }) });
  const cwd = project({ ...source('ATest', ''), ...source('BTest', 'fail();') });
  const { running, nextRun, said, reported, press } = watch(cwd, ['--src', 'src', '--junit', 'src/junit.xml']);
  expect((await nextRun()).verdicts).toEqual(['ATest#t passed', 'BTest#t failed']);

  writeFiles(cwd, source('BTest', 'not java'));
  expect(await said(/watching for changes/)).toMatch(/BTest\.java:6: error: ';' expected/);

  // As an editor saves: beside the file, and then over it. The cache has never seen this text.
  writeFileSync(join(cwd, 'src/demo/BTest.java~'), junit4Class('BTest', { t: `assertNotNull("${Math.random()}");` }));
  renameSync(join(cwd, 'src/demo/BTest.java~'), join(cwd, 'src/demo/BTest.java'));
  const mended = await nextRun();
  expect(mended.verdicts).toEqual(['BTest#t passed', 'ATest#t passed']);
  expect(mended.text).toMatch(/compiling 1 Java file\ndexing src\n.*\npushing src \(/);

  writeFiles(cwd, source('BTest', 'Thread.sleep(600_000);'));
  await reported(/"test-running".*BTest.*\n/);
  writeFiles(cwd, source('BTest', ''));
  await reported(/"stopped":"interrupted".*\n/);
  expect((await nextRun()).verdicts).toEqual(['BTest#t passed', 'ATest#t passed']);

  writeFiles(cwd, { 'src/more/CTest.java': junit4Class('CTest', { t: '' }).replace('demo', 'more') });
  expect((await nextRun()).verdicts).toEqual(['CTest#t passed', 'ATest#t passed', 'BTest#t passed']);
  rmSync(join(cwd, 'src/demo/ATest.java'));
  expect((await nextRun()).verdicts).toEqual(['CTest#t passed', 'BTest#t passed']);

  press('q');
  expect((await running).exitCode).toBe(0);
  await expect.poll(() => leftovers(device.serial), { timeout: 20_000 }).toEqual([]);
});

test('keys choose the tests, a data file counts as an input, and a half-written APK is waited for', async () => {
  const cwd = project({ 'in.txt': 'one' });
  const apk = join(cwd, 'tests.apk');
  copyFileSync(await smallApk(), apk);
  const transfers = ['--push', 'in.txt:in.txt', '--pull', 'out.txt:out.txt'];
  const { running, nextRun, said, press } = watch(cwd, ['--apk', apk, ...transfers]);
  expect((await nextRun()).verdicts).toHaveLength(4);
  press('f');
  expect((await nextRun()).verdicts).toEqual(['MoodTest#isHappy failed']);
  press('pMathh\x7f\r');
  expect((await nextRun()).verdicts).toEqual(['MathTest#adds passed']);
  press('a');
  expect((await nextRun()).verdicts).toHaveLength(4);

  writeFiles(cwd, { 'in.txt': 'two' });
  await nextRun();
  expect(readFileSync(join(cwd, 'out.txt'), 'utf8')).toBe('two');

  const next = readFileSync(await junit4Apk({ NewTest: { t: '' } }));
  writeFileSync(apk, next.subarray(0, 5000));
  await said(/waiting until tests\.apk is written/);
  appendFileSync(apk, next.subarray(5000));
  const rebuilt = await nextRun();
  expect([rebuilt.verdicts, rebuilt.text.includes('error')]).toEqual([['NewTest#t passed'], false]);

  running.kill('SIGINT');
  expect((await running).exitCode).toBe(130);
});

test('an APK is still watched after a clean build has removed its folder', async () => {
  const content = readFileSync(await smallApk());
  const cwd = project();
  const { nextRun, said } = watch(cwd, ['--apk', 'build/outputs/tests.apk', '--class', 'MathTest']);
  await said(/no such file[^]*watching for changes/);
  for (let build = 0; build < 2; build++) {
    writeFiles(cwd, { 'build/outputs/tests.apk': content });
    expect((await nextRun()).verdicts).toEqual(['MathTest#adds passed']);
    rmSync(join(cwd, 'build'), { recursive: true });
    await said(/waiting until .* is written/);
  }
});

test('so is a folder of classes', async () => {
  const classesOf = async (name) =>
    readFiles(await compile({ [`demo/${name}.java`]: junit4Class(name, { t: '' }) }, await mavenJars([JUNIT_4])));
  const [before, after, added] = [await classesOf('ATest'), await classesOf('BTest'), await classesOf('CTest')];
  const cwd = project();
  const classes = join(cwd, 'target/classes');
  writeFiles(classes, before);
  const { nextRun, said, reported } = watch(cwd, ['--classpath', classes]);
  expect((await nextRun()).verdicts).toEqual(['ATest#t passed']);
  rmSync(join(cwd, 'target'), { recursive: true });
  await said(/no file or folder target.classes[^]*watching for changes/);
  writeFiles(classes, after);
  await reported(/BTest[^]*"status":0}\n/);
  writeFiles(classes, added);
  await reported(/CTest[^]*"passed":2,/);
});

test('--last-failed runs what failed before, until it passes', async () => {
  const [cwd, apk] = [project(), await smallApk()];
  const run = (...words) => runTests(device.serial, ['--apk', apk, ...words], { cwd });
  await run();
  await run('--class', 'MathTest');
  expect((await run('--last-failed')).verdicts).toEqual(['MoodTest#isHappy failed']);
  expect((await run('--last-failed', '-Dmood=happy')).verdicts).toEqual(['MoodTest#isHappy passed']);
  const all = await run('--last-failed');
  expect([all.verdicts.length, all.text]).toEqual([4, expect.stringContaining('no selected test failed before')]);
});
