// Modules that the real Android Gradle plugin builds. The other kinds are in test/long.
import { expect, test } from 'vitest';
import { ANDROID_PROJECT } from '../fixtures/build/android-project.js';
import { ANDROID_BUILD_MS, withAndroidProject } from '../support/android-build.js';
import { artrun, classes, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';

const device = useDevice();

test(
  'an app with flavours and a moved build folder runs, and so does its library',
  async ({ skip }) => {
    if ((await gradleEnvironment()) === undefined) skip(NO_GRADLE);
    await withAndroidProject(ANDROID_PROJECT, async (project) => {
      const options = { ...project, timeout: ANDROID_BUILD_MS };
      const unchosen = await artrun(['list', '--gradle', 'app'], options);
      expect([unchosen.exitCode, unchosen.stderr]).toEqual([2, expect.stringMatching(/: freeDebug, paidDebug$/)]);

      const run = async (...words) => {
        const { status, text, verdicts } = await runTests(device.serial, [...words, ...classes('PlainTest')], options);
        expect(status, text).toBe(0);
        return verdicts.sort();
      };
      expect(await run('--gradle', 'app', '--variant', 'freeDebug')).toEqual([
        'PlainTest#usesTheApp passed',
        'PlainTest#usesTheLibrary passed',
      ]);
      expect(await run('--gradle', ':library')).toEqual(['PlainTest#adds passed']);
    });
  },
  2 * ANDROID_BUILD_MS,
);
