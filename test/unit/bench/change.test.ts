// The statistics of a comparison, on fixed data.
import { expect, test } from 'vitest';
import { changeBetween } from '../../../src/bench/change.js';
import { checkGate, compare, failsGate } from '../../../src/bench/comparison.js';
import { forkTimes } from '../../../src/bench/fork-times.js';
import { studentBound } from '../../../src/bench/student.js';
import { savedResult } from '../../fixtures/bench/benchmarks.js';

test.each([
  [0.99, 1, 63.657],
  [0.99, 2, 9.925],
  [0.99, 3, 5.841],
  [0.99, 8, 3.355],
  [0.95, 29, 2.045],
  [0.999, 120, 3.373],
])("t for %f and %i degrees of freedom is the tables' %f", (confidence, degrees, bound) => {
  expect(studentBound(confidence, degrees)).toBeCloseTo(bound, 3);
});

test('the interval is that of a pooled t-test on logarithms', () => {
  // The means differ by 1, the pooled variance is 0.01, and t is 4.604 for four degrees of freedom.
  const { ratio, interval } = changeBetween([0.9, 1, 1.1].map(Math.exp), [1.9, 2, 2.1].map(Math.exp), 0.05);
  const margin = 4.604 * Math.sqrt((0.01 * 2) / 3);
  expect([ratio, ...interval].map(Math.log)).toEqual([1, 1 - margin, 1 + margin].map((it) => expect.closeTo(it, 4)));
});

const STEADY = [100, 100.5, 99.5, 100.2, 99.8];
test.each([
  [2, 'slower'],
  [1.07, 'slower'],
  [1.05, 'unclear'],
  [1.03, 'same'],
  [1, 'same'],
  [0.5, 'faster'],
])('steady forks that take %f times as long are %s', (factor, verdict) => {
  const after = STEADY.map((time) => time * factor);
  expect(changeBetween(STEADY, after, 0.05).verdict).toBe(verdict);
});

test('with 10% of noise between five forks, a doubling is always found, and equal code all but never blamed', () => {
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const forks = (time) => Array.from({ length: 5 }, () => time * Math.exp(0.1 * normal()));
  const slower = (time, tolerance) =>
    Array.from({ length: 4000 }, () => changeBetween(forks(1), forks(time), tolerance)).filter(
      ({ verdict }) => verdict === 'slower',
    ).length;
  expect(slower(2, 0.05)).toBe(4000);
  expect(slower(1, 0.05)).toBeLessThan(10);
  // Without a tolerance, one side of a 99% interval errs once in 200.
  expect(slower(1, 0)).toSatisfy((alarms) => alarms > 8 && alarms < 35);
});

test('iterations that agree within each fork do not narrow the interval', () => {
  const run = (...times) => [savedResult(times.map((time) => Array(100).fill(time)))];
  expect(compare(run(100, 140, 100), run(140, 140, 140), 0.05).pairings).toMatchObject([
    { change: { verdict: 'unclear' } },
  ]);
});

test('every mode and unit becomes seconds for an operation', () => {
  expect(forkTimes(savedResult([[1, 3], [4]], {}, 'ms/op'))).toEqual([0.002, 0.004]);
  expect(forkTimes(savedResult([[400, 600]], {}, 'ops/ms'))).toEqual([2e-6]);
  const rawDataHistogram = [[[[1, 3]], [[5, 1]]]];
  expect(forkTimes({ primaryMetric: { scoreUnit: 's/op', rawDataHistogram } })).toEqual([2]);
  for (const wrong of [savedResult([[0]]), savedResult([[]]), savedResult([]), savedResult([[1]], {}, 'B/op')]) {
    expect(forkTimes(wrong)).toBeUndefined();
  }
});

test('half the throughput is twice the time, whatever the units', () => {
  const run = (scores, unit) => [savedResult(scores, { mode: 'thrpt' }, unit)];
  const { pairings } = compare(run([[2000], [2000]], 'ops/s'), run([[1], [1]], 'ops/ms'), 0.05);
  expect(pairings).toMatchObject([{ change: { ratio: expect.closeTo(2), verdict: 'slower' } }]);
});

test('results pair by name, parameters and runtime, and the gate passes nothing that it could not judge', () => {
  const named = (benchmark, more = {}, times = [[1], [1]]) => savedResult(times, { benchmark, ...more });
  const before = [
    named('same', { params: { a: '1', b: '2', 'artrun.runtime': 'jit' } }),
    named('threads'),
    named('batch'),
    named('oneFork', {}, [[1]]),
    named('moved', { artrun: undefined }),
  ];
  const after = [
    named('same', { params: { b: '2', a: '1' } }),
    named('threads', { threads: 2 }),
    named('batch', { measurementBatchSize: 2 }),
    named('oneFork'),
    named('moved'),
  ];
  expect(
    compare(before, after, 0.05).pairings.map(
      (it) => `${it.result.benchmark} ${it.kind} ${failsGate(it, { cases: [] }, ['jit'])}`,
    ),
  ).toEqual([
    'same compared false',
    'threads unlike true',
    'batch unlike true',
    'oneFork compared true',
    'moved new false',
    'moved missing false',
  ]);
});

test.each([
  [{}, true],
  [{ includes: ['Plain.o'], modes: ['avgt'] }, true],
  [{ includes: ['(?i)plain'], cases: [{ params: { n: '2' } }] }, true],
  [{ includes: ['Other'] }, false],
  [{ excludes: ['one$'] }, false],
  [{ modes: ['thrpt'] }, false],
  [{ cases: [{ params: { n: '2' }, givenParams: ['n'] }] }, false],
])('with %j, a benchmark that only the baseline has fails the gate: %s', (plan, fails) => {
  const result = savedResult([[1]], { params: { n: '1' } });
  expect(failsGate({ kind: 'missing', result }, { cases: [], ...plan }, ['jit'])).toBe(fails);
});

test('a gate that could never close is refused beforehand', () => {
  const planned = (forks) => [{ benchmark: 'b.Plain.one', mode: 'avgt', forks }];
  const [one, two] = [[savedResult([[1]])], [savedResult([[1], [1]])]];
  expect(() => checkGate(two, planned(2), ['aot'])).toThrow('has nothing to judge');
  expect(() => checkGate(two, planned(1), ['jit'])).toThrow('has one fork in this run');
  expect(() => checkGate(one, planned(2), ['jit'])).toThrow('has one fork in the baseline');
  expect(() => checkGate(two, planned(2), ['aot', 'jit'])).not.toThrow();
});
