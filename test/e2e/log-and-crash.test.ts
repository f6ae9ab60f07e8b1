// The device's log, and the commands that read it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { packageFile } from '../../src/core/package-root.js';
import { minify, MINIFIED_PROJECT, STUCK_TEST } from '../fixtures/crash/projects.js';
import { faultClassesApk } from '../fixtures/fault-classes.js';
import { artrun, project, runTests, transcript } from '../support/cli.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';

describe.runIf(hasVirtualDevice).each([false, true])('locked: %s', (locked) => {
  const device = useDevice({ locked });
  let apk;
  beforeAll(async () => void (apk = await faultClassesApk()));

  test('each test gets its own lines, and the log is not cleared', async () => {
    await device.shell('log -t earlier kept');
    const cwd = project();
    const words = ['--apk', apk, '--class', 'Logs', '--out', 'out'];
    const { events, result, text } = await runTests(device.serial, words, { cwd });
    const ours = (entries) => entries.map(({ message }) => message).filter((message) => message.startsWith('from'));
    expect(ours(result('Logs#b').log)).toEqual(['from b']);
    const passing = events.filter((event) => event.type === 'log' && ours(event.entries).length > 0);
    expect(passing.map(({ test, entries }) => [test.name, ...ours(entries)])).toEqual([
      ['a', 'from a'],
      ['c', 'from c'],
    ]);
    expect(text.match(/from \w/g)).toEqual(['from b']);
    expect(readFileSync(join(cwd, 'out', 'events.jsonl'), 'utf8')).toContain('from c');
    expect(await device.shell('logcat -d')).toMatch(/earlier *: kept/);
  });

  test("artrun crash explains the device's latest crash", async () => {
    const none = await artrun(['crash', '-s', device.serial]);
    expect([none.exitCode, none.stderr]).toEqual([2, expect.stringContaining('holds no crash')]);
    await runTests(device.serial, ['--apk', apk, '--class', 'Deaths#abort_1']);
    await runTests(device.serial, ['--apk', apk, '--class', 'SetUpDies']);
    const { crashes } = JSON.parse((await artrun(['crash', '-s', device.serial, '--json'])).stdout);
    expect(crashes).toMatchObject([{ signal: 'SIGSEGV', diagnosis: { kind: 'null-dereference' } }]);
  });
});

describe.runIf(hasVirtualDevice)('what a test leaves', () => {
  const device = useDevice();

  test('a time-out names the deadlock, of monitors and of locks', async () => {
    const cwd = project({ 'src/StuckTest.java': STUCK_TEST });
    const { result, text } = await runTests(device.serial, ['--src', 'src', '--timeout', '2'], { cwd });
    for (const name of ['monitors', 'locks']) {
      const { hang } = result(`StuckTest#${name}`);
      expect(hang.diagnosis.summary, text).toBe('deadlock ("artrun-tests" → "rival" → "artrun-tests")');
    }
    expect(text).toMatch(/"artrun-tests" waits for java.lang.StringBuffer <0x\w+>, held by "rival"/);
    expect(text).not.toContain('raise --timeout');
  });

  test("--mapping restores the names and inlined frames of R8's output, in a run and in artrun crash", async () => {
    const cwd = project(MINIFIED_PROJECT);
    await minify(cwd);
    const words = ['--src', 'test', '--classpath', 'shop.jar'];
    const [minified] = (await runTests(device.serial, words, { cwd })).results[0].failures;
    expect(minified.trace).not.toMatch(/SoldOut|Stock/);

    const { status, results } = await runTests(device.serial, [...words, '--mapping', 'mapping.txt'], { cwd });
    expect([status, results[0].failures[0].type]).toEqual([1, 'shop.SoldOut']);
    expect(results[0].failures[0].trace).toMatch(
      /^shop.SoldOut: 3\n\tat shop.Stock.take\(Stock.java:3\)\n\tat shop.Shop.buy\(Shop.java:2\)\n\tat ShopTest.buys/,
    );

    const explain = (input: string, mapping = 'mapping.txt') =>
      artrun(['crash', '-', '--mapping', mapping], { cwd, input });
    const pasted = `Fatal Exception: ${minified.trace}`;
    expect((await explain(pasted)).stdout).toMatch(
      /uncaught shop.SoldOut\n {2}shop.SoldOut: 3\n {2}Stock.take {2}Stock.java:3\n {2}Shop.buy {2}Shop.java:2\n/,
    );
    const clean = readFileSync(join(cwd, 'mapping.txt'), 'utf8');
    writeFileSync(join(cwd, 'respelt.txt'), `\ufeff${clean.replaceAll('\n', ' \t\r')}`, 'utf16le');
    expect((await explain(pasted, 'respelt.txt')).stdout).toBe((await explain(pasted)).stdout);
    const other = await explain(pasted.replace(/\([^:)]*/, '(r8-map-id-0123'));
    expect(other.stderr).toContain('another build');
    expect(other.stdout).not.toContain('SoldOut');
    const wrong = await explain(pasted, 'test/ShopTest.java');
    expect([wrong.exitCode, wrong.stderr]).toEqual([2, expect.stringContaining('is not a mapping')]);
  });
});

describe('artrun logcat', () => {
  const device = useDevice();

  test('follows the log, by tag and level, until it is interrupted', async () => {
    const command = artrun(['logcat', '-s', device.serial, '--tag', 'wanted', '--level', 'warning']);
    const lines = transcript(command.stdout);
    await device.shell('log -p e -t other no; log -p i -t wanted no; log -p w -t wanted yes');
    expect(await lines.until(/yes\n/)).not.toMatch(/: no$/m);
    command.kill('SIGINT');
    expect((await command).exitCode).toBe(130);
  });

  test('filters by pid, and colours', async () => {
    const pid = await device.shell('log -t one other; echo $$; exec log -p e -t one mine');
    const env = { FORCE_COLOR: '1', NO_COLOR: undefined };
    const { stdout } = await artrun(['logcat', '-s', device.serial, '--dump', '--pid', pid], { env });
    expect(stdout.split('\n')).toEqual([expect.stringContaining('mine')]);
    expect(stdout).toContain('\u001b[31m');
  });

  test.runIf(hasVirtualDevice)("the JNI example's crashes get their source lines", async () => {
    const target = project();
    await execa('node', [packageFile('examples/jni/build.mjs'), target, '--host']);
    const words = ['--src', packageFile('examples/jni/src'), '--classpath', target, '--symbols', target];
    const { results, text } = await runTests(device.serial, words);
    expect(results.map(({ verdict }) => verdict).sort()).toEqual(['crashed', 'crashed', 'passed', 'passed']);
    expect(text).toMatch(/add_byte .*checksum\.c:13/);
  });
});

test('artrun crash reads a file or stdin, and says when either holds no crash', async () => {
  const log = packageFile('test/fixtures/crash/captured/null.log');
  const fromFile = await artrun(['crash', log]);
  expect([fromFile.exitCode, fromFile.stdout]).toEqual([0, expect.stringMatching(/^CRASH .* null dereference/)]);
  expect((await artrun(['crash', '-'], { inputFile: log })).stdout).toBe(fromFile.stdout);
  const empty = await artrun(['crash', '-', '--json'], { input: '' });
  expect(JSON.parse(empty.stdout)).toEqual({ crashes: [] });
  expect(empty.stderr).toContain('the input holds no crash');
});
