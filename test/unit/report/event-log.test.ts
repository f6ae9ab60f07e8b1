import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { UserError } from '../../../src/core/errors.js';
import { EventLogReporter } from '../../../src/report/saved/event-log.js';
import { readEventLog } from '../../../src/events/log-reader.js';
import {
  DEVICE,
  failure,
  HOSTILE,
  logLine,
  mixedResults,
  pass,
  runOf,
  saveRun,
  scratch,
  seeded,
} from './sample-run.js';

/** Never regenerate this: it stands for the logs that users have kept. */
const VERSION_1 = join(import.meta.dirname, '../../fixtures/event-log-v1/events.jsonl');
const saved = readFileSync(VERSION_1, 'utf8');

async function read(file) {
  const events = [];
  await readEventLog(file, (event) => events.push(event));
  return events;
}

function fileOf(content) {
  const file = join(scratch(), 'events.jsonl');
  writeFileSync(file, content);
  return file;
}

test('a run reads back as it was written, less its progress', async () => {
  const random = seeded(1);
  const passes = Array.from({ length: 3000 }, (_, index) =>
    pass(`t${index}`, {
      durationMs: random(1e8) / 1000,
      device: `d${index >> 9}`,
      ...(index > 2000 && { repetition: index >> 8 }),
    }),
  );
  const events = runOf([...passes, ...mixedResults(), pass(HOSTILE), pass('hostile', failure(HOSTILE))]);
  const transient = [
    { type: 'progress', message: 'pushing' },
    { type: 'live-log', device: DEVICE, entry: logLine('live') },
    { type: 'test-running', test: passes[0], device: DEVICE, lane: 0 },
  ];
  const file = join(await saveRun(scratch(), [...transient, ...events]), 'events.jsonl');
  expect(await read(file)).toStrictEqual(events);
  expect(readFileSync(file, 'utf8').split('\n').length).toBeLessThan(40);
});

test('results reach the disk within 100 ms, with no close', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const folder = scratch();
  const reporter = new EventLogReporter(folder);
  const events = runOf([pass('a'), pass('b')]).slice(0, -2);
  for (const event of events) reporter.onEvent(event);
  vi.advanceTimersByTime(100);
  expect(await read(join(folder, 'events.jsonl'))).toEqual(events);
  reporter.close();
});

test("logcat.txt has each line once, under its test's name", async () => {
  const attempt = failure('first', { log: [logLine('one')] });
  const id = { className: 'A', name: 'b' };
  const folder = await saveRun(scratch(), [
    { type: 'attempt-failed', test: id, attempt },
    {
      type: 'test-finished',
      result: { ...id, ...failure('second', { log: [logLine('two')], earlierAttempts: [attempt] }) },
    },
    { type: 'log', device: DEVICE, entries: [logLine('three')] },
  ]);
  expect(readFileSync(join(folder, 'logcat.txt'), 'utf8').split('\n').slice(1)).toEqual([
    '--------- A#b on emulator-5554',
    '01-01 00:00:00.123    41    42 I Math    : one',
    '01-01 00:00:00.123    41    42 I Math    : two',
    '--------- between tests on emulator-5554',
    '01-01 00:00:00.123    41    42 I Math    : three',
    '',
  ]);
});

test('a log of version 1 is still read', async () => {
  const results = (await read(VERSION_1)).flatMap((event) => event.result ?? []);
  expect(results.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    ...['constructor passed', '__proto__ passed', 'prints passed', 'adds failed', 'reads failed', 'segfaults crashed'],
    ...['hangs timed-out', 'wobbles passed', 'later skipped', 'cases[2] not-run'],
  ]);
  expect(results[0]).toEqual({
    className: 'com.example.MathTest',
    name: 'constructor',
    verdict: 'passed',
    durationMs: 1.234,
    device: DEVICE,
  });
});

test('a byte order mark and CRLF change nothing', async () => {
  expect(await read(fileOf(`\uFEFF${saved.replaceAll('\n', '\r\n')}`))).toEqual(await read(VERSION_1));
});

test('a log that is cut anywhere gives the events before the cut', async () => {
  const whole = await read(VERSION_1);
  for (let length = saved.indexOf('\n'); length < saved.length - 1; length += 97) {
    const events = await read(fileOf(saved.slice(0, length)));
    expect(events.length).toBeLessThan(whole.length);
    expect(events).toEqual(whole.slice(0, events.length));
  }
});

test.each([
  ['a newer version', saved.replace('"version":1', '"version":3'), /version 3.*up to version 2/],
  ['an empty file', '', /is empty/],
  ['another kind of file', '{"type":"click"}\n', /not an event log/],
  ['a torn line in the middle', saved.replace('"verdict":"failed"', '"verdict":"fai'), /line 7: it is not JSON/],
  ['a lost line', saved.replace(/.*"name":"adds".*\n/, ''), /do not add up/],
  ['a changed verdict', saved.replace('"verdict":"failed"', '"verdict":"passed"'), /do not add up/],
  ['an unknown verdict', saved.replace('"verdict":"failed"', '"verdict":"fine"'), /line 7: .*verdict/],
  ['a result whose type is garbled', saved.replace('"test-finished"', '"constructor"'), /do not add up/],
  ['a line without a type', saved.replace('"type":"test-finished",', ''), /no event/],
  ['two logs in one file', saved + saved, /damaged/],
])('%s is an error', async (_, content, message) => {
  const error = await read(fileOf(content)).catch((error) => error);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toMatch(message);
});

test('events of a later version are skipped, wherever they stand', async () => {
  const extended = saved.replaceAll('\n', '\n{"type":"coverage-dumped","at":"soon"}\n');
  expect(await read(fileOf(extended))).toEqual(await read(VERSION_1));
});
