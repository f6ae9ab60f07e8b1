// The settings that connectedCheck takes from a build, from the real Android Gradle plugin to the device.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { androidBlock, deviceTests, rootFiles, testLibraries } from '../fixtures/build/android-project.js';
import { ANDROID_BUILD_MS, withAndroidProject } from '../support/android-build.js';
import { runTests } from '../support/cli.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';

const device = useDevice();

const feature = (name) => ({
  [`${name}/build.gradle`]: `apply plugin: 'com.android.dynamic-feature'
    ${androidBlock(`com.example.${name}`)}
    dependencies { implementation project(':app'); ${testLibraries()} }`,
  [`${name}/src/main/AndroidManifest.xml`]: `<manifest xmlns:dist="http://schemas.android.com/apk/distribution">
    <dist:module dist:instant="false"><dist:delivery><dist:install-time/></dist:delivery><dist:fusing dist:include="true"/></dist:module>
  </manifest>`,
  [`${name}/src/main/java/com/example/${name}/Part.java`]: `package com.example.${name}; public class Part {}`,
  ...deviceTests(`${name}/src/androidTest`, `com.example.${name}`, {
    [`${name}Test`]: `public class ${name}Test { @Test public void t() { new Part(); } }`,
  }),
});

const PROJECT = {
  ...rootFiles(['app', 'camera', 'maps']),
  'app/build.gradle': `apply plugin: 'com.android.application'
    ${androidBlock(
      'com.example.app',
      `dynamicFeatures = [':camera', ':maps']
      defaultConfig.testInstrumentationRunnerArguments clearPackageData: 'true', useTestStorageService: 'true'
      testOptions { execution = 'ANDROIDX_TEST_ORCHESTRATOR'; animationsDisabled = true }
      installation.installOptions.add('-g')`,
    )}
    dependencies {
      ${testLibraries()}
      androidTestUtil 'androidx.test.services:test-services:1.5.0'
      androidTestUtil 'androidx.test:orchestrator:1.5.1'
    }`,
  'app/src/main/AndroidManifest.xml': `<manifest xmlns:android="http://schemas.android.com/apk/res/android">
    <uses-permission android:name="android.permission.CAMERA"/><application/></manifest>`,
  'app/src/main/java/com/example/app/Till.java':
    'package com.example.app;\npublic class Till {\nstatic int uses;\nstatic int use() { return ++uses; } }',
  ...deviceTests('app/src/androidTest', 'com.example.app', {
    FreshTest: `@org.junit.FixMethodOrder(org.junit.runners.MethodSorters.NAME_ASCENDING) public class FreshTest {
      Context context = InstrumentationRegistry.getInstrumentation().getTargetContext();
      void startsFresh(String name) throws Exception {
        assertEquals(1, Till.use());
        assertTrue(new java.io.File(context.getFilesDir(), "used").createNewFile());
        assertEquals("0.0", new java.util.Scanner(new java.io.File("/data/system/window_animation_scale")).next());
        androidx.test.platform.io.PlatformTestStorageRegistry.getInstance().openOutputFile(name + ".png").close();
      }
      @Test public void a() throws Exception { startsFresh("a"); }
      @Test public void b() throws Exception { startsFresh("b"); }
    }`,
  }),
  ...feature('camera'),
  ...feature('maps'),
};

test.runIf(hasVirtualDevice)(
  "an app's Orchestrator, storage service and animations act, and its features take turns on the device",
  async ({ skip }) => {
    if ((await gradleEnvironment()) === undefined) skip(NO_GRADLE);
    await withAndroidProject(PROJECT, async (project) => {
      const run = (...words) =>
        runTests(device.serial, ['--instrument', ...words], { ...project, timeout: ANDROID_BUILD_MS });
      const app = await run('--gradle', 'app', '--coverage', 'cov');
      expect([app.status, app.verdicts], app.text).toEqual([0, ['FreshTest#a passed', 'FreshTest#b passed']]);
      const outputs = app.events.filter(({ type }) => type === 'test-output');
      expect(outputs.map(({ test, files }) => `${test.name}: ${files}`)).toEqual(['a: a.png', 'b: b.png']);
      expect(readFileSync(join(project.cwd, 'cov/lcov.info'), 'utf8')).toContain('FNDA:1,com/example/app/Till::use()I');

      const features = await run('--gradle', 'camera', '--gradle', 'maps', '--repeat', '2');
      const once = ['cameraTest#t passed', 'mapsTest#t passed'];
      expect(features.verdicts, features.text).toEqual([...once, ...once]);
      expect(await device.shell('pm list packages')).toBe('package:android');
    });
  },
  2 * ANDROID_BUILD_MS,
);
