// Events for the reporters' tests.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { EventLogReporter } from '../../../src/report/saved/event-log.js';
import { addToTotals, emptyTotals, failsRun } from '../../../src/events/totals.js';

export const DEVICE = 'emulator-5554';

/** Markup, workflow commands and bad characters, for every place that takes a test's text. */
export const HOSTILE =
  'a]]>b]]>c </script><script>window.hacked=1</script><!-- style --><img src=x onerror="window.hacked=1">' +
  '&amp; $& \0\x07\ufffe \ud800 😀 \u2028\n\n# heading\n```\n::error::forged\r  ::stop-commands::x\n##[error]forged %0A';

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'artrun report é '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function pass(name, more = {}) {
  return { className: 'com.example.MathTest', name, verdict: 'passed', durationMs: 1.234, device: DEVICE, ...more };
}

export function thrown(message, frames = ['com.example.MathTest.adds(MathTest.java:7)'], more = {}) {
  const failure = { type: 'java.lang.AssertionError', message, isAssertion: true, ...more };
  return { ...failure, trace: `${failure.type}: ${message}\n${frames.map((frame) => `\tat ${frame}\n`).join('')}` };
}

export function failure(message = 'wrong', more = {}) {
  return { verdict: 'failed', durationMs: 2, device: DEVICE, failures: [thrown(message)], ...more };
}

export function logLine(message) {
  return { time: 1767225600123.5, pid: 41, tid: 42, level: 'I', tag: 'Math', message };
}

export const CRASH = {
  verdict: 'crashed',
  durationMs: 310,
  device: DEVICE,
  reason: 'null dereference (SIGSEGV)',
  crashReport: 'C:\\elsewhere\\run\\crashes\\1.txt',
  crash: {
    kind: 'native',
    signal: 'SIGSEGV',
    frames: [{ file: '/data/local/tmp/libmath.so', symbol: 'checksum' }],
    diagnosis: { kind: 'null-dereference', summary: 'null dereference (SIGSEGV)', hint: 'look for a null pointer' },
  },
};

/** One result of each kind. */
export function mixedResults() {
  const error = thrown('closed', undefined, { type: 'java.io.IOException', isAssertion: false });
  const unequal = thrown('expected: <4> but was: <5>', undefined, { expected: '4', actual: '5' });
  return [
    pass('constructor'),
    pass('__proto__', { durationMs: 0.001 }),
    pass('prints', { stdout: 'hello\n', stderr: 'careful\n', displayName: 'prints a greeting' }),
    pass('adds', failure('', { failures: [unequal, error], stdout: 'adding\n', log: [logLine('carry lost')] })),
    pass('reads', failure('', { failures: [error], earlierAttempts: [CRASH, failure('first')] })),
    pass('segfaults', CRASH),
    pass('hangs', {
      verdict: 'timed-out',
      durationMs: 120000,
      reason: 'no result in 120 s',
      threads: '"main" WAITING',
    }),
    pass('wobbles', { earlierAttempts: [CRASH, failure('unlucky', { stdout: 'second try\n' })] }),
    pass('later', { verdict: 'skipped', durationMs: 0, reason: 'needs a Context' }),
    {
      className: 'com.example.Outer$Inner',
      name: 'cases[2]',
      verdict: 'not-run',
      durationMs: 0,
      reason: 'interrupted',
    },
  ];
}

/** A whole run with these results, each class taking a second. */
export function runOf(results, started = {}) {
  const totals = emptyTotals();
  const classes = [...new Set(results.map(({ className }) => className))];
  for (const result of results) addToTotals(totals, result);
  const place = (className, at) => ({ at, className, device: DEVICE, lane: 0 });
  return [
    {
      type: 'run-started',
      startedAt: '2026-01-01T00:00:00.000Z',
      tests: results.length,
      classes: classes.length,
      eachDevice: false,
      failOnFlaky: false,
      rerun: ['artrun', 'test'],
      ...started,
    },
    { type: 'device-joined', at: 0, device: { serial: DEVICE, model: 'Emulator', apiLevel: 30, abi: 'x86_64' } },
    ...classes.flatMap((className, index) => [
      { type: 'class-started', ...place(className, index * 1000), runner: 'spec' },
      ...results
        .filter((result) => result.className === className)
        .map((result) => ({ type: 'test-finished', result })),
      { type: 'class-finished', ...place(className, index * 1000 + 1000) },
    ]),
    {
      type: 'run-finished',
      durationMs: classes.length * 1000,
      totals,
      status: Number(failsRun(totals, started.failOnFlaky ?? false)),
    },
  ];
}

export async function feed(reporter, events) {
  for (const event of events) reporter.onEvent(event);
  await reporter.close();
}

export async function saveRun(folder, events) {
  await feed(new EventLogReporter(folder), events);
  return folder;
}

/** Whole numbers below a bound, the same for a seed. */
export function seeded(seed) {
  let state = seed;
  return (bound) => (state = (state * 48271) % 2147483647) % bound;
}

/** The lines that GitHub's runner would take for commands. */
export function workflowCommands(text) {
  return text.split(/\r\n|\r|\n/).filter((line) => /^[\s\u0085]*::/.test(line) || line.includes('##['));
}

/** A run whose coverage and profile have this text in every name. */
export function measuredRun(text) {
  const events = runOf([pass('a')]);
  const counts = { lines: [1, 2], branches: [0, 0], methods: [1, 1] };
  const coverage = { total: counts, parts: [{ name: text, ...counts }], folder: text, shortfalls: [text] };
  const hottest = [{ method: text, self: 9, total: 9 }];
  const profile = {
    totalMicroseconds: 9,
    hottest,
    calls: [
      [0, text, 9],
      [1, text, 9],
    ],
    traces: [text],
  };
  return [...events.slice(0, -1), { ...events.at(-1), coverage, profile }];
}
