// Known failures, from the file through a real ledger and back into the file.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { valueHider } from '../../../src/core/secrets.js';
import { resultsIn } from '../../../src/events/passes.js';
import { KnownFailures } from '../../../src/features/known-failures/known-failures.js';
import { parseKnownFile } from '../../../src/features/known-failures/known-file.js';
import { Ledger } from '../../../src/run/ledger/ledger.js';
import { specUnit } from '../../fixtures/scripted-vm.js';
import { project } from '../../support/cli.js';

const DEVICES = { d: [30, 'x86_64'], old: [26, 'x86_64'], arm: [30, 'arm64-v8a'] };
const failures = [{ type: 'a.Boom', message: 'no', trace: 'a.Boom: no', isAssertion: false }];
const BOOM = { reason: 'Boom: no', failure: 'Boom: no' };
const entry = (name, more = {}) => ({ test: `T#${name}`, reason: 'why', ...more });
const listOf = (...entries) => JSON.stringify({ failures: entries });

/** `verdicts` are those of a job's tests by name, or of the class's `setUp`. Each device runs the class. */
async function run(
  text,
  verdictsByDevice,
  { updates = false, retries = 0, tests = [], partial = false, define = [] } = {},
) {
  const path = join(project(), 'known.json');
  if (text !== undefined) writeFileSync(path, text);
  const known = new KnownFailures(path, updates);
  known.texts.hide = valueHider([{ define, env: [], runnerArg: [], vmArg: [] }]);
  const [events, units] = [[], []];
  for (const [device, { setUp, ...verdicts }] of Object.entries(verdictsByDevice)) {
    const [apiLevel, abi] = DEVICES[device];
    known.write([{ type: 'device-joined', at: 0, device: { serial: device, model: '', apiLevel, abi } }]);
    const planned = new Set([...Object.keys(verdicts).map((name) => name.replace(/\[.*/, '')), ...tests]);
    units.push({ ...specUnit('T', [...planned]), partial });
    const ledger = new Ledger(units.at(-1), { retries, replay: true, known: known.reasonFor });
    const plain = (verdict) => ({ verdict, ...(verdict === 'failed' && { failures }) });
    const attempt = (how) => ({ durationMs: 1, device, ...(typeof how === 'string' ? plain(how) : how) });
    const found = (name) => ({ className: 'T', name, key: name || '[T]' });
    const facts = setUp
      ? [{ kind: 'scope', phase: 'set-up', scope: found(''), attempt: attempt(setUp) }]
      : Object.entries(verdicts).map(([name, each]) => ({
          kind: 'outcome',
          test: { ...found(name), displayName: each.row },
          attempt: attempt(each),
        }));
    for (const fact of [{ kind: 'job-started' }, ...facts, { kind: 'job-finished', how: 'wholly' }]) {
      events.push(...ledger.apply(fact, device));
    }
  }
  known.write(events);
  const notices = await known.conclude(units);
  const results = events.flatMap(resultsIn);
  const written = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  return { events, results, notices, written, verdicts: results.map(({ name, verdict }) => `${name} ${verdict}`) };
}

const updated = async (text, verdicts, options = {}) =>
  JSON.parse((await run(text, verdicts, { ...options, updates: true })).written).failures;

describe('in a run', () => {
  test.each(['failed', 'crashed', 'timed-out'])('a listed test that %s is skipped, with no retry', async (verdict) => {
    const reason = 'crashes or hangs';
    const { events, results } = await run(listOf(entry('a', { reason })), { d: { a: verdict } }, { retries: 2 });
    expect(events).toHaveLength(1);
    expect(results).toMatchObject([{ verdict: 'skipped', known: { reason, verdict } }]);
  });

  test('no other test is excused', async () => {
    const text = listOf(entry('a'), entry('c'), entry('d[1]'), entry('e[*]'), {
      test: 'p.T#b',
      reason: 'another class',
    });
    const names = ['ab', 'b', 'c[1]', 'd[1]', 'd[10]', 'e[1][2]'];
    const { results } = await run(text, { d: Object.fromEntries(names.map((name) => [name, 'failed'])) });
    expect(results.filter(({ known }) => known).map(({ name }) => name)).toEqual(['d[1]', 'e[1][2]']);
  });

  test.each([
    [{ api: 30 }, 'skipped'],
    [{ api: '26-29' }, 'failed'],
    [{ api: '24, 28-30' }, 'skipped'],
    [{ api: '31+' }, 'failed'],
    [{ api: '30+', abi: 'x86_64' }, 'skipped'],
    [{ abi: 'x86' }, 'failed'],
  ])('%j on API 30 and x86_64: %s', async (limits, verdict) => {
    expect((await run(listOf(entry('a', limits)), { d: { a: 'failed' } })).verdicts).toEqual([`a ${verdict}`]);
  });

  test('a test behind a known set-up is excused only if it is listed too', async () => {
    const text = listOf(entry('initializationError'), entry('a'));
    const { verdicts } = await run(text, { d: { setUp: 'failed' } }, { tests: ['a', 'b'] });
    expect(verdicts).toEqual(['initializationError skipped', 'a skipped', 'b not-run']);
  });

  test('a listed test that went missing is not excused', async () => {
    const { verdicts } = await run(listOf(entry('*')), { d: { a: 'failed' } }, { tests: ['lost'] });
    expect(verdicts).toEqual(['a skipped', 'lost not-run']);
  });

  test('one that passes is reported, and the file is left alone', async () => {
    const text = listOf(entry('a'), entry('b'), entry('initializationError'), entry('absent'));
    const { notices, written } = await run(text, { d: { a: 'passed', b: 'failed' } });
    expect(notices).toEqual([
      expect.stringContaining('2 known failures now pass on API 30, x86_64: T#a, T#initializationError;'),
    ]);
    expect(written).toBe(text);
  });
});

describe('an entry excuses its own failure', () => {
  const thrown = (message, type = 'a.Boom', frames = []) => {
    const trace = [`${type}: ${message}`, ...frames.map((frame) => `\tat ${frame}`)].join('\n');
    return { verdict: 'failed', failures: [{ type, message, trace, isAssertion: false }] };
  };
  const bare = (check, line) =>
    thrown('', 'java.lang.AssertionError', [
      'org.junit.Assert.fail(Assert.java:1)',
      `org.junit.Assert.${check}(Assert.java:2)`,
      `p.T.a(T.java:${line})`,
    ]);
  const crash = (signal, symbol) => ({
    verdict: 'crashed',
    reason: 'native crash',
    crash: { signal, diagnosis: { kind: 'unknown' }, frames: [{ symbol }] },
  });
  const verdictAfter = async (before, after, name = 'a') => {
    const { written } = await run(undefined, { d: { [name]: before } }, { updates: true });
    return (await run(written, { d: { [name]: after } })).results[0].verdict;
  };

  test.each([
    ['was p.Foo@1b6d3586', 'was p.Foo@4554617'],
    ['at 0x7f3a1c000b20', 'at 0x7a0000001111'],
    ['sum 9f86d081884c7d65', 'sum 60303ae22b998861'],
    ['id 123e4567-e89b-12d3-a456-426614174000', 'id 00000000-1111-2222-3333-444444444444'],
    ['at 2026-01-02T03:04:05.678Z', 'at 2027-11-12T13:14:15Z'],
    ['at Fri Jan 01 06:00:00 UTC 2027', 'at Sat Feb 06 16:10:00 UTC 2027'],
    ['at 1798784499236, after 12 ms', 'at 1798784500001, after 130 ms'],
    [
      'no /data/local/tmp/artrun/runs/41/work/junit1234567890123/a',
      'no /data/local/tmp/artrun/runs/977/work/junit98765432109/a',
    ],
    ['127.0.0.1:41234 on pool-1-thread-2', '127.0.0.1:5123 on pool-3-thread-1'],
  ])('%s is %s', async (before, after) => {
    expect(await verdictAfter(thrown(before), thrown(after))).toBe('skipped');
  });

  test.each([
    ['another value', thrown('expected:<1> but was:<2>'), thrown('expected:<1> but was:<3>')],
    ['another large value', thrown('was 123456789'), thrown('was 123456780')],
    ['another type', thrown('no'), thrown('no', 'a.Bang')],
    ['another second line', thrown('Expecting:\n  1'), thrown('Expecting:\n  2')],
    ['another end of a long message', thrown(`${'x '.repeat(200)}a`), thrown(`${'x '.repeat(200)}b`)],
    ['another assertion', bare('assertTrue', 3), bare('assertNotNull', 3)],
    ['a crash', thrown('no'), crash('SIGSEGV', 'f')],
    ['a time-out', thrown('no'), 'timed-out'],
    ['a crash elsewhere', crash('SIGSEGV', 'f'), crash('SIGSEGV', 'g')],
  ])('and not %s', async (_, before, after) => {
    expect(await verdictAfter(before, before)).toBe('skipped');
    expect(await verdictAfter(before, after)).toBe(after.verdict ?? after);
  });

  test('on any line, and not in another row', async () => {
    expect(await verdictAfter(bare('assertTrue', 3), bare('assertTrue', 9))).toBe('skipped');
    const row = (name) => ({ ...thrown('no'), row: `[2] ${name}` });
    expect(await verdictAfter(row('x'), row('x'), 'a[2]')).toBe('skipped');
    expect(await verdictAfter(row('x'), row('y'), 'a[2]')).toBe('failed');
  });

  test.each([
    ['why', 'crashed', 'crashed'],
    ['NoSuchMethodError: abort', 'crashed', 'crashed'],
    ['hangs', 'crashed', 'crashed'],
    ['SIGABRT in the JIT', 'crashed', 'crashed'],
    ['SIGSEGV in the JIT', 'crashed', 'skipped'],
    ['native crash', 'crashed', 'skipped'],
    ['TimeoutException: timed out', 'timed-out', 'timed-out'],
    ['times out', 'timed-out', 'skipped'],
  ])('with only the reason "%s", a test that %s is %s', async (reason, how, verdict) => {
    const a = how === 'crashed' ? crash('SIGSEGV', 'f') : how;
    expect((await run(listOf(entry('a', { reason })), { d: { a } })).verdicts).toEqual([`a ${verdict}`]);
  });

  test('an update completes an entry, and replaces one whose failure has changed', async () => {
    const text = listOf(entry('a'), entry('b', { failure: 'Boom: old' }), entry('c[*]'));
    const verdicts = { d: { a: 'failed', b: 'failed', 'c[1]': thrown('one'), 'c[2]': thrown('two') } };
    expect((await run(text, verdicts)).notices).toEqual([
      expect.stringMatching(/^1 listed test fails in a new way.*T#b;/),
    ]);
    expect(await updated(text, verdicts)).toEqual([
      entry('a', { failure: 'Boom: no' }),
      entry('c[*]', { failure: ['Boom: one', 'Boom: two'] }),
      { test: 'T#b', api: 30, ...BOOM },
    ]);
  });

  test('a reason says where a bare assertion failed, and holds no secret', async () => {
    const verdicts = { d: { a: bare('assertTrue', 3), b: thrown('bad key hunter2') } };
    const { written } = await run(undefined, verdicts, { updates: true, define: ['key=hunter2'] });
    expect(written).not.toContain('hunter2');
    expect(JSON.parse(written).failures.map(({ reason }) => reason)).toEqual([
      'AssertionError from assertTrue in T.a(T.java:3)',
      'Boom: bad key <hidden>',
    ]);
  });
});

describe('--update-known', () => {
  test.each(['failed', 'crashed'])('makes a class whose set-up %s green', async (setUp) => {
    const { written } = await run(undefined, { d: { setUp } }, { tests: ['a'], updates: true });
    const { verdicts } = await run(written, { d: { setUp } }, { tests: ['a'] });
    expect(verdicts).toEqual(['initializationError skipped', 'a skipped']);
  });

  test('does not list a test that went missing, and says so', async () => {
    const { written, notices } = await run(undefined, { d: { a: 'passed' } }, { tests: ['lost'], updates: true });
    expect([JSON.parse(written).failures, notices]).toEqual([
      [],
      [expect.stringContaining('1 result cannot be listed')],
    ]);
  });

  test('keeps reasons, other devices and tests that did not run', async () => {
    const same = [
      entry('still', { failure: 'Boom: no' }),
      entry('unrun'),
      entry('skips'),
      entry('a', { api: 26 }),
      entry('a', { abi: 'x86' }),
    ];
    const text = listOf(entry('a'), ...same, entry('b', { api: '28+' }));
    expect(
      await updated(text, { d: { a: 'passed', b: 'passed', still: 'failed', skips: 'skipped', fresh: 'failed' } }),
    ).toEqual([...same, entry('b', { api: '28-29, 31+' }), { test: 'T#fresh', api: 30, ...BOOM }]);
  });

  test('tells devices apart by level, and by ABI only where that matters', async () => {
    const verdicts = {
      d: { a: 'failed', b: 'failed' },
      old: { a: 'failed', b: 'passed' },
      arm: { a: 'failed', b: 'passed' },
    };
    expect(await updated(undefined, verdicts)).toEqual([
      { test: 'T#a', api: '26, 30', ...BOOM },
      { test: 'T#b', api: 30, abi: 'x86_64', ...BOOM },
    ]);
  });

  test('a wildcard goes only when its whole class has run', async () => {
    expect(await updated(listOf(entry('*')), { d: { a: 'passed' } }, { partial: true })).toEqual([entry('*')]);
    expect(await updated(listOf(entry('*')), { d: { a: 'passed' } })).toEqual([]);
  });

  test('keeps comments and line ends, after a byte order mark', async () => {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => `    ${JSON.stringify(entry(name))},`);
    const text = ['\ufeff// top', '{ "failures": [', a, '    // about b, mostly', `${b} // beside b`, c, '  ] }'].join(
      '\r\n',
    );
    const { written } = await run(text, { d: { a: 'passed', c: 'passed', 'n"\ufffd': 'failed' } }, { updates: true });
    expect(written).toMatch(/^\/\/ top\r\n[^]*\[\r\n {4}\/\/ about b, mostly\r\n.*, \/\/ beside b\r\n {4}\{ "test"/);
    expect(parseKnownFile(written, 'f').entries.map(({ test }) => test)).toEqual(['T#b', 'T#n"\ufffd']);
  });

  test.each([
    ['<<<<<<< HEAD\n', 'line 1: invalid symbol'],
    ['[]', 'no list of failures'],
    [listOf(entry('a', { apis: 30 })), 'unknown key "apis"'],
    [listOf(entry('a', { api: '30-26' })), '"api" cannot be "30-26"'],
    [listOf(entry('a', { abi: 'arm64' })), '"abi" cannot be "arm64"'],
    [listOf({ test: 'T', reason: 'why' }), 'Class#name'],
    [listOf({ test: 'T#a' }), 'T#a has no "reason"'],
    ['['.repeat(100_000), 'nested too deeply'],
  ])('refuses a bad file before the run (%#)', (text, message) => {
    expect(() => new KnownFailures(join(project({ 'k.json': text }), 'k.json'), true)).toThrow(message);
  });

  test('leaves a file that was damaged during the run', async () => {
    const path = join(project(), 'k.json');
    const known = new KnownFailures(path, true);
    writeFileSync(path, '{ half');
    await expect(known.conclude([])).rejects.toThrow('line 1');
    expect(readFileSync(path, 'utf8')).toBe('{ half');
  });
});
