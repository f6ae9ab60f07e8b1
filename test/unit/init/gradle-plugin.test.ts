// What `artrun init` does to a Gradle build's files. test/e2e/gradle-plugin.test.ts runs the result.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../../../scripts/support/toolchain.js';
import { initProject } from '../../../src/cli/init/init.js';
import { packageFile } from '../../../src/core/package-root.js';
import { artrun, project } from '../../support/cli.js';

const GROOVY = "apply from: 'gradle/artrun/plugin.gradle'";
const KOTLIN = 'apply(from = "gradle/artrun/plugin.gradle")';
const TASK = 'gradle/artrun/task.groovy';

const build = (files) => project({ '.git/HEAD': '', ...files });
const init = (folder, force = false) =>
  initProject({ folder, force, ide: [], gradlePlugin: true, packageFolder: project() });

test.each([
  ['settings.gradle', '', `${GROOVY}\n`],
  ['settings.gradle', "include 'a'\n", `\n${GROOVY}\n`],
  ['settings.gradle', "include 'a' // caf\xe9", `\n\n${GROOVY}\n`],
  ['settings.gradle.kts', '\xef\xbb\xbfinclude("a")\r\ninclude("b")', `\r\n\r\n${KOTLIN}\r\n`],
  ['settings.gradle.kts', `// ${KOTLIN}\n`, ''],
])('%s with the bytes %j gains %j, once', async (name, before, added) => {
  const root = build({ [name]: Buffer.from(before, 'latin1') });
  await init(root);
  expect(readFileSync(join(root, name), 'latin1')).toBe(before + added);
  const files = readFiles(root);
  expect((await init(root)).written).toEqual([]);
  await init(root, true);
  expect(readFiles(root)).toEqual(files);
});

test.each([
  ['build.gradle', 'settings.gradle', GROOVY],
  ['build.gradle.kts', 'settings.gradle.kts', KOTLIN],
])('a lone %s gets %s', async (script, settings, line) => {
  const root = build({ [script]: '' });
  await init(root);
  expect(readFileSync(join(root, settings), 'utf8')).toBe(`${line}\n`);
});

test("in a module's folder, the plugin goes to the root of the build, and names no path of this machine", async () => {
  const root = build({ 'settings.gradle': '', 'app/build.gradle': '' });
  await init(join(root, 'app'));
  const files = readFiles(root);
  expect(Object.keys(files)).toEqual(expect.arrayContaining([TASK, 'app/artrun.config.json']));
  expect(Object.keys(files)).not.toContain('app/settings.gradle');
  for (const path of [root, packageFile()]) expect(Object.values(files).join()).not.toContain(path);
});

test("an older copy is brought up to date, and one that has lost its mark is the user's", async () => {
  const root = build({ 'settings.gradle': '' });
  await init(root);
  const current = readFileSync(join(root, TASK), 'utf8');
  const after = async (text, force = false) => {
    writeFiles(root, { [TASK]: text });
    await init(root, force);
    return readFileSync(join(root, TASK), 'utf8');
  };
  const withCrLf = current.replaceAll('\n', '\r\n');
  expect(await after(withCrLf)).toBe(withCrLf);
  expect(await after(current.replace(/\n[^]*/, '\nolder'))).toBe(current);
  expect(await after('mine')).toBe('mine');
  expect(await after('mine', true)).toBe(current);
});

const wrapper = (version) => ({
  'gradle/wrapper/gradle-wrapper.properties': `distributionUrl=https\\://example.com/gradle-${version}-bin.zip\n`,
});

test.each([
  [wrapper('8.9'), /needs Gradle 8.13, and the wrapper has 8.9$/],
  [wrapper('7.14.1'), /the wrapper has 7.14.1$/],
  [{ 'settings.gradle': Buffer.from('\uFEFFinclude', 'utf16le') }, /not in UTF-8$/],
  [wrapper('8.13'), undefined],
  [wrapper('9.0.0-rc-1'), undefined],
])('with %o, the obstacle is %s', async (files, obstacle) => {
  const { notes, written } = await init(build({ 'settings.gradle': '', ...files }));
  expect(notes.filter((note) => note.includes('no Gradle plugin'))).toEqual(
    obstacle ? [expect.stringMatching(obstacle)] : [],
  );
  expect(written.includes('settings.gradle')).toBe(obstacle === undefined);
});

test('the settings stay as they are if the scripts cannot be written, or under --no-gradle-plugin', async () => {
  const blocked = build({ 'settings.gradle': 'mine', gradle: '' });
  await expect(init(blocked)).rejects.toThrow(/cannot set up/);
  const declined = build({ 'settings.gradle': 'mine' });
  expect((await artrun(['init', '--no-gradle-plugin'], { cwd: declined })).exitCode).toBe(0);
  for (const root of [blocked, declined]) expect(readFileSync(join(root, 'settings.gradle'), 'utf8')).toBe('mine');
});
