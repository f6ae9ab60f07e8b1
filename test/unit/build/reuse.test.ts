// When Maven and Gradle run, and when a watch compiles an edit without them.
import { renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { EditCompilers } from '../../../src/features/watch/edit-compiler.js';
import { EditReach } from '../../../src/features/watch/edit-reach.js';
import { buildIfChanged } from '../../../src/build/reuse/build-if-changed.js';
import { gradleFootprint } from '../../../src/build/reuse/gradle-footprint.js';
import { mavenFootprint } from '../../../src/build/reuse/maven-footprint.js';
import { sleep } from '../../../src/core/time.js';
import { build, compiler, entriesOf, failureOf, project, runOnJvm, useGradle } from './support.js';

describe('a build', () => {
  /** One that reads `settings` outside its project, and calls `meanwhile` as it runs. */
  async function builtOnce(footprint = {}) {
    const root = project({ 'pom.xml': '', 'src/A.java': 'a', 'tools/grammar.g': '', '.git/HEAD': 'main' });
    const home = project({ settings: 'one' });
    await sleep(50); // So that they are older than the build.
    const runs = async (fields = {}, meanwhile = () => {}) => {
      let hasRun = false;
      const run = async () => {
        hasRun = true;
        writeFiles(root, { 'target/classes/A.class': 'made' });
        meanwhile();
        const elsewhere = [join(home, 'settings'), join(home, 'absent')];
        return {
          project: { entries: [{ path: join(root, 'target/classes'), holdsTests: true }], watchPaths: [] },
          footprint: { buildFolders: [join(root, 'target')], elsewhere, compilations: [], ...footprint },
        };
      };
      await buildIfChanged({ purpose: 'test', onProgress() {}, ...fields }, { title: '', root, identity: 1, run });
      return hasRun;
    };
    expect(await runs()).toBe(true);
    return { root, home, runs };
  }

  test('is skipped while only reports, backups and the files of other tools change', async () => {
    const { root, runs } = await builtOnce();
    const names = ['.artrun/history.json', 'src/.A.java.swp', '.idea/x', '.git/index', 'target/surefire-reports/x'];
    writeFiles(root, Object.fromEntries([...names, 'out.xml'].map((name) => [name, 'new'])));
    expect(await runs({ outputs: [join(root, 'out.xml')] })).toBe(false);
    expect(await runs({ outputs: [join(root, 'out.xml')], rebuild: true })).toBe(true);
  });

  test.each(
    Object.entries({
      'an edit that keeps the size and the time': ({ root }) => {
        const { atimeMs, mtimeMs } = statSync(join(root, 'src/A.java'));
        writeFiles(root, { 'src/A.java': 'b' });
        utimesSync(join(root, 'src/A.java'), atimeMs / 1000, mtimeMs / 1000);
      },
      'a new hidden file': ({ root }) => writeFiles(root, { '.mvn/maven.config': '' }),
      "a generator's input that is deleted": ({ root }) => rmSync(join(root, 'tools/grammar.g')),
      'a renamed folder': ({ root }) => renameSync(join(root, 'tools'), join(root, 'tool')),
      'another commit': ({ root }) => writeFiles(root, { '.git/HEAD': 'next' }),
      'a clean': ({ root }) => rmSync(join(root, 'target'), { recursive: true }),
      "another tool's class": ({ root }) => writeFiles(root, { 'target/classes/A.class': 'other' }),
      'an edit outside the project': ({ home }) => writeFiles(home, { settings: 'two' }),
      'a new file outside the project': ({ home }) => writeFiles(home, { absent: '' }),
      'a new variable': () => vi.stubEnv('FLAVOUR', 'free'),
    }),
  )('runs once more after %s', async (_, change) => {
    const built = await builtOnce();
    change(built);
    await sleep(50);
    expect([await built.runs(), await built.runs()]).toEqual([true, false]);
  });

  test('runs again after a change while it ran, after a failure, and always in doubt', async () => {
    const { root, home, runs } = await builtOnce();
    for (const change of [
      () => writeFiles(root, { 'src/A.java': 'saved meanwhile' }),
      () => rmSync(join(root, 'tools'), { recursive: true }),
      () => writeFiles(home, { settings: 'saved meanwhile' }),
    ]) {
      await runs({ rebuild: true }, change);
      await sleep(50);
      expect([await runs(), await runs()]).toEqual([true, false]);
    }
    await expect(runs({ rebuild: true }, () => JSON.parse(''))).rejects.toThrow();
    expect(await runs()).toBe(true);
    expect(await (await builtOnce({ doubt: 'it asks a server' })).runs()).toBe(true);
  });
});

describe("Maven's footprint", () => {
  function footprintOf({ plugin = 'maven-compiler-plugin', goal = 'compile', configuration = {}, ...more } = {}) {
    const outer = project({ 'app/pom.xml': `<project>${more.written ?? ''}</project>`, 'app/mvnw': '' });
    const root = join(outer, 'app');
    const execution = [{ id: `default-${goal}`, configuration }];
    const folders = ['directory', 'outputDirectory', 'testOutputDirectory', 'sourceDirectory', 'testSourceDirectory'];
    const plugins = { plugin: [{ artifactId: plugin, version: '1', executions: { execution } }] };
    const build = { ...Object.fromEntries(folders.map((name) => [name, join(root, name)])), plugins };
    const model = { artifactId: 'app', build, properties: { bom: '2-SNAPSHOT' } };
    const modules = [{ model, root, folder: root, libraries: more.libraries ?? [], userProperties: [] }];
    const output = more.output ?? `[INFO] --- ${plugin}:1:${goal} (default-${goal}) @ app ---`;
    return { outer, ...mavenFootprint({ root, program: join(root, 'mvnw'), modules, output }) };
  }
  const artifact = (version) => `<groupId>g</groupId><artifactId>other</artifactId><version>${version}</version>`;

  test.each([
    [{ plugin: 'exec-maven-plugin', goal: 'java' }, 'exec:java may read'],
    [{ plugin: 'maven-antrun-plugin', goal: 'run', configuration: { target: { get: '' } } }, 'antrun:run may read'],
    [{ libraries: ['/repository/g/lib/1-SNAPSHOT/lib-1-SNAPSHOT.jar'] }, 'no fixed version'],
    [{ written: `<parent>${artifact('1-SNAPSHOT')}</parent>` }, 'other has no fixed version'],
    [{ written: `<dependency>${artifact('${bom}')}<scope>import</scope></dependency>` }, 'other has no fixed version'],
    [{ output: '' }, 'does not show its goals'],
  ])('is in doubt with %j', (fields, doubt) => expect(footprintOf(fields).doubt).toContain(doubt));

  test("has a parent and a generator's input outside the project, and no compilation beside a generator", () => {
    const generator = { plugin: 'antlr4-maven-plugin', goal: 'antlr4', configuration: { from: '../grammars' } };
    const { outer, elsewhere, doubt, compilations } = footprintOf({
      ...generator,
      written: `<parent>${artifact('1')}</parent>`,
    });
    expect(elsewhere).toEqual(expect.arrayContaining([join(outer, 'grammars'), join(outer, 'pom.xml')]));
    expect([doubt, compilations]).toEqual([undefined, []]);
  });

  test("has the compiler's options by either name of its plugin, unless it has processors", () => {
    const output = '[INFO] --- compiler:1:compile (default-compile) @ app ---';
    const { compilations } = footprintOf({ output, configuration: { release: '8', parameters: 'true' } });
    expect(compilations.map(({ options }) => options)).toEqual([['--release', '8', '-g', '-parameters']]);
    expect(footprintOf({ configuration: { annotationProcessorPaths: { path: {} } } }).compilations).toEqual([]);
  });
});

test.each([
  ["from '../shared'; exclude '/META-INF/{AL2.0,LGPL2.1}' // a comment", false],
  ["from '../../shared'", true],
  ['apply from: "$rootDir/../common.gradle"', true],
  ["version = 'git describe'.execute().text", true],
  ['repositories { mavenLocal() }', true],
  ["force 'g:a:1-SNAPSHOT'", true],
  ["version = '1-SNAPSHOT'", false],
  ["from System.getenv('DATA')", true],
])("a Gradle module's script with %s is in doubt: %s", (script, isInDoubt) => {
  const root = project({ 'app/build.gradle': script, gradlew: '' });
  const facts = { buildFolders: [], paths: [root], unknownTasks: [], movingDependencies: [], compilations: null };
  const { doubt } = gradleFootprint(root, join(root, 'gradlew'), facts, { entries: [], watchPaths: [] });
  expect(doubt !== undefined).toBe(isInDoubt);
});

const main = (constant, body, more = 'static void spare() {}') => ({
  'src/main/java/Core.java': `public class Core { static final String NAME = "${constant}";
    static String text() { return "${body}"; } ${more} }`,
});
const SOURCES = {
  ...main('name-1', 'body-1'),
  'src/main/java/User.java': 'class User { static final String COPY = Core.NAME + "!"; void use() { Core.spare(); } }',
  'src/test/java/FarTest.java': 'class FarTest { Object near = new NearTest(); }',
  'src/test/java/NearTest.java': `public class NearTest {
    public static void main(String[] words) { System.out.print(User.COPY + Core.text()); } }`,
  'src/test/java/OtherTest.java': 'class OtherTest {}',
};

async function dexOf({ archives }) {
  const files = await Promise.all(archives.map(({ path }) => entriesOf(path)));
  return files.map((entries) => entries.get('classes.dex')?.toString('latin1')).join();
}

async function expectEditLoop(root, inputs, buildFile) {
  const runsTool = ({ messages }) => messages.some((message) => message.startsWith('building'));
  // A first build on a machine may download what it reads.
  if (runsTool(await build(inputs))) await build(inputs);
  const watch = { ...inputs, compiler, editCompilers: new EditCompilers(), editReach: new EditReach() };
  expect((await build(watch)).messages).toEqual([]);

  writeFiles(root, main('name-1', 'body-2'));
  const body = await build(watch);
  expect([runsTool(body), body.jvmClassPath]).toEqual([false, undefined]);
  expect((await dexOf(body)).match(/body-\d/g)).toEqual(['body-2']);
  expect(['NearTest', 'FarTest', 'OtherTest'].map((it) => watch.editReach.distanceOf(it))).toEqual([1, 2, Infinity]);

  writeFiles(root, main('name-2', 'body-2'));
  const constant = await build(watch);
  expect(runsTool(constant)).toBe(false);
  expect(new Set((await dexOf(constant)).match(/name-\d/g))).toEqual(new Set(['name-2']));

  writeFiles(root, main('name-2', 'body-2', ''));
  expect((await failureOf(watch)).message).toMatch(/User\.java:1: error: cannot find symbol/);

  // As a backup is put back, with its old time. Outside the watch, only the build can deal with it.
  writeFiles(root, main('name-3', 'body-3'));
  utimesSync(join(root, 'src/main/java/Core.java'), 1e9, 1e9);
  expect(await runOnJvm(await build(inputs), 'NearTest')).toBe('name-3!body-3');

  writeFiles(root, { ...buildFile, ...main('name-3', 'body-4') });
  return { watch, changed: await build(watch) };
}

test('Maven runs only for a change, and a watch compiles edits itself', async () => {
  vi.stubEnv('MAVEN_OPTS', `${process.env.MAVEN_OPTS ?? ''} -XX:TieredStopAtLevel=1`);
  const pom = (configuration) => ({
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion>
      <groupId>example</groupId><artifactId>loop</artifactId><version>1-SNAPSHOT</version>
      <build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version>
      <configuration><release>8</release>${configuration}</configuration></plugin></plugins></build></project>`,
  });
  const root = project({ ...SOURCES, ...pom('') });
  const unknownFlag = pom('<compilerArgs><arg>-implicit:none</arg></compilerArgs>');
  const { watch, changed } = await expectEditLoop(root, { maven: [root] }, unknownFlag);
  expect(await runOnJvm(changed, 'NearTest')).toBe('name-3!body-4');
  writeFiles(root, main('name-3', 'body-5'));
  expect((await build(watch)).messages[0]).toMatch(/with Maven \(.*Core\.java has changed\)/);
});

test('Gradle runs only for a change, or for a task with code of its own', async ({ skip }) => {
  await useGradle(skip);
  const root = project({
    ...SOURCES,
    'settings.gradle': '',
    'build.gradle': "plugins { id 'java' }",
    'gradle.properties': 'org.gradle.daemon.idletimeout=15000\norg.gradle.jvmargs=-XX:TieredStopAtLevel=1',
  });
  const ownCode = { 'build.gradle': "plugins { id 'java' }\ncompileJava.doLast { println 'woven' }" };
  const { watch } = await expectEditLoop(root, { gradle: [root] }, ownCode);
  expect((await build(watch)).messages[0]).toContain('every time, as :compileJava may read more than files');
});
