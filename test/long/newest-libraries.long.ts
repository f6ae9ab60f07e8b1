// The newest versions of the test libraries. test/e2e/libraries.test.ts has older ones.
import { expect, test, vi } from 'vitest';
import { readFiles } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { rootFiles } from '../fixtures/build/android-project.js';
import { ANDROID_BUILD_MS, withAndroidProject } from '../support/android-build.js';
import { runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';
import { NO_GRADLE } from '../support/gradle.js';

const device = useDevice();

function fixture(name, module, language) {
  const files = readFiles(packageFile('test', 'fixtures', 'libraries', name));
  return Object.fromEntries(
    Object.entries(files).map(([path, text]) => [`${module}/src/test/${language}/${path}`, text]),
  );
}

const build = (...libraries) => `apply plugin: 'org.jetbrains.kotlin.jvm'
  dependencies {
    testImplementation '${libraries.join("', '")}', 'org.junit.jupiter:junit-jupiter:5.14.1'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
  }
  test { useJUnitPlatform() }`;

const ROOT = rootFiles(['mockito', 'mockk', 'kotest'], ['org.jetbrains.kotlin:kotlin-gradle-plugin:2.5.0']);
const PROJECT = {
  ...ROOT,
  'gradle.properties': `${ROOT['gradle.properties']}\nkotlin.compiler.execution.strategy=in-process`,
  'mockito/build.gradle': build('org.mockito:mockito-junit-jupiter:5.25.0', 'org.assertj:assertj-core:3.27.3'),
  ...fixture('mockito', 'mockito', 'java'),
  'mockk/build.gradle': build('io.mockk:mockk:1.14.13', 'org.jetbrains.kotlinx:kotlinx-coroutines-core:1.10.2'),
  ...fixture('mockk', 'mockk', 'kotlin'),
  'kotest/build.gradle': build('io.kotest:kotest-runner-junit5:6.2.7'),
  'kotest/src/test/kotlin/WordsTest.kt': readFiles(packageFile('test', 'fixtures', 'libraries', 'kotest'))[
    'WordsTest.kt'
  ],
  'kotest/src/test/kotlin/Config.kt': `package io.kotest.provided
    var hooks = 0
    object ProjectConfig : io.kotest.core.config.AbstractProjectConfig() { override suspend fun beforeProject() { hooks++ } }
    class HooksTest : io.kotest.core.spec.style.FunSpec({ context("the hook") { test("ran once") { check(hooks == 1) } } })`,
};

test.for([
  // It no longer mocks private static methods, so one more test fails on both.
  ['mockito', 11, ['generatesAClass']],
  ['mockk', 11, []],
  ['kotest', 2, []],
])(
  '%s passes %i tests, and differs from the JVM in %j',
  { timeout: ANDROID_BUILD_MS },
  async ([module, passes, unlikeJvm], { skip }) => {
    const outcome = await withAndroidProject(PROJECT, ({ cwd, env }) => {
      for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
      return runTests(device.serial, ['--gradle', module, '--compare-jvm'], { cwd, timeout: ANDROID_BUILD_MS });
    });
    if (outcome === undefined) skip(NO_GRADLE);
    const { results, events, text } = outcome;
    expect(
      results.filter(({ verdict }) => verdict === 'passed'),
      text,
    ).toHaveLength(passes);
    expect(
      events.find(({ compared }) => compared).differences.map(({ test }) => test.name),
      text,
    ).toEqual(unlikeJvm);
  },
);
