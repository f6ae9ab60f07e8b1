// Every kind of module that --gradle takes, built by the real plugins.
import { readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import {
  FEATURE_PROJECT,
  HOST_TESTS_PROJECT,
  PLUGIN_8_PROJECT,
  PLUGIN_9_PROJECT,
} from '../fixtures/build/android-module-kinds.js';
import { ANDROID_PROJECT } from '../fixtures/build/android-project.js';
import { ANDROID_BUILD_MS, withAndroidProject } from '../support/android-build.js';
import { artrun, classes, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';
import { askGradle } from '../support/gradle-reader.js';

const device = useDevice();

beforeEach(async ({ skip }) => {
  if ((await gradleEnvironment()) === undefined) skip(NO_GRADLE);
});

/** Inside `use`, both the CLI and `ask` find Gradle and the SDK. */
function inProject(files, use) {
  return withAndroidProject(files, ({ cwd, env }) => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const options = { cwd, timeout: ANDROID_BUILD_MS };
    return use({ cwd, options, run: (...words) => runTests(device.serial, words, options) });
  });
}

const ask = (folder, fields = {}) => askGradle(folder, {}, fields);
const hintOf = (folder, fields) => ask(folder, fields).catch(({ hint }) => hint);
const apksOf = ({ modules }) => modules[0].entries.map(({ path, holdsTests }) => [basename(path), holdsTests]);

describe('an app with flavours', () => {
  test("gives the variant's test APK, then its own, and the sources of every module to watch", () =>
    inProject(ANDROID_PROJECT, async ({ cwd }) => {
      const inputs = await ask(join(cwd, 'app'), { variant: 'paidDebug' });
      expect(apksOf(inputs)).toEqual([
        ['app-paid-debug-androidTest.apk', true],
        ['app-paid-debug.apk', false],
      ]);
      expect(Object.fromEntries(inputs.modules[0].deviceTests.runnerArguments)).toMatchObject({
        edition: 'paid',
        whose: 'build',
      });
      expect(inputs.sources.map((path) => relative(cwd, path)).sort()).toEqual([
        ...['app/build.gradle', 'app/src', 'build.gradle', 'gradle.properties'],
        ...['library/build.gradle', 'library/src', 'settings.gradle'],
      ]);
    }));

  test('is left out of a run that lacks its variant, while its library serves every flavour', () =>
    inProject(ANDROID_PROJECT, async ({ cwd }) => {
      const idsOf = ({ modules, leftOut }) => [modules, leftOut].map((list) => list.map(({ id }) => id));
      expect(idsOf(await ask(cwd))).toEqual([[':library'], [':app']]);
      expect(idsOf(await ask(cwd, { variant: 'freeDebug' }))).toEqual([[':app', ':library'], []]);
    }));

  test('names the variants that could serve', () =>
    inProject(ANDROID_PROJECT, async ({ cwd }) => {
      const app = join(cwd, 'app');
      expect(await hintOf(app, { variant: 'freeRelease' })).toMatch(/: freeDebug, paidDebug$/);
      expect(await hintOf(app, { purpose: 'main' })).toMatch(/: freeDebug, freeRelease, paidDebug, paidRelease$/);
      expect(await hintOf(join(cwd, 'library'), { purpose: 'main' })).toContain('makes no APK');
    }));

  test("has the build's runner arguments under the user's", () =>
    inProject(ANDROID_PROJECT, async ({ run }) => {
      const words = ['--gradle', 'app', '--variant', 'freeDebug', ...classes('ArgumentsTest')];
      expect((await run(...words)).verdicts).toEqual(['ArgumentsTest#comeFromTheBuild passed']);
      expect((await run(...words, '-e', 'server=mine')).text).toContain('but was:<[mine]>');
      expect((await run(...words, '--no-build-settings')).text).toContain('but was:<null>');
    }));
});

describe.each([
  [8, PLUGIN_8_PROJECT],
  [9, PLUGIN_9_PROJECT],
])('with version %i of the plugin', (_, files) => {
  const expectToRun = (module, plainTest) =>
    inProject(files, async ({ run }) => {
      const { status, text, verdicts, result } = await run('--gradle', module, '--instrument');
      expect([status, verdicts.sort()], text).toEqual([
        0,
        ['ArgumentsTest#prints passed', 'ContextTest#isThere passed', `${plainTest} passed`].sort(),
      ]);
      expect(result('ArgumentsTest#prints').stdout).toBe('build\nproperties\n');
    });

  test('a com.android.test module runs with the app that it tests', () => expectToRun('checks', 'AppTest#usesTheApp'));

  test("a multiplatform library's device tests run", () => expectToRun('shared', 'SharedTest#runsOnArt'));

  test.each([
    ['checks', ['app/src/main/java/com/example/app/Hello.java', 'com/example/app/Hello::word()Ljava/lang/String;']],
    ['shared', ['shared/src/androidMain/kotlin/Android.kt', 'shared/AndroidKt::platform()Ljava/lang/String;']],
  ])('the coverage of %s is of the code that it tests', (module, expected) =>
    inProject(files, async ({ cwd, run }) => {
      const { status, text } = await run('--gradle', module, '--coverage', 'cov', '--no-instrument');
      expect(status, text).toBe(0);
      expect(readFileSync(join(cwd, 'cov/lcov.info'), 'utf8').match(/(?<=^SF:|^FNDA:1,).*/gm)).toEqual(expected);
    }),
  );

  test("an app's main method runs, from the universal one of its split APKs", () =>
    inProject(files, async ({ cwd, options }) => {
      const inputs = await ask(join(cwd, 'app'), { purpose: 'main' });
      expect(apksOf(inputs)).toEqual([['app-universal-debug.apk', true]]);
      const words = ['run', '-s', device.serial, '--gradle', 'app', '--main', 'com.example.app.Hello'];
      expect(await artrun(words, options)).toMatchObject({ exitCode: 0, stdout: 'hello' });
    }));
});

test("a second build comes from Gradle's configuration cache", () =>
  inProject(PLUGIN_9_PROJECT, async ({ cwd }) => {
    const configurations = () => readFileSync(join(cwd, 'configured'), 'utf8').length;
    const first = await ask(join(cwd, 'checks'));
    const before = configurations();
    expect(apksOf(await ask(join(cwd, 'checks')))).toEqual(apksOf(first));
    expect(configurations()).toBe(before);
  }));

test('a dynamic feature comes with its base, and with what connectedCheck takes from the build', () =>
  inProject(FEATURE_PROJECT, async ({ cwd }) => {
    const answer = await ask(join(cwd, 'feature'));
    expect(apksOf(answer)).toEqual([
      ['feature-debug-androidTest.apk', true],
      ['feature-debug.apk', false],
      ['app-debug.apk', false],
    ]);
    expect(answer.modules[0].deviceTests).toEqual({
      runnerArguments: [],
      usesOrchestrator: true,
      animationsDisabled: true,
      installOptions: ['-g'],
      utilityApks: [expect.stringMatching(/test-services-1.5.0.apk$/)],
      additionalOutput: true,
    });
    expect(answer.leftOut).toEqual([
      { id: ':app:testDebugUnitTest', reason: expect.stringContaining('local unit tests') },
    ]);
  }));

describe('tests that were written for the host', () => {
  test("a multiplatform module's JVM target runs unasked, and local unit tests are only named", () =>
    inProject(HOST_TESTS_PROJECT, async ({ run }) => {
      const { status, text, verdicts } = await run('--gradle', '.');
      expect([status, verdicts.sort()], text).toEqual([1, ['JvmTest#reads passed', 'SharedTest#fails failed']]);
      expect(text).toContain('leaving out the tests of :library:testDebugUnitTest');
    }));

  test('local unit tests run when they are named, but for those that need Robolectric', () =>
    inProject(HOST_TESTS_PROJECT, async ({ run }) => {
      const { status, text, verdicts, result, events } = await run(
        '--gradle',
        '.',
        '--module',
        ':library:test',
        '--compare-jvm',
      );
      expect([status, verdicts.sort()], text).toEqual([
        1,
        ['ContextTest#t not-run', 'LocalTest#hasTheFramework passed', 'ShadowTest#t not-run'],
      ]);
      expect(result('ShadowTest#t').reason).toContain('needs Robolectric');
      expect(JSON.stringify(events.find(({ compared }) => compared).differences)).toContain('not mocked');
    }));
});
