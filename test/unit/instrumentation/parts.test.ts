import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeFiles, zipFiles } from '../../../scripts/support/toolchain.js';
import { apksFor, readTestApks } from '../../../src/execute/instrumentation/apks.js';
import { Cases } from '../../../src/execute/instrumentation/cases.js';
import { installFailure } from '../../../src/execute/instrumentation/install-failure.js';
import { withRequest } from '../../../src/execute/instrumentation/runner-arguments.js';
import { failureOf } from '../../../src/execute/instrumentation/stack.js';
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
  const unit = {
    classes: [{ className: 'A', tests: ['plain', 'named', 'rows'] }],
    displayNames: [{ className: 'A', name: 'named', displayName: 'says "hi" (twice)' }],
  };

  test("are those of a plain run, whatever the runner's are", () => {
    const listing = ['plain()', 'says hi [twice]', 'rows[int] - [1] 7', 'rows[int] - [2] 8', 'other'];
    const cases = new Cases(
      unit,
      listing.map((given) => ({ className: 'A', given })),
    );
    expect(cases.all.map(({ test }) => test.name)).toEqual(['plain', 'named', 'rows[0]', 'rows[1]', 'other']);
    expect(cases.all[1].test.displayName).toBe('says hi [twice]');
  });

  test('are found again though an identity hash has changed', () => {
    const cases = new Cases(
      unit,
      ['rows[B@1a2b3c]', 'rows[C@4d5e6f]'].map((given) => ({ className: 'A', given })),
    );
    cases.expectOnly(cases.all.slice(1));
    expect(cases.take('A', 'rows[C@99aa00]').test.name).toBe('rows[1]');
  });

  test('go to the runner in a file where a list cannot hold them', async () => {
    const ask = async (only) =>
      Object.fromEntries(await withRequest(new Map(), { roots: ['A'], only, leftOut: [] }, async (text) => text));
    expect(await ask(['A#a', 'A#b[1, 2]'])).toEqual({ class: 'A#a,A#b[1, 2]' });
    expect(await ask(['A#a, b'])).toEqual({ class: 'A', testFile: 'A#a, b\n' });
    expect(await ask(Array(1000).fill('A#a'))).toHaveProperty('testFile');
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
    const archive = { path: join(folder, 'a.apk'), label: 'a.apk', holdsTests: true };
    expect(await refusal(readTestApks([archive]))).toContain(`cannot read the AndroidManifest.xml of a.apk: ${cause}`);
  });

  test("that are split by ABI give the device's own", () => {
    const apks = ['x86_64', 'arm64-v8a'].map((abi) => ({ packageName: 'a', nativeLibraries: [{ abi }] }));
    expect(apksFor({ apks }, 'arm64-v8a')).toEqual([apks[1]]);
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
