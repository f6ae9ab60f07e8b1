// artrun bench where it takes long or depends on speed: real timings, real build tools, and a disturbed device.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../scripts/support/toolchain.js';
import { benchmarkSources, JMH, ONCE, PLAIN, work } from '../fixtures/bench/benchmarks.js';
import { pom } from '../fixtures/build/projects.js';
import { artrun, project, stopAfterTest, transcript } from '../support/cli.js';
import { hasVirtualDevice, startDevice, useDevice } from '../support/device.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';

const device = useDevice();
const ROUNDS = Number(process.env.ARTRUN_BENCH_ROUNDS ?? 1);

const bench = (cwd, words, options = {}) =>
  artrun(['bench', '-s', device.serial, ...words], { cwd, all: true, timeout: 900_000, ...options });

test('a planted doubling is found, and identical code is not blamed', async () => {
  const jmh = ['--', '-f', '5', '-wi', '2', '-w', '200ms', '-i', '3', '-r', '200ms'];
  const statuses = [];
  for (let round = 0; round < ROUNDS; round++) {
    const cwd = project(benchmarkSources('src', { Work: work(1000) }));
    const saved = await bench(cwd, ['--src', 'src', '--result', 'old.json', ...jmh]);
    expect(saved.exitCode, saved.all).toBe(0);
    for (const rounds of [1000, 2000]) {
      writeFiles(cwd, benchmarkSources('src', { Work: work(rounds) }));
      const { exitCode, stdout } = await bench(cwd, [
        '--src',
        'src',
        '--baseline',
        'old.json',
        '--fail-on-regression',
        ...jmh,
      ]);
      const change = /^Work.mix +thrpt +jit .*/m.exec(stdout)?.[0];
      console.log(`${rounds} rounds: ${change}`);
      statuses.push([exitCode, change?.endsWith('slower')]);
    }
  }
  const due = [
    [0, false],
    [1, true],
  ];
  expect(statuses).toEqual(Array(ROUNDS).fill(due).flat());
});

const HEIR = {
  Base: 'public abstract class Base { @Benchmark public void inherited() {} }',
  Heir: 'public class Heir extends Base {}',
};

test.each(['1.21', '1.37'])('Maven with JMH %s: benchmarks in src/main and src/test', async (version) => {
  const libraries = ['core', 'generator-annprocess'].map((part) => `org.openjdk.jmh:jmh-${part}:${version}`);
  const cwd = project({
    ...benchmarkSources('src/main/java', HEIR),
    ...benchmarkSources('src/test/java', { Plain: PLAIN }),
    'pom.xml': pom({ libraries }),
  });
  const { exitCode, all } = await bench(cwd, ['--compare-jvm', '--mode', 'aot', '--', ...ONCE, '-gc', 'true']);
  expect(exitCode, all).toBe(0);
  expect(all).toMatch(/aot +jvm +Units\nHeir.inherited .*\nPlain.one .*\n[^]*4 measured$/m);
});

test("Gradle: the jmh source set of me.champeau.jmh, with the module's own code", async ({ skip }) => {
  const env = (await gradleEnvironment()) ?? skip(NO_GRADLE);
  const cwd = project({
    'settings.gradle': "include 'lib'",
    'gradle.properties': 'org.gradle.daemon=false\norg.gradle.jvmargs=-XX:TieredStopAtLevel=1',
    'lib/build.gradle': "plugins { id 'java'; id 'me.champeau.jmh' version '0.7.3' }\nrepositories { mavenCentral() }",
    'lib/src/main/java/b/Library.java': 'package b; public class Library { public static int one() { return 1; } }',
    ...benchmarkSources('lib/src/jmh/java', { Plain: PLAIN.replace('return 1', 'return Library.one()') }),
  });
  const { exitCode, all } = await bench(cwd, ['--', ...ONCE], { env });
  expect([exitCode, all]).toEqual([0, expect.stringMatching(/\nPlain.one +ss [^]*1 measured$/m)]);
});

test('a benchmark that ignores its time-out is killed, on ART and on the JVM', async () => {
  const code = 'public class Spin { @Benchmark public void forever() { while (System.nanoTime() != 0) {} } }';
  const cwd = project(benchmarkSources('src', { Spin: code }));
  const words = ['--src', 'src', '--dependency', JMH, '--compare-jvm', '--', ...ONCE, '-to', '1s'];
  const { exitCode, all } = await bench(cwd, words);
  expect([exitCode, all.match(/FAIL .*did not stop at JMH's time-out/g)?.length], all).toEqual([1, 2]);
});

test.skipIf(!hasVirtualDevice)('a hot device, and another run on it, are warned of', async () => {
  const dumpsys = '#!/system/bin/sh\n[ $1 = battery ] && echo "  temperature: 431" || echo "Thermal Status: 3"\n';
  const overlay = project({ 'system/bin/dumpsys': dumpsys });
  chmodSync(join(overlay, 'system/bin/dumpsys'), 0o755);
  const hot = await startDevice({ overlay });
  onTestFinished(hot.stop);
  const main =
    'class Other { public static void main(String[] a) throws Exception { System.out.println("up"); System.in.read(); } }';
  const cwd = project({ ...benchmarkSources('src', { Plain: PLAIN }), 'Other.java': main });
  const other = artrun(['run', '-s', hot.serial, 'Other.java'], { cwd });
  stopAfterTest(other);
  await transcript(other.stdout).until(/up/);
  const { exitCode, stderr } = await artrun(['bench', '-s', hot.serial, '--src', 'src', '--', ...ONCE], { cwd });
  expect(exitCode, stderr).toBe(0);
  expect(stderr).toMatch(/thermal status severe.*\n.*the device is hot.*\n.*another artrun is using the device/);
});
