import picocolors from 'picocolors';
import { describe, expect, test } from 'vitest';
import { migrated } from '../../../src/events/migrations.js';
import { TerminalReporter } from '../../../src/report/terminal/terminal.js';
import { trimFrames } from '../../../src/report/terminal/trim-frames.js';
import { valueDifference } from '../../../src/report/value-difference.js';
import { feed, runOf } from './sample-run.js';

async function shown(events, live?, showsFailed = false) {
  const lines = [];
  const console = { colors: picocolors.createColors(false), out: (text) => lines.push(text), error() {}, status() {} };
  await feed(new TerminalReporter(console, live, showsFailed), events);
  return lines.join('\n');
}

const traceOf = (header, ...frames) => [header, ...frames.map((frame) => `\tat ${frame}`)].join('\n');

function failed(name, trace, more = {}) {
  const [, type, message = ''] = /^([\w.$]+)(?:: (.*))?/.exec(trace);
  const failures = [{ type, message, trace, isAssertion: type.includes('Assertion'), ...more }];
  return { className: 'p.T', name, verdict: 'failed', durationMs: 1, device: 'd', failures };
}

describe('failures that share a cause', () => {
  test('are shown once, and counted', async () => {
    const missing = (name) => failed(name, traceOf('java.lang.NoSuchMethodError: No method m', `p.T.${name}(T.java)`));
    const text = await shown(runOf([...'abcdef'].map(missing)));
    expect(text.match(/^FAIL.*/gm)).toEqual(['FAIL  T#a']);
    expect(text).toContain(
      'SAME  5 more tests failed like T#a  NoSuchMethodError: No method m\n  T#b, T#c, T#d and 2 more',
    );
    expect(text).toContain('0 passed, 6 failed');
  });

  test('include the later uses of a class whose initialiser failed', async () => {
    const first = `java.lang.ExceptionInInitializerError\n${traceOf('Caused by: a.Boom: no', 'p.C.<clinit>(C.java:1)')}`;
    const later = traceOf('java.lang.NoClassDefFoundError: p.C', 'p.T.b(T.java:2)');
    expect(await shown(runOf([failed('a', first), failed('b', later)]))).toContain(
      '1 more test failed like T#a  Boom: no',
    );
  });

  test('are not those that only say the same in another place', async () => {
    const at = (name) =>
      failed(name, traceOf('java.lang.AssertionError', 'org.junit.Assert.fail(A)', `p.T.${name}(T)`));
    expect((await shown(runOf([at('a'), at('b')]))).match(/^(FAIL|SAME).*/gm)).toEqual(['FAIL  T#a', 'FAIL  T#b']);
  });
});

test('a thousand failures of many causes fit in 150 lines, with an example of the largest', async () => {
  const frames = (name) => Array.from({ length: 12 }, (_, index) => `p.T.${name}${index}(T.java:1)`);
  const each = (prefix, amount, header) =>
    Array.from({ length: amount }, (_, index) =>
      failed(prefix + index, traceOf(header(index), ...frames(prefix + index))),
    );
  const events = runOf([
    ...each('odd', 300, (n) => `a.Odd${'x'.repeat(n)}: no`),
    ...each('big', 700, (n) => `a.Big: at ${n}`),
  ]);
  const text = await shown(events);
  expect(text.split('\n').length).toBeLessThanOrEqual(150);
  expect(text).toMatch(/^FAIL {2}T#big0\n {2}a.Big: at 0[^]*699 more tests failed like T#big0/m);
  const counted = [...text.matchAll(/^(?:SAME|MORE) {2}(\d+)/gm)].reduce((sum, [, amount]) => sum + Number(amount), 0);
  expect(text.match(/^FAIL/gm).length + counted).toBe(1000);
  expect((await shown(events, undefined, true)).match(/^FAIL/gm)).toHaveLength(1000);
});

describe('framework frames', () => {
  const frames = ['io.kotest.a.B.c(B)', 'org.assertj.D.e(D)', 'p.T.a(T)', 'java.util.List.forEach(L)', 'p.T.b(T)'];
  const below = ['java.lang.reflect.Method.invoke(N)', 'org.testng.R.run(R)', 'java.lang.Thread.run(T)'];
  const trace = traceOf('E', ...frames, ...below);

  test('are counted, and the others stay', () => {
    expect(trimFrames(trace, 'p.T', true).split('\n\t')).toEqual([
      ...['E', '... 2 framework frames', 'at p.T.a(T)', 'at java.util.List.forEach(L)', 'at p.T.b(T)'],
      '... 3 framework frames',
    ]);
  });

  test("stay where an error was thrown, and in the library's own tests", () => {
    expect(trimFrames(trace, 'p.T', false)).toContain('io.kotest.a.B.c');
    expect(trimFrames(trace, 'org.assertj.DTest', true)).toContain('org.assertj.D.e');
  });
});

describe('the difference between values', () => {
  test.each([
    ['1:05 AM', '1:05\u202fAM', 'character 5', '1:05[ ]AM', '1:05[\\u202f]AM'],
    ['a\nb\nc', 'a\nb\r\nc', 'line 2, column 2', 'a\\nb[]\\nc', 'a\\nb[\\r]\\nc'],
    ['a', 'a ', 'character 2', 'a[]', 'a[ ]'],
    ['pat', 'p\u0430t', 'character 2', 'p[a]t', 'p[\\u0430]t'],
    ['😀', '😁', 'character 1', '[\\ud83d\\ude00]', '[\\ud83d\\ude01]'],
    [`${'x'.repeat(99)}1`, `${'x'.repeat(99)}2`, 'character 100', `…${'x'.repeat(24)}[1]`, `…${'x'.repeat(24)}[2]`],
  ])('of %j and %j', (left, right, place, expected, actual) => {
    expect(valueDifference(left, right)).toEqual({ place, expected, actual });
  });

  test('is marked only where it is hard to see', async () => {
    const of = (expected, actual) => shown(runOf([failed('a', 'a.AssertionError', { expected, actual })]));
    expect(await of('4', '5')).not.toContain('differ');
    expect(await of('a b', 'a\u00a0b')).toContain('they differ at character 2:\n      - a[ ]b\n      + a[\\u00a0]b');
  });
});

test('known failures are counted by reason, and not shown', async () => {
  const known = { ...failed('a', 'a.Boom'), verdict: 'skipped', known: { reason: 'no AWT', verdict: 'failed' } };
  expect(await shown(runOf([known]))).toMatch(/^KNOWN {2}T#a {2}no AWT\n0 passed, 1 skipped \(1 known failure\)/);
});

test('passes are listed only on request', async () => {
  const events = runOf([{ className: 'p.T', name: 'a', verdict: 'passed', durationMs: 12 }]);
  expect(await shown(events, { rerun: [] })).not.toContain('PASS');
  expect(await shown(events, { rerun: [], showsPassed: true })).toContain('PASS  T#a  12 ms');
});

describe('the comparison with the JVM', () => {
  const differences = (amount) =>
    Array.from({ length: amount }, (_, index) => ({
      test: { className: 'p.T', name: `t${index}` },
      art: failed('a', 'a.E'),
    }));
  const ending = (...comparisons) => {
    const events = runOf([]);
    return shown(
      events.toSpliced(-1, 0, ...comparisons.map((each) => ({ type: 'jvm-compared', compared: 900, ...each }))),
    );
  };

  test('fits a screen, and counts what it leaves out', async () => {
    const causes = differences(200).map((_, index) => ({ kind: 'k', title: `c${index}`, differences: [index] }));
    const text = await ending({ differences: differences(200), causes, failedOnBoth: 2 });
    expect(text.split('\n').length).toBeLessThan(36);
    expect(text).toMatch(/185 {2}in 185 more groups.*\n200 of 900 verdicts differ .*; 2 tests fail on both\n/);
  });

  test('joins the causes of merged shards', async () => {
    const shard = { differences: differences(2), causes: [{ kind: 'k', title: 'why', differences: [0, 1] }] };
    expect(await ending(shard, shard)).toMatch(/4 {2}why\n.*T#t0, T#t1 and 2 more\n4 of 1,800 verdicts/);
  });

  test('is shown for an old log, which has no causes', async () => {
    expect(await ending(migrated({ type: 'jvm-compared', differences: differences(3) }))).toContain(
      '3  no known cause; failed on ART, absent on the JVM',
    );
  });
});
