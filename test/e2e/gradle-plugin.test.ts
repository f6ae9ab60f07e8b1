// The task artrunTest under the real Gradle. Other versions, DSLs and kinds of module are in test/long.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import { packageFile } from '../../src/core/package-root.js';
import { launchChromium } from '../bench/html-report.js';
import { ANDROID_PROJECT } from '../fixtures/build/android-project.js';
import { JVM_PROJECT, ODD_TEXT } from '../fixtures/gradle-plugin/project.js';
import { ANDROID_BUILD_MS, withAndroidProject } from '../support/android-build.js';
import { artrun, CLI, project as scratch } from '../support/cli.js';
import { useDevice } from '../support/device.js';
import { gradleHome, runAsIde, usePluginProject } from '../support/gradle-plugin.js';

const device = useDevice();
const project = usePluginProject(JVM_PROJECT);
vi.setConfig({ testTimeout: 900_000 });

test('it runs what the test task runs, from the configuration cache too, and is never up to date', async () => {
  const words = [':good:artrunTest', ':plain:artrunTest', '--warning-mode=fail'];
  const env = { ANDROID_SERIAL: device.serial };
  const first = await project.gradle(words, env);
  expect(first.status, first.text).toBe(0);
  expect(first.text).toContain(':plain:artrunTest NO-SOURCE');
  expect(first.text).toMatch(/^5 passed in/m);
  expect(first.text).not.toMatch(/with Gradle|hush/);
  const junit = join(project.cwd, 'good/build/test-results/artrunTest/TEST-artrun.xml');
  expect(readFileSync(junit, 'utf8').match(/<testcase /g)).toHaveLength(5);

  const second = await project.gradle(words, env);
  expect([second.status, second.text]).toEqual([0, expect.stringMatching(/Reusing configuration cache[^]*5 passed/)]);

  const unplugged = await project.gradle(words, { ANDROID_SERIAL: 'unplugged' });
  expect([unplugged.status, unplugged.text]).toEqual([1, expect.stringMatching(/What went wrong:\n.*\n> .*unplugged/)]);
  expect(readFileSync(junit, 'utf8')).not.toContain('<testcase');
  expect(existsSync(join(project.cwd, 'good/build/reports/tests/artrunTest/index.html'))).toBe(false);
});

test('it has what doFirst sets, and a variable that the build passes on from the shell', async () => {
  const { status, text } = await project.gradle([':late:artrunTest', '--serial', device.serial], { PASSED_ON: 'on' });
  expect([status, text]).toEqual([0, expect.stringMatching(/^1 passed in/m)]);
});

test('an older copy of the plugin is told to be renewed', async () => {
  const handover = join(scratch({ 'handover.json': '{"version":1}' }), 'handover.json');
  const env = { ARTRUN_GRADLE_HANDOVER: handover };
  const { exitCode, stderr } = await artrun(['list', '--gradle', 'good'], { cwd: project.cwd, env });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/another version of artrun[^]*run artrun init/)]);
});

test("coverage is of the task's module, in a folder of its own, and a missed minimum fails the task", async () => {
  const folder = join(project.cwd, 'coverage');
  const words = [':good:artrunTest', `--serial=${device.serial}`, '--args=--coverage ../coverage --coverage-min 2'];
  const { status, text } = await project.gradle(words);
  expect([status, text]).toEqual([1, expect.stringContaining('status 1: 0.0% of lines are covered (0 of 1)')]);
  const files = readFileSync(join(folder, 'good/lcov.info'), 'utf8').match(/^SF:.*/gm);
  expect(files).toEqual([`SF:${join('src/main/java/p/Idle.java')}`]);
});

test("every verdict reaches the IDE and Gradle's report", async () => {
  const tests = ['--tests', 'VerdictsTest', '--tests', '*Flaky*', '--serial', device.serial];
  const run = await project.asIde([':bad:artrunTest', ...tests, "--args=--retries '1' --fail-on-flaky"], {
    env: { GITHUB_ACTIONS: 'true' },
  });
  expect([run.status, run.verdicts], run.text).toEqual([
    1,
    [
      'FlakyTest#once failed',
      'VerdictsTest#crashes failed',
      'VerdictsTest#fails failed',
      'VerdictsTest#passes passed',
      'VerdictsTest#repeats[1] passed',
      'VerdictsTest#repeats[2] passed',
      'VerdictsTest#skips skipped',
    ],
  ]);
  expect(run.classes).toEqual(['FlakyTest# failed', 'VerdictsTest# failed']);
  expect(run.textOf('VerdictsTest#fails', 'failed')).toMatch(
    /but was: <2>[^]*at p.VerdictsTest.fails\(VerdictsTest.java/,
  );
  expect(run.textOf('VerdictsTest#crashes', 'failed')).toMatch(/^crashed: .*SIGSEGV[^]*hint: [^]*full report: /);
  expect(run.textOf('FlakyTest#once', 'failed')).toMatch(/^flaky: /);
  expect(run.textOf('VerdictsTest#passes', 'StdOut')).toBe(`${ODD_TEXT}\n`);
  expect(run.textOf('VerdictsTest#passes', 'StdErr')).toBe('to stderr\n');
  expect(run.textOf('VerdictsTest#skips', 'StdOut')).toBe('skipped: not today\n');
  expect(run.text).toContain('artrun ended with status 1: 1 failed, 1 crashed, 1 flaky');
  expect(run.text).not.toMatch(/^\s*::error::second/m);
  expect(run.text).not.toContain('\x1b[2J');

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(project.cwd, 'bad/build/reports/tests/artrunTest/index.html')).href);
  expect(await page.locator('.counter').allInnerTexts()).toEqual(['7', '3', '1', expect.any(String)]);
  const follow = (name) => page.getByRole('link', { name, exact: true }).first().click();
  for (const link of ['p.VerdictsTest', 'One is two']) await follow(link);
  await page.getByText('at p.VerdictsTest.fails').first().waitFor();
  await page.goBack();
  for (const link of ['All', 'passes', 'standard output']) await follow(link);
  await page.getByText(ODD_TEXT).waitFor();
});

test('a test that times out fails, and those that are left unrun say so', async () => {
  const words = ['--tests', 'SleepTest', '--serial', device.serial, '--args=--timeout 1 --fail-fast'];
  const run = await project.asIde([':bad:artrunTest', ...words]);
  expect([run.status, run.verdicts.length], run.text).toEqual([1, 2]);
  expect(run.verdicts.map((it) => run.textOf(it.split(' ')[0], 'failed')).sort()).toEqual([
    expect.stringMatching(/^not run: /),
    expect.stringMatching(/^timed out after 1 s[^]*"artrun-tests"/),
  ]);
});

test.for([
  ['an artrun that is not there', ['-Partrun.program=gone'], /> the property artrun.program names .*gone, which is no/],
  ['a status of 0 without a run', ['--args=--help'], /> artrun ended without a result/],
])('%s fails the task', async ([, words, message]) => {
  const { status, text } = await project.gradle([':good:artrunTest', '--serial', device.serial, ...words]);
  expect([status, text]).toEqual([1, expect.stringMatching(message)]);
});

test(
  "an Android app's variant runs with its APKs and its runner's arguments",
  () =>
    withAndroidProject(ANDROID_PROJECT, async ({ cwd, env }) => {
      // Other tests share this project and its builds, so the plugin comes from outside.
      const script = "beforeSettings { it.apply from: System.getProperty('plugin') }";
      const plugin = [
        ...['--init-script', join(scratch({ 'init.gradle': script }), 'init.gradle')],
        ...[`-Dplugin=${packageFile('templates', 'gradle', 'plugin.gradle')}`, `-Partrun.program=${CLI}`],
      ];
      const task = [':app:artrunTestFreeDebug', '--serial', device.serial, '--tests=PlainTest', '--tests=Arguments*'];
      const run = await runAsIde(await gradleHome(), [...plugin, '--configuration-cache', ...task], { cwd, env });
      expect([run.status, run.verdicts], run.text).toEqual([
        0,
        ['ArgumentsTest#comeFromTheBuild passed', 'PlainTest#usesTheApp passed', 'PlainTest#usesTheLibrary passed'],
      ]);
    }),
  2 * ANDROID_BUILD_MS,
);
