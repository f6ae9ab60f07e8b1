// Known failures, from the file through a real ledger and back into the file.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { resultsIn } from '../../../src/events/passes.js';
import { KnownFailures } from '../../../src/features/known-failures/known-failures.js';
import { parseKnownFile } from '../../../src/features/known-failures/known-file.js';
import { Ledger } from '../../../src/run/ledger/ledger.js';
import { specUnit } from '../../fixtures/scripted-vm.js';
import { project } from '../../support/cli.js';

const DEVICES = { d: [30, 'x86_64'], old: [26, 'x86_64'], arm: [30, 'arm64-v8a'] };
const failures = [{ type: 'a.Boom', message: 'no', trace: 'a.Boom: no', isAssertion: false }];
const entry = (name, more = {}) => ({ test: `T#${name}`, reason: 'why', ...more });
const listOf = (...entries) => JSON.stringify({ failures: entries });

/** `verdicts` are those of a job's tests by name, or of the class's `setUp`. Each device runs the class. */
async function run(text, verdictsByDevice, { updates = false, retries = 0, tests = [], partial = false } = {}) {
  const path = join(project(), 'known.json');
  if (text !== undefined) writeFileSync(path, text);
  const known = new KnownFailures(path, updates);
  const [events, units] = [[], []];
  for (const [device, { setUp, ...verdicts }] of Object.entries(verdictsByDevice)) {
    const [apiLevel, abi] = DEVICES[device];
    known.write([{ type: 'device-joined', at: 0, device: { serial: device, model: '', apiLevel, abi } }]);
    const planned = new Set([...Object.keys(verdicts).map((name) => name.replace(/\[.*/, '')), ...tests]);
    units.push({ ...specUnit('T', [...planned]), partial });
    const ledger = new Ledger(units.at(-1), { retries, replay: true, known: known.reasonFor });
    const attempt = (verdict) => ({ verdict, durationMs: 1, device, ...(verdict === 'failed' && { failures }) });
    const found = (name) => ({ className: 'T', name, key: name || '[T]' });
    const facts = setUp
      ? [{ kind: 'scope', phase: 'set-up', scope: found(''), attempt: attempt(setUp) }]
      : Object.entries(verdicts).map(([name, each]) => ({
          kind: 'outcome',
          test: found(name),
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
    const { events, results } = await run(listOf(entry('a')), { d: { a: verdict } }, { retries: 2 });
    expect(events).toHaveLength(1);
    expect(results).toMatchObject([{ verdict: 'skipped', known: { reason: 'why', verdict } }]);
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
    const same = [entry('still'), entry('unrun'), entry('skips'), entry('a', { api: 26 }), entry('a', { abi: 'x86' })];
    const text = listOf(entry('a'), ...same, entry('b', { api: '28+' }));
    expect(
      await updated(text, { d: { a: 'passed', b: 'passed', still: 'failed', skips: 'skipped', fresh: 'failed' } }),
    ).toEqual([...same, entry('b', { api: '28-29, 31+' }), { test: 'T#fresh', api: 30, reason: 'Boom: no' }]);
  });

  test('tells devices apart by level, and by ABI only where that matters', async () => {
    const verdicts = {
      d: { a: 'failed', b: 'failed' },
      old: { a: 'failed', b: 'passed' },
      arm: { a: 'failed', b: 'passed' },
    };
    expect(await updated(undefined, verdicts)).toEqual([
      { test: 'T#a', api: '26, 30', reason: 'Boom: no' },
      { test: 'T#b', api: 30, abi: 'x86_64', reason: 'Boom: no' },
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
