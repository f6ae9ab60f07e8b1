// Every kind of module that --gradle takes, built by the real plugins.
import { readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { PLUGIN_8_PROJECT, PLUGIN_9_PROJECT } from '../fixtures/build/android-module-kinds.js';
import { ANDROID_PROJECT } from '../fixtures/build/android-project.js';
import { ANDROID_BUILD_MS, withAndroidProject } from '../support/android-build.js';
import { artrun, classes, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';
import { build, failureOf } from '../unit/build/support.js';

const device = useDevice();

beforeEach(async ({ skip }) => {
  if ((await gradleEnvironment()) === undefined) skip(NO_GRADLE);
});

/** Inside `use`, both the CLI and `build` find Gradle and the SDK. */
function inProject(files, use) {
  return withAndroidProject(files, ({ cwd, env }) => {
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const options = { cwd, timeout: ANDROID_BUILD_MS };
    return use({ cwd, options, run: (...words) => runTests(device.serial, words, options) });
  });
}

const apksOf = ({ archives }) => archives.map(({ path, holdsTests }) => [basename(path), holdsTests]);

describe('an app with flavours', () => {
  test("gives the variant's test APK, then its own, and the sources of every module to watch", () =>
    inProject(ANDROID_PROJECT, async ({ cwd }) => {
      const inputs = await build({ gradle: [join(cwd, 'app')], variant: 'paidDebug' });
      expect(apksOf(inputs)).toEqual([
        ['app-paid-debug-androidTest.apk', true],
        ['app-paid-debug.apk', false],
      ]);
      expect(Object.fromEntries(inputs.deviceTests[0].runnerArguments)).toMatchObject({
        edition: 'paid',
        whose: 'build',
      });
      expect(inputs.watchPaths.map((path) => relative(cwd, path)).sort()).toEqual([
        ...['app/build.gradle', 'app/src', 'build.gradle', 'gradle.properties'],
        ...['library/build.gradle', 'library/src', 'settings.gradle'],
      ]);
    }));

  test('names the variants that could serve', () =>
    inProject(ANDROID_PROJECT, async ({ cwd }) => {
      const gradle = [join(cwd, 'app')];
      expect((await failureOf({ gradle, variant: 'freeRelease' })).hint).toMatch(/: freeDebug, paidDebug$/);
      expect((await failureOf({ gradle, purpose: 'main' })).hint).toMatch(
        /: freeDebug, freeRelease, paidDebug, paidRelease$/,
      );
      expect((await failureOf({ gradle: [join(cwd, 'library')], purpose: 'main' })).hint).toContain('makes no APK');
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
      const { status, text } = await run('--gradle', module, '--coverage', 'cov');
      expect(status, text).toBe(0);
      expect(readFileSync(join(cwd, 'cov/lcov.info'), 'utf8').match(/(?<=^SF:|^FNDA:1,).*/gm)).toEqual(expected);
    }),
  );

  test("an app's main method runs, from the universal one of its split APKs", () =>
    inProject(files, async ({ cwd, options }) => {
      const inputs = await build({ gradle: [join(cwd, 'app')], purpose: 'main' });
      expect(apksOf(inputs)).toEqual([['app-universal-debug.apk', true]]);
      const words = ['run', '-s', device.serial, '--gradle', 'app', '--main', 'com.example.app.Hello'];
      expect(await artrun(words, options)).toMatchObject({ exitCode: 0, stdout: 'hello' });
    }));
});

test("a second build comes from Gradle's configuration cache", () =>
  inProject(PLUGIN_9_PROJECT, async ({ cwd }) => {
    const configurations = () => readFileSync(join(cwd, 'configured'), 'utf8').length;
    const first = await build({ gradle: [join(cwd, 'checks')] });
    const before = configurations();
    expect(apksOf(await build({ gradle: [join(cwd, 'checks')], rebuild: true }))).toEqual(apksOf(first));
    expect(configurations()).toBe(before);
  }));
