// `artrun run` behaves like `java`.
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { compile, jarOf, readFiles } from '../../scripts/support/toolchain.js';
import { startAlteredDevice } from '../fixtures/workflow/altered-device.js';
import { programsApk, smallApk } from '../fixtures/workflow/apks.js';
import { artrun, project, runTests, transcript } from '../support/cli.js';
import { hasVirtualDevice, leftovers, useDevice } from '../support/device.js';

const device = useDevice();
let apk;
beforeAll(async () => void (apk = await programsApk()));

const run = (main, words = [], options = {}) =>
  artrun(['run', '-s', device.serial, '--apk', apk, '--main', main, ...words], options);

test('arguments arrive unchanged, and artrun adds nothing to the output', async () => {
  const words = ['', 'two words', `'"\\`, '$HOME `id` *', 'a\nb', '-Dx=y', '--', '--help', '007', '1e3', 'größe 🙂'];
  const long = 'x'.repeat(20_000);
  for (const given of [words, [...words, long]]) {
    const { stdout, stderr, exitCode } = await run('Words', ['--', ...given]);
    expect({ words: stdout.split('\0'), stderr, exitCode }).toEqual({ words: [...given, ''], stderr: '', exitCode: 0 });
  }
});

test('stdin, stdout and stderr stay apart, and carry any bytes', async () => {
  const input = Buffer.concat([Buffer.from('pid 1\nstatus 9\r\n\x04'), randomBytes(3_000_000)]);
  const { stdout, stderr, exitCode } = await run('Cat', [], { input, encoding: 'buffer', stripFinalNewline: false });
  expect([input.equals(stdout), input.equals(stderr), exitCode]).toEqual([true, true, 0]);
});

test.each([7, 139])('System.exit(%i) is the status, and no crash', async (status) => {
  expect(await run('Exit', ['--', String(status)])).toMatchObject({ exitCode: status, stdout: '', stderr: '' });
});

test('an exception out of main reads as it does from java', async () => {
  const { exitCode, stdout, stderr } = await run('Throw');
  expect({ exitCode, stdout, stderr: stderr.split('\n') }).toEqual({
    exitCode: 1,
    stdout: '',
    stderr: [
      'Exception in thread "main" java.lang.IllegalStateException: no good',
      '\tat demo.Throw.main(Throw.java:7)',
    ],
  });
});

test('other threads finish after main, and then the shutdown hooks run', async () => {
  expect(await run('Late')).toMatchObject({ exitCode: 0, stdout: 'after main\nhook' });
});

test('main has the stack of --stack-size', async () => {
  expect((await run('Recurse', ['--stack-size', '256m', '--', '300000'])).stdout).toBe('300000');
  const small = await run('Recurse', ['--stack-size', '1m', '--', '300000']);
  expect(small.exitCode).toBe(1);
  expect(small.stderr).toContain('java.lang.StackOverflowError');
});

test('--env and -D reach the program', async () => {
  const { stdout } = await run('Surroundings', ['--env', `GREETING=it's $HOME=1`, '-Dcity=New York']);
  expect(stdout).toBe(`it's $HOME=1|New York`);
});

test('a crash is explained on stderr, and its report is saved', async () => {
  const cwd = project();
  const { exitCode, stdout, stderr } = await run('Fault', ['--out', 'saved'], { cwd });
  expect([exitCode, stdout]).toEqual([139, '']);
  expect(stderr).toMatch(/CRASH {2}Fault .*SIGSEGV/);
  expect(readFileSync(join(cwd, 'saved/crashes/1.txt'), 'utf8')).toContain('7ead00000000');
});

test('the program ends when nobody reads it any more', async () => {
  const running = run('Yes', [], { buffer: false });
  await transcript(running.stdout).until(/y\n/);
  running.stdout.destroy();
  expect((await running).exitCode).toBe(141);
  await expect.poll(() => leftovers(device.serial), { timeout: 20_000 }).toEqual([]);
});

test('Ctrl-C ends the program', async () => {
  const running = run('Wait');
  await transcript(running.stdout).until(/waiting/);
  running.kill('SIGINT');
  expect((await running).exitCode).toBe(130);
  await expect.poll(() => leftovers(device.serial), { timeout: 20_000 }).toEqual([]);
});

test('a source file runs as it is', async () => {
  const source = 'public class Hello { public static void main(String[] a) { System.out.println("hi " + a[0]); } }';
  const cwd = project({ 'Hello.java': source });
  const result = await artrun(['run', 'Hello.java', '-s', device.serial, '--', 'there'], { cwd });
  expect(result).toMatchObject({ exitCode: 0, stdout: 'hi there', stderr: '' });
});

test("a jar runs its manifest's class", async () => {
  const main = (name) =>
    `public class ${name} { public static void main(String[] a) { System.out.print("${name}"); } }`;
  const classes = readFiles(await compile({ 'First.java': main('First'), 'Second.java': main('Second') }, []));
  const jar = await jarOf({
    ...classes,
    'META-INF/MANIFEST.MF': 'Manifest-Version: 1.0\r\nMain-Class: Sec\r\n ond\r\n',
  });
  expect(await artrun(['run', jar, '-s', device.serial])).toMatchObject({ exitCode: 0, stdout: 'Second' });
});

test('says which main is meant, or which are there', async () => {
  const several = await artrun(['run', apk, '-s', device.serial]);
  expect(several.exitCode).toBe(2);
  expect(several.stderr).toMatch(/several classes .* demo\.Cat.*\n.*--main/);
  expect((await run('Wrods')).stderr).toContain('did you mean demo.Words?');
  expect((await artrun(['run', 'demo.Words'])).stderr).toContain('name a class with --main');
});

test.runIf(hasVirtualDevice)('says that a device has no app_process', async () => {
  const { serial } = await startAlteredDevice({ files: { 'system/bin/app_process64': '' } });
  const { exitCode, stderr } = await artrun(['run', '-s', serial, apk, '--main', 'Words', '--launcher', 'app_process']);
  expect([exitCode, stderr.split('\n')[0]]).toEqual([3, `error: ${serial} has no app_process64`]);
});

describe('data files', () => {
  test('files and folders go there and back', async () => {
    const bytes = randomBytes(200_000);
    const cwd = project({ "my data/it's/é.bin": bytes, 'my data/empty': '', 'one.txt': '1' });
    const transfers = [
      ...['--push', 'my data:in', '--push', 'one.txt:in/more/'],
      ...['--pull', 'out/copy.bin:got/copy.bin', '--pull', 'in:got/all', '--pull', 'absent:got/absent'],
    ];
    const { exitCode, stderr } = await run('Copy', [...transfers, '--', "in/it's/é.bin", 'out/copy.bin'], { cwd });
    expect(exitCode).toBe(0);
    expect(stderr).toBe(`note: --pull: absent is not on ${device.serial}, or cannot be read`);
    expect(readFiles(join(cwd, 'got'))).toEqual({ 'copy.bin': bytes });
  });

  test('they serve tests too, even in a run that fails', async () => {
    const cwd = project({ 'given.txt': 'text' });
    const words = ['--apk', await smallApk(), '--push', 'given.txt:in.txt', '--pull', 'out.txt:results/'];
    expect((await runTests(device.serial, words, { cwd })).status).toBe(1);
    expect(readFileSync(join(cwd, 'results/out.txt'), 'utf8')).toBe('text');
  });

  test.each([
    ['absent:x', /no such file or folder: .*absent/],
    ['one.txt', /lacks a side\n.*HOST:DEVICE/],
    ['one.txt:../x', /leads out of the run's files/],
  ])('--push %s is refused', async (value, message) => {
    const { exitCode, stderr } = await run('Words', ['--push', value], { cwd: project({ 'one.txt': '1' }) });
    expect(exitCode).toBe(2);
    expect(stderr).toMatch(message);
  });
});
