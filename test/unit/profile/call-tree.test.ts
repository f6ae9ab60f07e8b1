import { expect, test } from 'vitest';
import { CallTree } from '../../../src/features/profile/call-tree.js';
import { readTraceFile, TraceError } from '../../../src/features/profile/trace-file.js';

const METHODS = ['a', 'b', 'c'];
const THREADS = { 1: 'artrun-tests', 2: 'pool-1-thread-2', 3: 'pool-1-thread-3', 4: 'artrun-commands' };

/** Each step is `[thread, '+a' or '-a', CPU time]`. */
function trace(steps, { version = 3, overflow = false } = {}) {
  const text = [
    ...['*version', version, `data-file-overflow=${overflow}`, 'clock=dual', '*threads'],
    ...Object.entries(THREADS).map((thread) => thread.join('\t')),
    '*methods',
    ...METHODS.map(
      (name, index) => `${index === 0 ? '0' : `0x${(4 * index).toString(16)}`}\tx.Y\t${name}\t()V\tY.java`,
    ),
    '*end\n',
  ].join('\n');
  const data = Buffer.alloc(32 + 14 * steps.length);
  data.write('SLOW');
  for (const [at, value] of [
    [4, version],
    [6, 32],
    [16, 14],
  ])
    data.writeUInt16LE(value, at);
  steps.forEach(([thread, step, time], index) => {
    const at = 32 + 14 * index;
    data.writeUInt16LE(thread, at);
    data.writeUInt32LE(4 * METHODS.indexOf(step[1]) + (step[0] === '+' ? 0 : 1), at + 2);
    data.writeUInt32LE(time >>> 0, at + 6);
    data.writeUInt32LE(1000 * index, at + 10);
  });
  return Buffer.concat([Buffer.from(text), data]);
}

function profileOf(...traces) {
  const tree = new CallTree();
  for (const bytes of traces) tree.addTrace(readTraceFile(bytes));
  return tree.toProfile([]);
}

const RECURSIVE = [
  [1, '+a', 0],
  [1, '+b', 10],
  [1, '+a', 30],
  [1, '-a', 70],
  [1, '-b', 75],
  [1, '+c', 100],
];

test('own time goes to the top of the stack, and recursion counts once in a total', () => {
  expect(profileOf(trace(RECURSIVE))).toEqual({
    totalMicroseconds: 100,
    hottest: [
      { method: 'x.Y.a', self: 75, total: 100 },
      { method: 'x.Y.b', self: 25, total: 65 },
    ],
    calls: [
      [0, 'artrun-tests', 100],
      [1, 'x.Y.a', 100],
      [2, 'x.Y.b', 65],
      [3, 'x.Y.a', 40],
    ],
    traces: [],
  });
});

test("each thread has its own clock, a pool's threads are one, and artrun's own are left out", () => {
  const steps = [
    [2, '+a', 500],
    [3, '+a', -5],
    [4, '+b', 0],
    [2, '-a', 520],
    [3, '-a', 5],
    [4, '-b', 900],
    [2, '-a', 990],
  ];
  expect(profileOf(trace(steps)).calls).toEqual([
    [0, 'pool-N-thread-N', 30],
    [1, 'x.Y.a', 30],
  ]);
});

test('saved profiles add up as their traces do', () => {
  const tree = new CallTree();
  for (const profile of [profileOf(trace(RECURSIVE)), profileOf(trace(RECURSIVE))]) tree.addProfile(profile);
  expect(tree.toProfile([])).toEqual(profileOf(trace(RECURSIVE), trace(RECURSIVE)));
});

test('a stack of any depth gives a tree of bounded size, and the method at its top', () => {
  const down = Array.from({ length: 100_000 }, () => [1, '+a', 0]);
  const { calls, hottest } = profileOf(trace([...down, [1, '+b', 0], [1, '-b', 50]]));
  expect([calls.length, hottest]).toEqual([401, [{ method: 'x.Y.b', self: 50, total: 50 }]]);
});

test('a trace that is cut anywhere is read as far as it goes, or refused', () => {
  const whole = trace(RECURSIVE);
  const outcomes = Array.from({ length: whole.length + 1 }, (_, length) => {
    try {
      return profileOf(whole.subarray(0, length)).totalMicroseconds;
    } catch (error) {
      return error instanceof TraceError ? 'refused' : error;
    }
  });
  expect([...new Set(outcomes)]).toEqual(['refused', 0, 10, 30, 70, 75, 100]);
});

test('a full buffer and an unknown version are told', () => {
  expect([true, false].map((overflow) => readTraceFile(trace([], { overflow })).isCutShort)).toEqual([true, false]);
  expect(() => readTraceFile(trace([], { version: 5 }))).toThrow('version 5');
});
