// The task artrunTest with other versions of Gradle, both DSLs, and every kind of Android module.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import which from 'which';
import { readFiles } from '../../scripts/support/toolchain.js';
import { findJdk } from '../../src/build/tools/jdk.js';
import { PLUGIN_8_PROJECT, PLUGIN_9_PROJECT } from '../fixtures/build/android-module-kinds.js';
import { ANDROID_PROJECT, androidBlock, testLibraries } from '../fixtures/build/android-project.js';
import { EMPTY_REPOSITORY, JVM_PROJECT, KOTLIN_PROJECT } from '../fixtures/gradle-plugin/project.js';
import { withAndroidProject } from '../support/android-build.js';
import { artrun, CLI, project as scratch, runTests } from '../support/cli.js';
import { leftovers, useDevice } from '../support/device.js';
import { gradleHome, runAsIde, usePluginProject } from '../support/gradle-plugin.js';
import { NO_GRADLE } from '../support/gradle.js';

const device = useDevice();

describe.each(['9.0.0', '9.3.1'])('with Gradle %s', (version) => {
  const project = usePluginProject(JVM_PROJECT, version);
  const onDevice = (task, ...words) => [task, '--serial', device.serial, ...words];

  test.for(['--no-configuration-cache', '-Dorg.gradle.unsafe.isolated-projects=true'])(
    'under %s it has the verdicts of the test task and of --gradle',
    async (flag) => {
      const own = await project.asIde([':good:cleanTest', ':good:test']);
      const run = await project.asIde([flag, ...onDevice(':good:artrunTest', `--args=-D "given=it's a"' b'`)]);
      const direct = await runTests(device.serial, ['--gradle', 'good', '-Dlisted=yes'], project);
      expect([run.status, run.verdicts.length], run.text).toEqual([0, 5]);
      expect(run.verdicts).toEqual(own.verdicts.map((verdict) => verdict.replace('()', '')));
      expect(run.verdicts, direct.text).toEqual(direct.verdicts.sort());
      expect(run.textOf('SettingsTest#arguments', 'StdOut')).toBe("it's a b\n");
    },
  );

  test('repetitions have names of their own, and a failure has a report', async () => {
    const run = await project.asIde(onDevice(':bad:artrunTest', '--tests=*.fails', '--args=--repeat 2'));
    expect(run.verdicts, run.text).toEqual([1, 2].map((round) => `VerdictsTest#fails (repetition ${round}) failed`));
    expect(Object.values(readFiles(join(project.cwd, 'bad/build/reports/tests/artrunTest'))).join()).toContain(
      'One is two',
    );
  });

  test('a cancelled build stops artrun', async () => {
    const words = onDevice(':bad:artrunTest', '--tests=SleepTest', '--args=--timeout 0');
    const run = await project.asIde(words, { cancelAt: 'p.SleepTest#' });
    expect([run.status, run.text]).toEqual([1, expect.stringMatching(/cancelled/i)]);
    await vi.waitFor(async () => expect(await leftovers(device.serial)).toEqual([]), {
      timeout: 60_000,
      interval: 500,
    });
  });

  test('a missing artrun or Node is a clear error, and no other task needs them', async () => {
    const bare = scratch();
    for (const name of ['bash', 'sh', 'uname', 'xargs', 'sed', 'tr', 'ls', 'printf', 'echo', 'dirname'])
      symlinkSync(which.sync(name), join(bare, name));
    const env = { PATH: bare, JAVA_HOME: (await findJdk()).home };
    const textOf = async (...words) => (await project.gradle(words, env)).text;
    expect(await textOf('assemble')).toContain('BUILD SUCCESSFUL');
    expect(await textOf(':good:artrunTest')).toContain('artrun is neither in node_modules nor on the PATH');
    expect(await textOf(':good:artrunTest', `-Partrun.program=${CLI}`)).toContain('artrun needs Node');
    const named = [`-Partrun.program=${CLI}`, `-Partrun.node=${process.execPath}`, '--args=--no-such-flag'];
    expect(await textOf(':good:artrunTest', ...named)).toContain('> unknown flag: --no-such-flag');
  });

  test.for([
    ['--filter Absent', 'matches --filter Absent'],
    ['--watch', 'cannot pass --watch'],
    ["--class 'A", 'a quote that is not closed'],
  ])('--args=%s is refused', async ([line, message]) => {
    expect(await project.gradle([':good:artrunTest', `--args=${line}`])).toEqual({
      status: 1,
      text: expect.stringContaining(message),
    });
  });
});

describe('with a Gradle that is too old', () => {
  const project = usePluginProject(JVM_PROJECT, '8.11.1');

  test('the build still works, and the task says what it needs', async () => {
    const { status, text } = await project.gradle([
      'assemble',
      ':good:artrunTest',
      '--tests',
      'A',
      '--serial',
      'b',
      '--continue',
    ]);
    expect([status, text]).toEqual([1, expect.stringContaining('needs Gradle 8.13 or later, and this is 8.11.1')]);
    expect(text.match(/Task \S+ FAILED/g)).toEqual(['Task :good:artrunTest FAILED']);
  });
});

describe('in the Kotlin DSL', () => {
  const project = usePluginProject(KOTLIN_PROJECT);

  test('artrunArguments has its type', async () => {
    const run = await project.asIde(['artrunTest', '--serial', device.serial, '--warning-mode=fail']);
    expect([run.status, run.verdicts], run.text).toEqual([0, ['KotlinDslTest#t passed']]);
  });
});

describe('Android', () => {
  /** The project is set up by `artrun init`, whose config names one module and must not get in the way. */
  async function verdictsIn(files, skip, ...builds) {
    const home = await gradleHome();
    skip(home === undefined, NO_GRADLE);
    return withAndroidProject({ ...files, ...EMPTY_REPOSITORY }, async ({ cwd, env }) => {
      expect((await artrun(['init'], { cwd })).exitCode).toBe(0);
      const runs = [];
      for (const words of builds) {
        const all = ['--configuration-cache', `-Partrun.program=${CLI}`, ...words];
        const run = await runAsIde(home, all, { cwd, env: { ...env, ANDROID_SERIAL: device.serial } });
        expect(run.status, run.text).toBe(0);
        runs.push(run);
      }
      return runs;
    });
  }

  test("artrunTest passes its options to each flavour's task, and skips a module without tests", async ({ skip }) => {
    const files = {
      ...ANDROID_PROJECT,
      'settings.gradle': `${ANDROID_PROJECT['settings.gradle']}, ':untested'`,
      'untested/build.gradle': `apply plugin: 'com.android.library'
        ${androidBlock('com.example.untested', 'buildFeatures.buildConfig = true')}
        dependencies { ${testLibraries()} }`,
    };
    const context = ['artrunTest', '--tests', 'ExampleInstrumentedTest', '--args=--instrument'];
    const [first, other, again] = await verdictsIn(files, skip, context, ['artrunTest', '--tests=PlainTest'], context);
    expect(first.verdicts).toEqual(Array(3).fill('ExampleInstrumentedTest#useAppContext passed'));
    expect(first.text).toContain(':untested:artrunTestDebug NO-SOURCE');
    expect(other.verdicts.map((it) => it.replace(/PlainTest#| passed/g, ''))).toEqual([
      ...['adds', 'usesTheApp', 'usesTheApp', 'usesTheLibrary', 'usesTheLibrary'],
    ]);
    expect([again.verdicts, again.text]).toEqual([first.verdicts, expect.stringContaining('Reusing configuration')]);
  });

  test.for([
    [8, PLUGIN_8_PROJECT],
    [9, PLUGIN_9_PROJECT],
  ])('com.android.test and multiplatform modules run, with version %i of the plugin', async ([, files], { skip }) => {
    const [run] = await verdictsIn(files, skip, ['artrunTest', '--args=--instrument']);
    const inBoth = ['ArgumentsTest#prints passed', 'ContextTest#isThere passed'];
    expect(run.verdicts).toEqual(
      [...inBoth, ...inBoth, 'AppTest#usesTheApp passed', 'SharedTest#runsOnArt passed'].sort(),
    );
    expect(run.textOf('ArgumentsTest#prints', 'StdOut')).toBe('build\nproperties\n'.repeat(2));
  });
});
