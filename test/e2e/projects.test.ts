// Maven and Gradle projects on a device, with their builds' settings and their files.
import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../scripts/support/toolchain.js';
import { gradleBuild, pom, testSources } from '../fixtures/build/projects.js';
import { project, runTests } from '../support/cli.js';
import { condaPackage } from '../support/conda.js';
import { leftovers, useDevice } from '../support/device.js';

const device = useDevice();

const LONG_NAME = `data/${'deep é/'.repeat(20)}it's $here.txt`;
const TEXT = 'static String text(Path path) throws Exception { return new String(Files.readAllBytes(path)); }';
const FILES = {
  ...testSources({
    'p/FilesTest': `${TEXT}
      Path resource(String name) throws Exception { return Paths.get(getClass().getResource(name).toURI()); }
      @Test void byRelativePath() throws Exception { assertEquals("test", text(Paths.get("src/test/resources/x.txt"))); }
      @Test void asFile() throws Exception { assertEquals("test", text(resource("/x.txt"))); }
      @Test void ofMain() throws Exception { assertEquals("main", text(resource("/folder").resolve("y.txt"))); }
      @Test void onceEach() throws Exception { assertEquals(2, Collections.list(getClass().getClassLoader().getResources("x.txt")).size()); }
      @Test void byProperty() throws Exception { assertEquals(1, Paths.get(System.getProperty("data")).toFile().list().length); }
      @Test void longName() throws Exception { assertEquals(3, Files.walk(Paths.get("data")).filter(Files::isRegularFile).mapToLong(it -> it.toFile().length()).sum()); }
      @Test void spoils() throws Exception {
        for (Path path : Arrays.asList(Paths.get("victim.txt"), resource("/victim.txt"))) assertEquals("whole", text(path));
        Files.write(resource("/victim.txt"), new byte[1]);
        Files.delete(Paths.get("victim.txt"));
      }`,
    'p/SettingsTest': `
      @Test void property() { assertEquals("hush-1 mine", System.getProperty("token") + " " + System.getProperty("whose")); }
      @Test void assertions() { boolean isOn = false; assert isOn = true; assertEquals(System.getProperty("off") == null, isOn); }
      @Test void variable() { assertEquals("hush-2", System.getenv("TOKEN")); }
      @Test @Tag("slow") void slow() { fail(); }`,
    'p/ServerIT': '@Test void t() { fail(); }',
  }),
  ...{
    'src/test/resources/x.txt': 'test',
    'src/main/resources/x.txt': 'main',
    'src/main/resources/folder/y.txt': 'main',
  },
  ...{
    'victim.txt': 'whole',
    'src/test/resources/victim.txt': 'whole',
    [LONG_NAME]: 'abc',
    'large.bin': Buffer.alloc(5 << 20),
  },
};
const PASSED = [
  ...['asFile', 'byProperty', 'byRelativePath', 'longName', 'ofMain', 'onceEach', 'spoils'].map(
    (name) => `FilesTest#${name}`,
  ),
  ...['SettingsTest#assertions', 'SettingsTest#property', 'SettingsTest#variable'],
].map((name) => `${name} passed`);

async function expectAllPassed(cwd, words, env = {}) {
  const run = await runTests(device.serial, ['-Dwhose=mine', ...words], { cwd, env, timeout: 500_000 });
  expect([run.status, run.verdicts.sort()], run.text).toEqual([0, PASSED]);
  return run;
}

test('a Maven project runs as it is, twice over, and the same on the JVM', async () => {
  const surefire = `<configuration><excludedGroups>slow</excludedGroups><argLine>-Dtoken=hush-1 -Xmx99m</argLine>
    <systemPropertyVariables><whose>build</whose><data>\${project.basedir}/data</data></systemPropertyVariables>
    <environmentVariables><TOKEN>hush-2</TOKEN></environmentVariables></configuration>`;
  const cwd = project({ ...FILES, 'pom.xml': pom({ surefire }) });
  const first = await expectAllPassed(cwd, ['--junit', 'out/junit.xml', '--html', 'out/index.html']);
  expect(first.text).toContain('the build leaves out 1 class: ServerIT');
  expect(first.text).toContain("pushing the project's files (5.0 MB)");
  const written = ['out/junit.xml', 'out/index.html', '.artrun/history.json'].map((name) =>
    readFileSync(join(cwd, name)),
  );
  expect([JSON.stringify(first.events), first.text, ...written].join()).not.toContain('hush-');
  expect(existsSync(join(cwd, 'victim.txt'))).toBe(true);

  writeFiles(cwd, { 'notes.txt': 'new' });
  const second = await expectAllPassed(cwd, ['--compare-jvm']);
  expect(second.text).toContain("pushing the project's files (0.0 MB)");
  expect(second.events.find(({ type }) => type === 'jvm-compared')).toMatchObject({ compared: 10, differences: [] });
  expect(await leftovers(device.serial)).toEqual([]);
}, 600_000);

test('so does a Gradle project', async ({ skip }) => {
  const gradle = (await condaPackage('gradle', '9.3.1')) ?? skip('needs micromamba, to install Gradle');
  const task = `useJUnitPlatform { excludeTags 'slow' }; exclude '**/*IT*'; enableAssertions = false
    systemProperties off: 1, token: 'hush-1', whose: 'build', data: file('data'); environment 'TOKEN', 'hush-2'`;
  const env = { PATH: join(gradle, 'bin') + delimiter + process.env.PATH };
  await expectAllPassed(project({ ...FILES, ...gradleBuild(task) }), [], env);
}, 600_000);
