// Output that cannot be written is an error, and nothing that an error quotes can steer the terminal.
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/core/package-root.js';
import { smallApk } from '../fixtures/workflow/apks.js';
import { artrun, CLI, project } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();
const SAVED_RUN = packageFile('test/fixtures/released/71a07c3/run');
const LOST = /error: cannot write to standard output \(E/;

describe.runIf(existsSync('/dev/full'))('on a full disk', () => {
  function fullDisk() {
    const descriptor = openSync('/dev/full', 'w');
    onTestFinished(() => closeSync(descriptor));
    return descriptor as 1;
  }

  test.each([
    'test -s SERIAL --apk APK -Dmood=happy',
    'test -s SERIAL --apk APK -Dmood=happy --reporter json',
    'test -s SERIAL --apk APK --watch',
    'list --apk APK --json',
    'build --apk APK -o out.jar',
    'report RUN',
    'crash RUN/crashes/1.txt --json',
    'doctor -s SERIAL',
    '--help',
  ])('`%s` says so, with status 2', async (line) => {
    const values = { SERIAL: device.serial, APK: await smallApk(), RUN: SAVED_RUN };
    const words = line.split(' ').map((word) => word.replace(/SERIAL|APK|RUN/, (name) => values[name]));
    const { exitCode, stderr } = await artrun(words, { stdout: fullDisk(), timeout: 60_000 });
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(LOST)]);
  });

  test('the same holds for stderr, but not for a stream that nothing is written to', async () => {
    const words = ['test', '-s', device.serial, '--apk', await smallApk(), '-Dmood=happy', '--reporter', 'json'];
    expect((await artrun(words, { stderr: fullDisk() })).exitCode).toBe(2);
    expect((await artrun(['--version'], { stderr: fullDisk() })).exitCode).toBe(0);
  });

  test('a last write that fits only in part is noticed', async () => {
    const cwd = project();
    const command = ['-c', 'ulimit -f 1; exec "$@" >out', 'sh', process.execPath, CLI, 'test', '--help'];
    const { exitCode, stderr } = await execa('sh', command, { cwd, reject: false });
    expect(readFileSync(join(cwd, 'out'), 'utf8')).toMatch(/^artrun test/);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(LOST)]);
  });
});

test('a reader that has gone is no error', async () => {
  const running = artrun(['list', '--apk', await smallApk()]);
  running.stdout.destroy();
  expect(await running).toMatchObject({ exitCode: 0, stderr: '' });
});

describe.skipIf(process.platform === 'win32')('escapes are spelt out', () => {
  const NAME = 'a\x1b]0;title\x07\x1b[2J\x9b2J\rb';
  const SPELT = 'a\\u001b]0;title\\u0007\\u001b[2J\\u009b2J\\u000db';

  test.each([
    ['a missing file', () => ['list', '--apk', NAME]],
    ['an unknown command', () => [NAME]],
    ['a class that is not there', (apk) => ['list', '--apk', apk, '--class', NAME]],
    ['the name of what was built', (apk) => ['build', '--apk', apk, '-o', NAME]],
    ['a serial that doctor quotes', () => ['doctor', '-s', NAME]],
  ])('in %s', async (_, wordsFor) => {
    const { stdout, stderr } = await artrun(wordsFor(await smallApk()));
    expect(stdout + stderr).toContain(SPELT);
    expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
  });

  test("in a compiler's error", async () => {
    const cwd = project({ [`${NAME}/Bad.java`]: 'class Bad {\n  String s = "\x1b[2J" oops\n}\n' });
    const { stderr } = await artrun(['build', '--src', NAME, '-o', 'out.jar'], { cwd });
    expect(stderr).toMatch(/Bad\.java[^]*"\\u001b\[2J" oops/);
    expect(stderr).not.toMatch(/[^\P{Cc}\n]/u);
  });
});
