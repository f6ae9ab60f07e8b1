// From sources and projects to verdicts, and the commands `build` and `clean`. The builds themselves have unit tests.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compile, JUNIT_4, JUNIT_5, KOTLIN_STDLIB, mavenJars, writeFiles } from '../../scripts/support/toolchain.js';
import { junit4Class, smallApk } from '../fixtures/workflow/apks.js';
import { withoutTools } from '../fixtures/workflow/bare-machine.js';
import { artrun, parseEvents, project, runTests, stopAfterTest, transcript } from '../support/cli.js';
import { untilCompiled, useDevice } from '../support/device.js';

const device = useDevice();

const PARAMETERISED = `package demo;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
class SumTest {
  @ParameterizedTest @CsvFileSource(resources = "/sums.csv") void doubles(int n, int sum) { assertEquals(sum, n + n); }
}`;
const VERDICTS = ['SumTest#doubles[1] passed', 'SumTest#doubles[2] failed'];

test('--src gets its JUnit and resources, and `build` makes an archive that runs the same', async () => {
  const cwd = project({ 'src/demo/SumTest.java': PARAMETERISED, 'src/sums.csv': '1,2\n2,5\n' });
  expect(await runTests(device.serial, ['--src', 'src'], { cwd })).toMatchObject({ status: 1, verdicts: VERDICTS });
  const built = await artrun(['build', '--src', 'src', '-o', 'out/tests.jar'], { cwd });
  expect([built.exitCode, built.stdout]).toEqual([0, expect.stringMatching(/^wrote out.tests\.jar \(/)]);
  expect((await runTests(device.serial, ['--apk', 'out/tests.jar'], { cwd })).verdicts).toEqual(VERDICTS);
});

test("a false `assert` fails its test, Kotlin's too", async () => {
  const libraries = await mavenJars([JUNIT_4, KOTLIN_STDLIB]);
  const kotlin = await compile({ 'K.kt': 'class KTest { @org.junit.Test fun t() = assert(1 + 1 == 3) }' }, libraries);
  const cwd = project({ 'JTest.java': junit4Class('JTest', { t: 'assert 1 + 1 == 3;', holds: 'assert 1 + 1 == 2;' }) });
  const inputs = ['--src', 'JTest.java', ...[kotlin, ...libraries].flatMap((path) => ['--classpath', path])];
  const { verdicts } = await runTests(device.serial, inputs, { cwd });
  expect(verdicts.sort()).toEqual(['JTest#holds passed', 'JTest#t failed', 'KTest#t failed']);
});

test('a Maven library is tested with one command, and watched even if its first build fails', async () => {
  const library = (body) => ({ 'src/main/java/demo/Vm.java': `package demo; class Vm { String name() { ${body} } }` });
  const cwd = project({
    ...library('return;'),
    'src/test/java/demo/VmTest.java': `package demo; class VmTest { @org.junit.jupiter.api.Test void isArt() {
      org.junit.jupiter.api.Assertions.assertEquals("Dalvik", new Vm().name()); } }`,
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId><version>1</version>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <dependencies><dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter-api</artifactId>
      <version>${JUNIT_5}</version><scope>test</scope></dependency></dependencies></project>`,
  });
  const env = { MAVEN_OPTS: `${process.env.MAVEN_OPTS ?? ''} -XX:TieredStopAtLevel=1` };
  const running = artrun(['test', '--maven', '.', '--watch', '-s', device.serial, '--reporter', 'json'], { cwd, env });
  stopAfterTest(running);
  const [events, text] = [transcript(running.stdout), transcript(running.stderr)];
  expect(await text.until(/watching for changes/)).toMatch(/Vm\.java.*missing return value/);
  writeFiles(cwd, library('return System.getProperty("java.vm.name");'));
  expect(parseEvents(await events.until(/"run-finished".*\n/)).verdicts).toEqual(['VmTest#isArt passed']);
});

test.each(['apk', 'src', 'classpath'])('`build` does not write over its --%s', async (flag) => {
  const { exitCode, stderr } = await artrun(['build', `--${flag}`, 'in', '-o', './in'], { cwd: project({ in: '' }) });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('in is an input')]);
});

test('a failed build has status 2, and a missing tool says how to get it', async () => {
  const cwd = project({ 'ATest.java': junit4Class('ATest', { t: 'int x = "";' }) });
  const broken = await runTests(device.serial, ['--src', 'ATest.java'], { cwd });
  expect([broken.status, broken.text]).toEqual([2, expect.stringContaining('ATest.java:6: error: incompatible types')]);
  const bare = await runTests(device.serial, ['--src', 'ATest.java'], { cwd, ...withoutTools() });
  expect([bare.status, bare.text]).toEqual([2, expect.stringMatching(/no JDK.*\n.*install JDK/)]);
});

test("`clean` empties the host's cache and the device's, and nothing else", async () => {
  const cache = project({ 'mine.txt': '' });
  const options = { env: { ARTRUN_CACHE_DIR: cache } };
  // Without verification ahead of time, which would still be writing to the device's cache.
  const words = ['--apk', await smallApk(), '--class', 'MathTest', '--vm-arg=-Xint'];
  await runTests(device.serial, words, options);
  expect(existsSync(join(cache, 'entries'))).toBe(true);
  await untilCompiled(device.serial);
  const { exitCode, stdout } = await artrun(['clean', '-s', device.serial], options);
  expect([exitCode, stdout]).toEqual([0, expect.stringMatching(/^freed .* on this machine\nfreed [\d.]+ MB on /)]);
  expect(readdirSync(cache)).toEqual(['mine.txt']);
  expect(await device.shell('ls /data/local/tmp')).not.toContain('artrun');
  expect(await runTests(device.serial, words, options)).toMatchObject({
    status: 0,
    text: expect.stringContaining('pushing'),
  });
});
