// --gradle finds the mapping that the real plugin wrote.
import { expect, test } from 'vitest';
import { MINIFIED_APP } from '../fixtures/crash/projects.js';
import { ANDROID_BUILD_MS, withAndroidProject } from '../support/android-build.js';
import { artrun, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';

const device = useDevice();

test("a minified variant's failure has its original names, and so has its crash", async ({ skip }) => {
  if ((await gradleEnvironment()) === undefined) skip(NO_GRADLE);
  await withAndroidProject(MINIFIED_APP, async (project) => {
    const options = { ...project, timeout: ANDROID_BUILD_MS };
    const variant = ['--gradle', 'app', '--variant', 'release'];
    const { results, text } = await runTests(device.serial, variant, options);
    expect(results[0]?.failures?.[0].trace, text).toMatch(
      /^shop.SoldOut: 3\n(.*<init>.*\n)?\tat shop.Stock.take\(Stock.java:3\)\n\tat shop.Shop.buy\(Shop.java:2\)\n\tat ShopTest.buys\(ShopTest.java:1\)/,
    );

    const apks = ['androidTest/release/app-release-androidTest.apk', 'release/app-release.apk'];
    const given = apks.flatMap((apk) => ['--apk', `out/app/outputs/apk/${apk}`]);
    const input = (await runTests(device.serial, given, options)).results[0].failures[0].trace;
    expect(input).not.toContain('Stock');
    const { stdout, stderr } = await artrun(['crash', '-', ...variant], { ...options, input });
    expect(stdout, stderr).toMatch(/shop.SoldOut: 3\n(.*<init>.*\n)? {2}Stock.take {2}Stock.java:3/);
  });
});
