import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { readFiles, writeFiles } from '../../../scripts/support/toolchain.js';
import { initProject } from '../../../src/cli/init/init.js';
import { UserError } from '../../../src/core/errors.js';
import { scratch } from '../report/sample-run.js';

const FROM = 'git+https://example.com/artrun.git';
const WORKFLOW = join('.github', 'workflows', 'artrun.yml');

async function init(files, options = {}, subfolder = '') {
  const root = scratch();
  writeFiles(root, { '.git/HEAD': '', ...files });
  const result = await initProject({ folder: join(root, subfolder), force: false, ide: [], ...options });
  const read = (path) => readFileSync(join(root, path), 'utf8');
  return { ...result, root, read };
}

test.each([
  ['an Android app', { 'settings.gradle': '', 'app/src/androidTest/A.kt': '' }, {}, [/--instrument/]],
  [
    'tests that need a Context',
    { 'settings.gradle': '', 'app/src/androidTest/A.kt': 'InstrumentationRegistry.getInstrumentation().targetContext' },
    { instrument: true },
    [/^app.src.androidTest.A.kt needs Instrumentation, so the config turns "instrument" on/],
  ],
  [
    'a module of UI tests',
    {
      'settings.gradle': '',
      'ui/build.gradle': "id 'com.android.test'",
      'ui/src/main/A.kt': 'import androidx.test.espresso.*',
    },
    { instrument: true },
    [/"instrument" on/],
  ],
  [
    'a Context only under Robolectric',
    {
      'settings.gradle': '',
      'app/src/androidTest/A.kt': 'InstrumentationRegistry.getArguments()',
      'app/src/test/B.kt': 'ApplicationProvider',
    },
    {},
    [/all run directly/],
  ],
  ['JVM modules', { 'settings.gradle': '', 'core/build.gradle': '', 'core/src/test/A.java': '' }, {}, []],
  ['flavours', { 'settings.gradle': '', 'app/build.gradle': 'android {\n productFlavors {} }' }, {}, [/"variant"/]],
  ['Maven', { 'pom.xml': '<project/>' }, {}, []],
  [
    'sources in the standard layout',
    { 'src/main/java/A.java': '', 'src/test/java/B.java': '', 'src/test/resources/c.txt': '', 'libs/d.jar': '' },
    { src: ['src/main/java', 'src/test/java', 'src/test/resources'], classpath: ['libs/d.jar'] },
    [],
  ],
  ['src and test folders', { 'src/A.java': '', 'test/B.kt': '' }, { src: ['src', 'test'] }, [/kotlinc/]],
  ['a loose source', { 'ATest.java': '' }, { src: ['.'] }, []],
  ['an empty folder', {}, {}, [/found no Gradle build/]],
])('the config for %s', async (_, files, inputs, notes) => {
  const result = await init(files, { from: FROM });
  expect(JSON.parse(result.read('artrun.config.json'))).toEqual(inputs);
  expect(result.notes).toEqual(notes.map((note) => expect.stringMatching(note)));
});

test('without --from or a known origin there is no job, and a note says why', async () => {
  expect(await init({ 'pom.xml': '' }, { packageFolder: scratch() })).toMatchObject({
    written: ['artrun.config.json'],
    notes: [expect.stringMatching(/no GitHub Actions job.*--from/)],
  });
});

describe('--from', () => {
  test.each([
    ['https://example.com/artrun.git#v1', 'git+https://example.com/artrun.git#v1'],
    [' github:team/artrun\n', 'github:team/artrun'],
    ['git@example.com:team/artrun.git', 'git+ssh://git@example.com:team/artrun.git'],
    ['https://example.com/artrun.tgz?a=1&b=$&', 'https://example.com/artrun.tgz?a=1&b=$&'],
    ['tools/it\'s "é" $HOME __FOLDER__.tgz', './tools/it\'s "é" $HOME __FOLDER__.tgz'],
  ])('%j is installed as %s', async (from, spec) => {
    expect(parse((await init({}, { from })).read(WORKFLOW)).env.ARTRUN_SOURCE).toBe(spec);
  });

  test.each([
    'artrun',
    'artrun@1.0.0',
    '@team/artrun',
    'npm:artrun',
    '',
    'https://token@example.com/a.git',
    '${{ github.token }}.tgz',
    'a\nb.tgz',
  ])('%j is refused, and nothing is written', async (from) => {
    const folder = scratch();
    await expect(initProject({ folder, from, force: false, ide: [] })).rejects.toThrow(UserError);
    expect(readFiles(folder)).toEqual({});
  });

  test('a tarball outside the repository gets a warning', async () => {
    const { notes } = await init({ 'pom.xml': '' }, { from: join(scratch(), 'artrun.tgz') });
    expect(notes).toEqual([expect.stringMatching(/runners cannot reach/)]);
  });
});

test("the job suits the project's folder, JDK and minSdk", async () => {
  const files = {
    'android/build.gradle.kts': 'android { minSdk = 29 }\nkotlin { jvmToolchain(21) }',
    'android/src/androidTest/A.kt': '',
  };
  const { read, written } = await init(files, { from: '../artrun.tgz' }, 'android');
  expect(written).toEqual(['artrun.config.json', join('..', WORKFLOW)]);
  const { env, jobs } = parse(read(WORKFLOW));
  expect(env.ARTRUN_SOURCE).toBe('./artrun.tgz');
  for (const job of [jobs.test, jobs.report]) expect(job.strategy.matrix['api-level']).toEqual([29, 36]);
  expect(jobs.test.steps.flatMap((step) => step.with?.['java-version'] ?? [])).toEqual([21]);
  expect(jobs.test.steps.flatMap((step) => (step.with ?? step)['working-directory'] ?? [])).toEqual([
    'android',
    'android',
  ]);
});

test("nothing is overwritten without --force, which keeps the user's other launch settings", async () => {
  const launch = '\uFEFF{\r\n    // Mine.\r\n    "configurations": [{ "name": "other" },],\r\n}';
  const files = {
    'artrun.config.json': 'mine',
    [WORKFLOW]: 'mine',
    '.vscode/launch.json': launch,
    '.run/artrun.run.xml': 'mine',
  };
  const options = { from: FROM, ide: ['vscode', 'intellij'] };
  const { root, read, written, notes } = await init(files, options);
  expect([written, notes.length]).toEqual([[], 4]);
  for (const [path, text] of Object.entries(files)) expect(read(path)).toBe(text);

  for (let round = 0; round < 2; round++)
    expect((await initProject({ ...options, folder: root, force: true })).written).toHaveLength(4);
  expect(read('.vscode/launch.json')).toContain('// Mine.');
  expect(parseJsonc(read('.vscode/launch.json')).configurations).toMatchObject([
    { name: 'other' },
    { request: 'attach', port: 8000 },
  ]);
  expect(read('.run/artrun.run.xml')).toContain('name="PORT" value="8000"');
});

test('a new launch file is written whole, and a broken one is an error', async () => {
  const options = { ide: ['vscode'], force: true };
  expect(JSON.parse((await init({}, options)).read('.vscode/launch.json')).configurations).toHaveLength(1);
  for (const text of ['{ "configurations": [', '[]', '{ "configurations": 1 }']) {
    await expect(init({ '.vscode/launch.json': text }, options)).rejects.toThrow(/not a valid launch file/);
  }
});

test('a missing folder is an error', async () => {
  await expect(init({}, {}, 'gone')).rejects.toThrow(UserError);
});
