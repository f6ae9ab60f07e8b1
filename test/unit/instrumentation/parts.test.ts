import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles, zipFiles } from '../../../scripts/support/toolchain.js';
import { withZip } from '../../../src/core/zip.js';
import { readManifest } from '../../../src/dex/manifest.js';
import { packagesFor, readTestApks } from '../../../src/execute/instrumentation/apks.js';
import { Cases } from '../../../src/execute/instrumentation/cases.js';
import { installFailure } from '../../../src/execute/instrumentation/install-failure.js';
import { withRequests } from '../../../src/execute/instrumentation/runner-arguments.js';
import { failureOf } from '../../../src/execute/instrumentation/stack.js';
import { eventsOfFiles } from '../../../src/execute/instrumentation/test-output.js';
import { withDeviceRunSettings } from '../../../src/inputs/device-tests.js';
import { readByArtrun } from '../../fixtures/instrumentation/parsers.js';
import { refusal } from '../../fixtures/plan/planning.js';
import { project } from '../../support/cli.js';

const status = (code, values) =>
  `${Object.entries(values)
    .map(([key, value]) => `INSTRUMENTATION_STATUS: ${key}=${value}\n`)
    .join('')}INSTRUMENTATION_STATUS_CODE: ${code}\n`;
const T = { id: 'AndroidJUnitRunner', test: 't', class: 'A' };
const result = (stream) => `INSTRUMENTATION_RESULT: stream=${stream}\nINSTRUMENTATION_CODE: -1\n`;
const OK = result('\n\nTime: 0.1\n\nOK (1 test)\n\n');

describe("am's output", () => {
  test('may have statuses that a test sends itself', () => {
    const output = status(1, T) + status(2, { median: 5 }) + status(-1, { note: 'x' }) + status(0, T) + OK;
    expect(readByArtrun(output)).toMatchObject({ isGreen: true, tests: [{ name: 'A#t', how: 'passed' }] });
  });

  test.each([
    ['a crash of the system', `${status(1, T)}INSTRUMENTATION_ABORTED: System has crashed.\n`, 'System has crashed.'],
    [
      'an app that does not respond',
      `${status(1, T)}INSTRUMENTATION_RESULT: shortMsg=keyDispatchingTimedOut\nINSTRUMENTATION_CODE: 0\n`,
      'keyDispatchingTimedOut',
    ],
    ['a runner that gives up', `${status(1, T)}INSTRUMENTATION_CODE: 0\n`, 'the runner gave up, with the code 0'],
    ['an end without a summary', status(1, T) + status(0, T) + result(''), "without JUnit's word"],
    ['no output', '', 'broke off'],
  ])('tells of %s as a death', (_, output, message) => {
    expect(readByArtrun(output).end).toMatchObject({ how: 'died', message: expect.stringContaining(message) });
  });

  test('does not pass a test that never ended', () => {
    expect(readByArtrun(status(1, T) + OK).tests).toMatchObject([{ how: 'untold' }]);
  });
});

describe('names', () => {
  const unit = { framework: 'junit4', classes: [{ className: 'A', tests: ['plain', 'rows'] }] };

  test("are those of a plain run, whatever the runner's are", () => {
    const cases = new Cases(unit);
    const names = ['plain', 'rows[7: a - b]', 'rows[8]', 'other', 'other'].map(
      (given) => cases.take('A', given).test.name,
    );
    expect(names).toEqual(['plain', 'rows[0]', 'rows[1]', 'other', 'other[1]']);
  });

  test('are found again though an identity hash has changed', () => {
    const cases = new Cases(
      unit,
      ['rows[B@1a2b3c]', 'rows[C@4d5e6f]'].map((given) => ({ className: 'A', given })),
    );
    cases.expectOnly(cases.listed.slice(1));
    expect(cases.take('A', 'rows[C@99aa00]').test.name).toBe('rows[1]');
  });

  test('go to the runner in a file where a list cannot hold them, unless it would take them for packages', async () => {
    const ask = async (included) =>
      Object.fromEntries(await withRequests(new Map(), [{ included, leftOut: [] }], async (_, text) => text));
    expect(await ask(['A#a', 'A#b[1, 2]'])).toEqual({ class: 'A#a,A#b[1, 2]' });
    expect(await ask(['B', 'A#a, b'])).toEqual({ class: 'B', testFile: 'A#a, b\n' });
    const long = await ask([...Array(20_000).fill('A#a'), 'a.b']);
    expect([long.class.length < 51_000, long.class.endsWith(',a.b'), long.testFile.includes('a.b')]).toEqual([
      true,
      true,
      false,
    ]);
  });
});

test("a file is of the test that was running, or, within a tick of the kernel's clock, of the one in its name", () => {
  const spans = ['first', 'second'].map((name, index) => ({
    start: index * 1e6,
    end: index * 1e6 + 999_000,
    test: { className: 'A', name },
  }));
  const ownerOf = (name, writtenAt) => eventsOfFiles('phone', 'out', [{ name, writtenAt }], spans)[0].test?.name;
  expect([ownerOf('a.png', 998_000), ownerOf('second.png', 998_000), ownerOf('second.png', 5)]).toEqual([
    'first',
    'second',
    'first',
  ]);
  expect(ownerOf('first.png', 3e6)).toBeUndefined();
});

test("the build's Orchestrator isolates tests only under Instrumentation, and the user's choices win", () => {
  const build = { usesOrchestrator: true, animationsDisabled: true, installOptions: ['-g'], utilityApks: ['a.apk'] };
  const fold = (options) =>
    withDeviceRunSettings({ isolate: 'none', replay: true, ...options, chosen: Object.keys(options) }, build);
  expect(fold({ instrument: true, utilApk: ['b.apk'] })).toMatchObject({
    ...{ isolate: 'test', replay: false, disableAnimations: true, installOption: ['-g'], utilApk: ['a.apk', 'b.apk'] },
  });
  expect(fold({})).toMatchObject({ isolate: 'none', replay: true });
  expect(fold({ instrument: true, isolate: 'none', disableAnimations: false })).toMatchObject({
    isolate: 'none',
    replay: true,
    disableAnimations: false,
  });
});

test('a trace gives a failure its type and message, without the frames of the harness', () => {
  const stack = 'a.Broken: one\ntwo\n\tat a.A.t(A.java:1)\n\tat org.junit.runners.Suite.run(Suite.java:2)\n';
  expect(failureOf(stack)).toEqual({
    type: 'a.Broken',
    message: 'one\ntwo',
    trace: 'a.Broken: one\ntwo\n\tat a.A.t(A.java:1)\n',
    isAssertion: false,
  });
});

describe('APKs', () => {
  test.each([
    ['<manifest/>', 'it is not compiled XML'],
    [Buffer.from([3, 0, 8, 0, 99, 0, 0, 0, 1, 0]), 'it is cut off'],
    [Buffer.from([3, 0, 8, 0, 16, 0, 0, 0, 1, 0, 8, 0, 0, 0, 0, 0]), 'it is cut off'],
    [Buffer.from([3, 0, 8, 0, 8, 0, 0, 0]), 'it has no valid package name'],
  ])('with the damaged manifest %# are an error', async (manifest, cause) => {
    const folder = project();
    writeFiles(folder, { 'a.apk': await zipFiles({ 'AndroidManifest.xml': manifest }) });
    const archive = {
      ...(await withZip(join(folder, 'a.apk'), 'a.apk', readManifest)),
      label: 'a.apk',
      holdsTests: true,
    };
    expect(await refusal(readTestApks([archive]))).toContain(`cannot read the AndroidManifest.xml of a.apk: ${cause}`);
  });

  test("that are split by ABI give the device's own", () => {
    const apks = ['x86_64', 'arm64-v8a'].map((abi) => ({ packageName: 'a', nativeLibraries: [{ abi }] }));
    expect(packagesFor(apks, 'arm64-v8a')).toEqual([[apks[1]]]);
  });

  test.each([
    ['Failure [INSTALL_FAILED_USER_RESTRICTED: Install canceled by user]', 'let it install apps over USB'],
    [
      'Exception occurred:\njava.io.IOException: Requested internal only, but not enough space\n\tat a.B.c',
      'free some space',
    ],
  ])('that a phone refuses with %j have a hint', (answer, hint) => {
    const error = installFailure('phone', { label: 'a.apk', packageName: 'a' }, answer);
    expect(error).toMatchObject({
      message: expect.stringMatching(/^phone did not install a\.apk: [^\t]+$/),
      hint: expect.stringContaining(hint),
    });
  });
});
