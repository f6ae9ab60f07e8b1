import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkedOptions, withDefaults } from '../../../src/cli/option-values.js';
import { parseCommandLine } from '../../../src/cli/parse.js';
import { withFolderBuild } from '../../../src/inputs/folder-build.js';
import { project } from '../../support/cli.js';

const timeoutOf = (timeout) => checkedOptions({ timeout }, { folder: '.', nameOf: (key) => key }).timeout;

test('a duration is seconds, or has units', () => {
  expect([7, 0.5, '500ms', '5s', '1.5m', '1h30m', '0s'].map(timeoutOf)).toEqual([7, 0.5, 0.5, 5, 90, 5400, 0]);
  for (const wrong of ['5x', 's', '-5s', '5 s', '1m30', '1000h', '', -1, true]) {
    expect(() => timeoutOf(wrong)).toThrow(`timeout cannot be ${JSON.stringify(wrong)}`);
  }
});

test('bare words and --tests are filters', () => {
  const words = ['FooTest#a b', '--tests', '*IT', '--fail-fast', 'src/test/java/p/BarTest.java', '--filter=x'];
  expect(parseCommandLine(['test', ...words]).argv.filter).toEqual(['*IT', 'x', 'FooTest#a b', 'BarTest']);
  expect(parseCommandLine(['list', '--tests=-x']).argv.filter).toEqual(['-x']);
  expect(parseCommandLine(['test']).argv.filter).toBeUndefined();
  for (const input of ['.', 'app/', 'tests.apk']) expect(() => parseCommandLine(['test', input])).toThrow('unexpected');
});

test('modules are picked as in Maven and in Gradle', () => {
  const { argv } = parseCommandLine(['test', '-pl', 'a,b', '-pl=c', '--projects', '!d', ':libs:e', 'FooTest']);
  expect(argv).toMatchObject({ module: ['a,b', 'c', '!d', ':libs:e'], filter: ['FooTest'] });
});

test("without inputs, the folder's build is the input", () => {
  const found = (folder, given = {}, start = folder) => withFolderBuild(withDefaults(given), folder, start);
  const maven = project({ 'pom.xml': '', 'core/pom.xml': '' });
  expect(found(maven)).toMatchObject({ maven: [maven], gradle: [] });
  expect(found(maven, {}, join(maven, 'core', 'src'))).toMatchObject({ maven: [join(maven, 'core')] });
  expect(found(maven, { apk: ['a.apk'] })).toMatchObject({ maven: [] });
  const gradle = project({ 'settings.gradle.kts': '', 'pom.xml': '' });
  expect(found(gradle)).toMatchObject({ maven: [], gradle: [gradle] });
  expect(found(project({ 'src/A.java': '' }))).toEqual(withDefaults({}));
});
