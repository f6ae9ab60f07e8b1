// Modules that the real Android Gradle plugin builds. The other kinds are in test/long.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ANDROID_PROJECT } from '../fixtures/build/android-project.js';
import { ANDROID_BUILD_MS, withAndroidProject } from '../support/android-build.js';
import { artrun, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';

const device = useDevice();

const IN_BOTH = [
  'ArgumentsTest#comeFromTheBuild passed',
  'BuildVersionTest#readsTheApiLevel passed',
  'SdkSuppressTest#fromNougat passed',
  'SdkSuppressTest#fromTheFuture skipped',
  'SdkSuppressTest#untilMarshmallow skipped',
];

test(
  'an app with flavours and a moved build folder runs, and so does its library',
  async ({ skip }) => {
    if ((await gradleEnvironment()) === undefined) skip(NO_GRADLE);
    await withAndroidProject(ANDROID_PROJECT, async (project) => {
      const options = { ...project, timeout: ANDROID_BUILD_MS };
      const unchosen = await artrun(['list', '--gradle', 'app'], options);
      expect([unchosen.exitCode, unchosen.stderr]).toEqual([2, expect.stringMatching(/: freeDebug, paidDebug$/)]);

      const run = async (...words) => {
        const { status, text, verdicts } = await runTests(device.serial, words, options);
        expect(status, text).toBe(0);
        return verdicts.sort();
      };
      expect(await run('--gradle', 'app', '--variant', 'freeDebug', '--instrument')).toEqual(
        [
          ...IN_BOTH,
          'ExampleInstrumentedTest#useAppContext passed',
          'PlainTest#usesTheApp passed',
          'PlainTest#usesTheLibrary passed',
        ].sort(),
      );
      expect(await run('--gradle', ':library', '--no-instrument')).toEqual(
        [...IN_BOTH, 'ExampleInstrumentedTest#useAppContext skipped', 'PlainTest#adds passed'].sort(),
      );
    });
  },
  2 * ANDROID_BUILD_MS,
);

test(
  'coverage comes from the probes of the Android plugin, for plain tests and under Instrumentation',
  async ({ skip }) => {
    if ((await gradleEnvironment()) === undefined) skip(NO_GRADLE);
    await withAndroidProject(ANDROID_PROJECT, async (project) => {
      const coverageOf = async (...words) => {
        const options = { ...project, timeout: ANDROID_BUILD_MS };
        const { status, text } = await runTests(device.serial, [...words, '--coverage', 'cov'], options);
        expect(status, text).toBe(0);
        return readFileSync(join(project.cwd, 'cov/lcov.info'), 'utf8').match(/^(SF|FNDA).*/gm);
      };
      const edition = (hits) => [
        `SF:${join('app/src/free/java/com/example/app/Edition.java')}`,
        'FNDA:0,com/example/app/Edition::<init>()V',
        `FNDA:${hits},com/example/app/Edition::name()Ljava/lang/String;`,
      ];
      const app = ['--gradle', 'app', '--variant', 'freeDebug'];
      expect(await coverageOf(...app, '--class', 'PlainTest')).toEqual(edition(1));
      expect(await coverageOf(...app, '--class', 'BuildVersionTest')).toEqual(edition(0));
      expect(await coverageOf(...app, '--class', 'ExampleInstrumentedTest', '--instrument')).toEqual(edition(1));

      const apks = ['androidTest/free/debug/app-free-debug-androidTest.apk', 'free/debug/app-free-debug.apk'];
      const given = apks.flatMap((apk) => ['--apk', `out/app/outputs/apk/${apk}`]);
      expect(await coverageOf(...given, '--class', 'PlainTest')).toEqual(edition(1));
      rmSync(join(project.cwd, 'cov'), { recursive: true });
    });
  },
  2 * ANDROID_BUILD_MS,
);
