// What artrun makes of the init script's answer. The plugin itself is in test/e2e/android-gradle.test.ts.
import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { answerOf } from '../../../src/inputs/gradle/answer.js';
import { project } from '../../support/cli.js';

const QUESTION = { variant: 'debug', purpose: 'test', folders: [], modules: [] };
const BUILD = { modules: [':app'], unknown: [], withoutVariant: [], suites: [] };
const DEVICE_TESTS = { runnerArguments: [['a', 'b']] };

function answered(files, question = {}, build = {}) {
  const folder = project(files);
  const whole = { ...BUILD, sources: [], buildFolders: [], includedBuilds: [], ...build };
  const description = { variant: 'debug', apkFolders: [folder], hasTests: true, deviceTests: DEVICE_TESTS };
  const descriptions = whole.modules.map(() => description);
  return answerOf({ ...QUESTION, top: folder, ...question }, whole, descriptions, []);
}

const built = async (...given) => (await answered(...given)).modules[0];

const listing = (...elements) => ({ 'output-metadata.json': JSON.stringify({ elements }) });
const split = (abi) => ({ outputFile: `${abi}.apk`, filters: [{ filterType: 'ABI', value: abi }] });
const ONE_APK = { ...listing({ outputFile: 'a.apk' }), 'a.apk': '' };

test('splits are all taken where there is no universal APK', async () => {
  const { entries } = await built({ ...listing(split('x86'), split('x86_64')), 'x86.apk': '', 'x86_64.apk': '' });
  expect(entries.map(({ path }) => basename(path))).toEqual(['x86.apk', 'x86_64.apk']);
});

test.each([
  [{}, /cannot read .*output-metadata\.json/],
  [listing(), /it lists no APK/],
  [listing({ outputFile: 'moved.apk' }), /moved\.apk is in Gradle's output-metadata\.json but not on the disk/],
])('outputs that are not as listed are an error (%#)', async (files, message) => {
  await expect(built(files)).rejects.toThrow(message);
});

test('a module with no variant to offer says what it lacks', async () => {
  const none = { modules: [], withoutVariant: [{ id: ':app', variants: [] }] };
  await expect(built({}, {}, none)).rejects.toThrow(/has no variant with device tests$/);
  await expect(built({}, { purpose: 'main' }, none)).rejects.toThrow(/has no variant with an APK$/);
});

test("the build's runner arguments are left out for a program, and by --no-build-settings", async () => {
  expect((await built(ONE_APK)).deviceTests).toEqual(DEVICE_TESTS);
  expect((await built(ONE_APK, { purpose: 'main' })).deviceTests).toBeUndefined();
  expect((await built(ONE_APK, { buildSettings: false })).deviceTests).toBeUndefined();
});

test('a module with tests that lacks the variant is named where others run', async () => {
  const folders = [project({ 'p/OneTest.kt': '' })];
  const { leftOut } = await answered(
    ONE_APK,
    {},
    {
      withoutVariant: [{ id: ':flavoured', variants: ['freeDebug'] }],
      suites: [
        { id: ':flavoured', kind: 'main', folders },
        { id: ':empty', kind: 'main', folders: [project()] },
      ],
    },
  );
  expect(leftOut).toEqual([{ id: ':flavoured', reason: 'they have no variant debug with device tests' }]);
});
