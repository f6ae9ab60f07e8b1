// A death of the VM costs one test.
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { LARGE_FRAME_VM_ARG } from '../fixtures/crash/large-frame.js';
import { DEATHS, faultClassesApk, HANGS } from '../fixtures/fault-classes.js';
import { classes, runTests } from '../support/cli.js';
import { hasVirtualDevice, leftovers, useDevice } from '../support/device.js';

let apk;
beforeAll(async () => {
  if (hasVirtualDevice) apk = await faultClassesApk();
});

const pairs = (className, faults, verdict) =>
  faults.flatMap((fault) => [`${className}#${fault}_1 ${verdict}`, `${className}#${fault}_2 passed`]).sort();

describe.runIf(hasVirtualDevice).each([
  ['an open device', false],
  ['a locked device', true],
])('on %s', (_, locked) => {
  const device = useDevice({ locked });
  const run = (...words) => runTests(device.serial, ['--apk', apk, ...words]);

  test.each(
    locked
      ? [['auto', 'Deaths']]
      : [
          ['spec', 'Deaths'],
          ['junit', 'Deaths'],
          ['console', 'Deaths'],
          ['junit', 'Deaths4'],
        ],
  )('each death under %s is one error in %s', async (runner, className) => {
    const { status, verdicts, result, text } = await run('--runner', runner, ...classes(className, 'Fine'));
    expect(verdicts.sort(), text).toEqual([...pairs(className, DEATHS, 'crashed'), 'Fine#one passed']);
    expect(status).toBe(1);
    const of = (fault) => result(`${className}#${fault}_1`);
    for (const fault of DEATHS) {
      expect(of(fault).stdout).toBe(`java ${fault}\n`);
      expect(of(fault).stderr).toMatch(new RegExp(`^native ${fault}\n`));
    }
    expect(of('segv').crash.diagnosis.kind).toBe('null-dereference');
    expect(of('segv').crash.frames[0].symbol).toContain('Java_faults_Faults_segv');
    // Only a tombstone has the other threads.
    expect(readFileSync(of('segv').crashReport, 'utf8').includes('F DEBUG')).toBe(locked);
    expect(of('abort').crash.diagnosis.kind).toBe('abort');
    expect(of('kill').crash.diagnosis.kind).toBe('killed');
    expect(of('exit').reason).toBe('System.exit(0) was called');
    expect(of('exit').threads).toContain(`${className}.exit_1`);
    expect(of('exit139').reason).toBe('System.exit(139) was called');
    expect(text).toMatch(new RegExp(`CRASH  ${className}#segv_1  null dereference`));
    expect(await leftovers(device.serial)).toEqual([]);
  });

  test('a stack overflow that arrives as SIGSEGV is named and folded', async () => {
    const { verdicts, result, text } = await run('--class', 'Overflow', '--vm-arg', LARGE_FRAME_VM_ARG);
    expect(verdicts.sort(), text).toEqual(['Overflow#a crashed', 'Overflow#b passed']);
    expect(result('Overflow#a').crash).toMatchObject({ signal: 'SIGSEGV', diagnosis: { kind: 'stack-overflow' } });
    expect(text).toMatch(/LargeFrame\.recurse +× \d+/);
    expect(text).toContain('--stack-size');
  });

  test('--check-jni turns a misuse of JNI into a diagnosis', async () => {
    const { result } = await run('--class', 'Jni', '--check-jni');
    expect(result('Jni#a').crash.diagnosis.kind).toBe('jni-error');
  });

  test.each(locked ? ['auto'] : ['spec', 'junit'])('each hang under %s is one time-out', async (runner) => {
    const { verdicts, result, text } = await run('--runner', runner, '--class', 'Hangs', '--timeout', '1.5');
    expect(verdicts.sort(), text).toEqual(pairs('Hangs', HANGS, 'timed-out'));
    expect(result('Hangs#hang_1').threads).toMatch(/^"artrun-tests"[^]*Hangs\.hang_1[^]*"bystander"/);
    expect(result('Hangs#nativeHang_1').threads).toContain('Faults.nativeHang(Native Method)');
    expect(result('Hangs#freeze_1')).toMatchObject({ stdout: 'java freeze\n', reason: /no longer answers/ });
    expect(await leftovers(device.serial)).toEqual([]);
  });
});

describe.runIf(hasVirtualDevice)('after a death', () => {
  const device = useDevice();
  const run = (...words) => runTests(device.serial, ['--apk', apk, ...words]);

  describe.each(['spec', 'junit'])('under %s', (runner) => {
    test('earlier methods are replayed unreported, but for those that crashed', async () => {
      const { verdicts, results } = await run('--runner', runner, ...classes('Ordered', 'ReplayDies'));
      expect(verdicts).toEqual([
        ...['a passed', 'b crashed', 'c failed', 'd crashed', 'e passed'].map((each) => `Ordered#${each}`),
        ...['a passed', 'b crashed', 'executionError crashed', 'c not-run'].map((each) => `ReplayDies#${each}`),
      ]);
      expect(results.filter(({ stdout }) => stdout).map(({ name, stdout }) => [name, stdout])).toEqual([['a', 'a\n']]);
    });

    test('one around the tests belongs to the class', async () => {
      const names = ['SetUpDies', 'SetUpDies4', 'StaticDies', 'TearDownDies', 'Fine'];
      const { verdicts, status } = await run('--runner', runner, ...classes(...names));
      expect(verdicts.sort()).toEqual([
        'Fine#one passed',
        'SetUpDies#a not-run',
        'SetUpDies#b not-run',
        'SetUpDies#initializationError crashed',
        'SetUpDies4#a not-run',
        'SetUpDies4#initializationError crashed',
        'StaticDies#a not-run',
        'StaticDies#initializationError crashed',
        'TearDownDies#a passed',
        'TearDownDies#executionError crashed',
      ]);
      expect(status).toBe(1);
    });

    test('a full heap and a plain stack overflow are failures with hints', async () => {
      const { verdicts, result } = await run('--runner', runner, '--class', 'Memory', '--heap', '128m');
      expect(verdicts).toEqual(['Memory#a failed', 'Memory#b failed', 'Memory#c passed']);
      expect(result('Memory#a').failures[0].hint).toContain('--heap');
      expect(result('Memory#b').failures[0].hint).toContain('--stack-size');
    });
  });

  test('--no-replay resumes without the earlier methods', async () => {
    const { result } = await run('--class', 'Ordered', '--no-replay');
    expect(result('Ordered#e').failures[0]).toMatchObject({ expected: 'ac', actual: '' });
  });

  test('selecting one method of an ordered class replays, and says so', async () => {
    const { verdicts, text } = await run('--class', 'Logs#c', '--logcat');
    expect(verdicts).toEqual(['Logs#c passed']);
    expect(text).toMatch(/note: .*--no-replay[^]*from a/);
  });

  test('run-time cases go on with the next', async () => {
    const { verdicts } = await run(...classes('Cases', 'Cases4'));
    expect(verdicts).toEqual([
      ...['a[1] passed', 'a[2] crashed', 'a[3] passed', 'a[4] crashed'].map((each) => `Cases#${each}`),
      ...['b[1] crashed', 'b[2] passed', 'b[3] passed'].map((each) => `Cases#${each}`),
      ...['c[1] crashed', 'c[2] passed', 'd passed'].map((each) => `Cases#${each}`),
      ...['a[0] passed', 'a[1] crashed', 'a[2] passed'].map((each) => `Cases4#${each}`),
    ]);
  });

  test.each(['spec', 'junit'])('a crash in a case, in its source or in a nested class under %s', async (runner) => {
    const { verdicts } = await run('--runner', runner, '--class', 'Tree');
    expect(verdicts).toEqual([
      ...['a[1] passed', 'a[2] crashed', 'a[3] passed', 'b[1] passed', 'b crashed'].map((each) => `Tree#${each}`),
      ...['c[1] crashed', 'c[2] crashed', 'd passed'].map((each) => `Tree$Inner#${each}`),
    ]);
  });

  test('ConsoleLauncher reports the cases behind a crash as one that was not run', async () => {
    const { verdicts } = await run('--runner', 'console', '--class', 'Cases#a');
    expect(verdicts).toEqual(['Cases#a[1] passed', 'Cases#a[2] crashed', 'Cases#a not-run']);
  });

  test('one outside any test fails the run', async () => {
    const { verdicts, status } = await run('--class', 'HookDies');
    expect(verdicts).toEqual(['HookDies#a passed', 'artrun#vmError crashed']);
    expect(status).toBe(1);
  });

  test('restarts are bounded', async () => {
    const { verdicts, text, status } = await run('--class', 'Ordered', '--max-restarts', '1');
    expect(verdicts.slice(3)).toEqual(['Ordered#d crashed', 'Ordered#e not-run']);
    expect(text).toContain('the limit of 1 restart');
    expect(status).toBe(1);
  });

  test('two runs that crash at once each get their own crash', async () => {
    const meet = (mine, other, segv) =>
      run('--class', 'Meets', `-Dmine=/data/local/tmp/${mine}`, `-Dother=/data/local/tmp/${other}`, `-Dsegv=${segv}`);
    const runs = await Promise.all([meet('one', 'two', true), meet('two', 'one', false)]);
    expect(runs.map(({ result }) => result('Meets#a').crash.signal)).toEqual(['SIGSEGV', 'SIGABRT']);
    expect(runs.map(({ result }) => result('Meets#a').crash.frames.length > 0)).toEqual([true, true]);
  });
});
