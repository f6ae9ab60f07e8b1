// What artrun makes of the init script's answer. The plugin itself is in test/e2e/android-gradle.test.ts.
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { androidProject } from '../../../src/inputs/gradle/android.js';
import { project } from '../../support/cli.js';

const REQUEST = { variant: 'debug', purpose: 'test', onProgress() {} };
const ANSWER = { variant: 'debug', variants: ['debug'], runnerArguments: [['a', 'b']], unapplied: [] };

function built(files, request = {}, answer = {}) {
  const folder = project(files);
  const inputs = { ...ANSWER, sources: [], buildFolders: [], apkFolders: [folder], ...answer };
  return androidProject({ ...REQUEST, ...request }, folder, inputs);
}

const listing = (...elements) => ({ 'output-metadata.json': JSON.stringify({ elements }) });
const split = (abi) => ({ outputFile: `${abi}.apk`, filters: [{ filterType: 'ABI', value: abi }] });
const ONE_APK = { ...listing({ outputFile: 'a.apk' }), 'a.apk': '' };

test('splits are all taken where there is no universal APK', () => {
  const { entries } = built({ ...listing(split('x86'), split('x86_64')), 'x86.apk': '', 'x86_64.apk': '' });
  expect(entries.map(({ path }) => basename(path))).toEqual(['x86.apk', 'x86_64.apk']);
});

test.each([
  [{}, /cannot read .*output-metadata\.json/],
  [listing(), /it lists no APK/],
  [listing({ outputFile: 'moved.apk' }), /moved\.apk is in Gradle's output-metadata\.json but not on the disk/],
])('outputs that are not as listed are an error (%#)', (files, message) => {
  expect(() => built(files)).toThrow(message);
});

test('a module with no variant to offer says what it lacks', () => {
  const none = { variant: null, variants: [] };
  expect(() => built({}, {}, none)).toThrow(/has no variant with device tests$/);
  expect(() => built({}, { purpose: 'main' }, none)).toThrow(/has no variant with an APK$/);
});

test("the build's runner arguments are left out for a program, and by --no-build-settings", () => {
  expect(built(ONE_APK).deviceTests).toEqual([{ runnerArguments: [['a', 'b']], unapplied: [] }]);
  expect(built(ONE_APK, { purpose: 'main' }).deviceTests).toEqual([]);
  expect(built(ONE_APK, { buildSettings: false }).deviceTests).toEqual([]);
});
