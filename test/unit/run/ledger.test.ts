// The ledger's rules, one at a time: retries, replay, and tests that do not turn up.
import { describe, expect, test } from 'vitest';
import { resultsIn } from '../../../src/events/passes.js';
import { specCalls } from '../../../src/execute/runner/wire/spec-job.js';
import { Ledger } from '../../../src/run/ledger/ledger.js';
import { specUnit } from '../../fixtures/scripted-vm.js';

const found = (name, key = name) => ({ className: 'T', name, key });
const attempt = (verdict) => ({ verdict, durationMs: 1 });
const isDeath = (verdict) => verdict === 'crashed' || verdict === 'timed-out';
const passed = (...names) => ({ kind: 'passed', className: 'T', names, microseconds: names.map(() => 1) });
const outcome = (name, verdict, more) => ({
  kind: 'outcome',
  test: found(name),
  attempt: attempt(verdict),
  isFatal: isDeath(verdict),
  ...more,
});
const scope = (phase, verdict, name = '') => ({
  kind: 'scope',
  phase,
  scope: found(name, `[${name}]`),
  attempt: attempt(verdict),
  isFatal: isDeath(verdict),
});

function ledgerOf(tests, unit = {}, rules = {}) {
  const ledger = new Ledger({ ...specUnit('T', tests), ...unit }, { retries: 0, replay: true, ...rules });
  const events = [];
  const lines = (some) =>
    some
      .flatMap(resultsIn)
      .map(({ name, earlierAttempts = [], verdict }) =>
        [name, ...earlierAttempts.map((each) => each.verdict), verdict].join(' '),
      );
  /** Plays one job, which a death cuts off, and returns its results. */
  const job = (...facts) => {
    const how = facts.some(({ isFatal }) => isFatal) ? 'cut-off' : 'wholly';
    const made = [{ kind: 'job-started' }, ...facts, { kind: 'job-finished', how }].flatMap((fact) =>
      ledger.apply(fact, 'd'),
    );
    events.push(...made);
    return lines(made);
  };
  const calls = () => {
    const { tests, wanted } = specCalls(ledger.nextJob());
    return tests.map((name) => (wanted?.has(name) === false ? `(${name})` : name)).join(' ');
  };
  return { ledger, events, job, calls, abandon: () => lines(ledger.abandon(attempt('not-run'))) };
}

test('a batch of passes leaves as one pack, with the same arrays', () => {
  const { ledger, events, job } = ledgerOf(['a', 'b']);
  const fact = passed('a', 'b');
  job(fact);
  expect(events).toHaveLength(1);
  expect(events[0].names).toBe(fact.names);
  expect(ledger.nextJob()).toBeUndefined();
});

describe('retries', () => {
  test('only what failed is tried again, and each attempt is kept', () => {
    const { ledger, job, calls } = ledgerOf(['a', 'b', 'c'], {}, { retries: 2 });
    expect(job(passed('a'), outcome('b', 'failed'), outcome('c', 'failed'))).toEqual(['a passed']);
    expect(calls()).toBe('b c');
    expect(job(passed('b'), outcome('c', 'crashed'))).toEqual(['b failed passed']);
    expect(calls()).toBe('c');
    expect(job(outcome('c', 'failed'))).toEqual(['c failed crashed failed']);
    expect(ledger.isFinished).toBe(true);
  });

  test.each([
    ['is skipped', [outcome('a', 'skipped')]],
    ['does not turn up', []],
  ])('a failure stands if its retry %s', (_, facts) => {
    const { job } = ledgerOf(['a'], {}, { retries: 3 });
    job(outcome('a', 'failed'));
    expect(job(...facts)).toEqual(['a failed']);
  });

  test('a failure stands if the run ends before its retry', () => {
    const { job, abandon } = ledgerOf(['a', 'b'], {}, { retries: 1 });
    job(outcome('a', 'crashed'));
    expect(abandon()).toEqual(['b not-run', 'a crashed']);
  });

  test('a test is known by its key, so a namesake that passes does not clear its failure', () => {
    const { job } = ledgerOf([], { opaque: true }, { retries: 1 });
    job(outcome('a', 'failed', { test: found('a', 'first') }));
    expect(job({ ...passed('a'), keys: ['second'] })).toEqual(['a passed', 'a failed']);
  });

  test('a set-up is retried with the tests behind it, and a tear-down is not', () => {
    const { ledger, job, calls } = ledgerOf(['a'], {}, { retries: 1 });
    const behind = { kind: 'passed-over', test: found('a'), attempt: attempt('not-run') };
    expect(job(behind, scope('set-up', 'failed'))).toEqual([]);
    expect(calls()).toBe('a');
    expect(job(passed('a'), scope('tear-down', 'failed'))).toEqual([
      'a passed',
      'executionError failed',
      'initializationError failed passed',
    ]);
    expect(ledger.isFinished).toBe(true);
  });
});

describe('replay', () => {
  const ORDERED = { state: 'ordered' };

  test('the tests before the rest run again, but for one that ended the VM', () => {
    const { job, calls } = ledgerOf(['a', 'b', 'c', 'd'], ORDERED);
    job(passed('a'), outcome('b', 'failed'), outcome('c', 'crashed'));
    expect(calls()).toBe('(a) (b) d');
    expect(job(outcome('b', 'failed', { replayed: true }), passed('d'))).toEqual(['d passed']);
  });

  test.each([
    ['an independent class', {}, {}],
    ['--no-replay', ORDERED, { replay: false }],
  ])('there is none for %s', (_, unit, rules) => {
    const { job, calls } = ledgerOf(['a', 'b', 'c'], unit, rules);
    job(passed('a'), outcome('b', 'crashed'));
    expect(calls()).toBe('c');
  });

  test('a retry replays only what comes before it', () => {
    const { job, calls } = ledgerOf(['a', 'b', 'c'], ORDERED, { retries: 1 });
    job(passed('a'), outcome('b', 'failed'), passed('c'));
    expect(calls()).toBe('(a) b');
  });

  test('a death in it ends the class', () => {
    const { ledger, job } = ledgerOf(['a', 'b', 'c'], ORDERED);
    job(passed('a'), outcome('b', 'crashed'));
    expect(job(outcome('a', 'crashed', { replayed: true }))).toEqual(['executionError crashed', 'c not-run']);
    expect(ledger.isFinished).toBe(true);
  });
});

describe('a planned test that does not turn up', () => {
  test.each([
    ['is not run', {}, {}, ['b not-run']],
    ['is not run if the user named it in an opaque class', { opaque: true, partial: true }, {}, ['b not-run']],
    ["is skipped if a filter of the project's may have taken it", { filtered: true }, {}, ['b skipped']],
    ["is skipped if ConsoleLauncher's may have", {}, { isFiltered: true }, ['b skipped']],
  ])('%s', (_, unit, rules, expected) => {
    expect(ledgerOf(['a', 'b'], unit, rules).job(passed('a'))).toEqual(['a passed', ...expected]);
  });

  test("is named in a notice if it was only the plan's guess about a custom runner", () => {
    const { events, job } = ledgerOf(['a', 'b'], { opaque: true });
    expect(job(passed('a'))).toEqual(['a passed']);
    expect(events.at(-1)).toEqual({ type: 'notice', message: 'the runner of T does not run T#b' });
  });
});

test('one result stands for the unknown rest of an opaque class that is cut short', () => {
  const { job, abandon } = ledgerOf(['a'], { opaque: true });
  job(outcome('a', 'crashed'));
  expect(abandon()).toEqual(['remainingTests not-run']);
});

test('a job that dies again without having settled anything is the last', () => {
  const { ledger, job } = ledgerOf(['a', 'b'], { opaque: true });
  job(passed('a'), scope('tear-down', 'crashed'));
  expect(job(scope('tear-down', 'crashed'))).toEqual(['executionError[2] crashed', 'b not-run']);
  expect(ledger.isFinished).toBe(true);
});

test("a skip of one run of a parameterised class leaves the class's other tests owed", () => {
  const { ledger, job } = ledgerOf(['a', 'b'], { opaque: true }, { isolatesTests: true });
  expect(job(scope('set-up', 'skipped'), passed('a[1]'))).toEqual(['a[1] passed']);
  expect(ledger.nextJob().want).toEqual({ only: [{ className: 'T', name: 'b' }] });
});

test.each([
  ['test', (name) => outcome(name, 'failed')],
  ['container', (name) => scope('cases', 'failed', name)],
])('retries end although a failing %s has a new key in every VM', (_, failure) => {
  const { ledger, job } = ledgerOf([], { opaque: true }, { retries: 1 });
  const results = [];
  for (let round = 0; round < 20 && !ledger.isFinished; round++) results.push(...job(failure(`n${round}`)));
  expect([ledger.isFinished, results.every((line) => line.endsWith(' failed'))]).toEqual([true, true]);
});

test('a suite of files in which no engine finds a test has not run', () => {
  expect(ledgerOf([], { opaque: true, engines: { mustFind: true } }).job()).toEqual(['remainingTests not-run']);
  expect(ledgerOf([], { opaque: true, engines: { mustFind: true } }).job(passed('a'))).toEqual(['a passed']);
});
