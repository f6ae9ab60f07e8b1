// The backlog that spreads classes over devices, in simulated time.
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Backlog } from '../../../src/run/dispatcher/backlog.js';
import { inOrder } from '../../../src/run/steps/execute.js';
import { seeded } from '../../fixtures/plan/planning.js';

const DEVICES = 200;
const CLASSES = 100_000;

function fractions(seed) {
  const below = seeded(seed);
  return () => below(1e9) / 1e9;
}

/** Most classes are quick and a few take minutes. Each was up to a fifth quicker or slower when it was recorded. */
function generateClasses(seed) {
  const random = fractions(seed);
  return Array.from({ length: CLASSES }, () => {
    const seconds = random() < 0.002 ? 60 + random() * 240 : random() ** 3 * 4;
    return { seconds, recorded: seconds * (0.8 + random() * 0.4), finished: 0 };
  });
}

/** Returns the time at which the last class ends. A device is lost at its time in `lostAt`, if it has one. */
async function simulate(queue, lostAt = []) {
  let now = 0;
  /** The earliest last. */
  const alarms = [];
  const sleepUntil = (time) =>
    new Promise((ring) => alarms.splice(alarms.findLastIndex((alarm) => alarm.time > time) + 1, 0, { time, ring }));
  const devices = Array.from({ length: DEVICES }, async (_, index) => {
    const end = lostAt[index] ?? Infinity;
    for (let task; (task = await queue.take(any, () => now >= end));) {
      const finishes = now + task.seconds <= end;
      await sleepUntil(finishes ? now + task.seconds : end);
      if (finishes) task.finished++;
      queue.handBack(task, finishes);
    }
  });
  // Time moves on only once every device has taken its next class, or waits for one.
  for (await setImmediate(); alarms.length > 0; await setImmediate()) {
    const alarm = alarms.pop();
    now = alarm.time;
    alarm.ring();
  }
  await Promise.all(devices);
  return now;
}

const any = () => true;
const history = { costsOf: () => (each) => each.recorded };
const longestFirst = (classes) => new Backlog(inOrder(classes, [{}, {}], { jobs: 1 }, history, [], {}));
const totalSeconds = (classes) => classes.reduce((sum, { seconds }) => sum + seconds, 0);

test('200 devices finish 100,000 classes within 1.05 times the ideal, which takes the recorded durations', async () => {
  const classes = generateClasses(1);
  const ideal = totalSeconds(classes) / DEVICES;
  const seconds = await simulate(longestFirst(classes));
  expect(classes.filter(({ finished }) => finished !== 1).length).toBe(0);
  expect(seconds / ideal).toBeGreaterThanOrEqual(1);
  expect(seconds / ideal).toBeLessThan(1.05);
  expect((await simulate(new Backlog(classes))) / ideal).toBeGreaterThan(1.05);
});

test('the classes of lost devices move to the others, and each ends once', async () => {
  const classes = generateClasses(2);
  const random = fractions(3);
  const lostAt = Array.from({ length: DEVICES / 4 }, () => (random() * totalSeconds(classes)) / DEVICES);
  const queue = longestFirst(classes);
  await simulate(queue, lostAt);
  expect(queue.isFinished).toBe(true);
  expect(classes.filter(({ finished }) => finished !== 1).length).toBe(0);
});

test('an idle device waits for the last class, in case it comes back', async () => {
  const queue = new Backlog(['only']);
  const task = await queue.take(any, () => false);
  const idle = queue.take(any, () => false);
  await setImmediate();
  queue.handBack(task, false);
  expect(await idle).toBe('only');
});

test('a lane that has left is freed, and what nobody took is kept', async () => {
  const queue = new Backlog([1, 2, 3]);
  expect(await queue.take(any, () => false)).toBe(1);
  let hasLeft = false;
  const idle = queue.take(
    () => false,
    () => hasLeft,
  );
  hasLeft = true;
  queue.wake();
  expect(await idle).toBeUndefined();
  expect(queue.drain()).toEqual([2, 3]);
});

test('a worker gets the first task that it accepts, wherever that stands', () => {
  const queue = new Backlog(['a1', 'b1', 'a2', 'b2']);
  expect([queue.poll((task) => task[0] === 'b'), ...queue.drain()]).toEqual(['b1', 'a1', 'a2', 'b2']);
});

test('a watch puts the class that failed before the longest, on several lanes too', () => {
  const units = [1, 3, 2].map((recorded) => ({ name: `C${recorded}`, classes: [], recorded }));
  const failed = [{ className: 'C1', name: 'a' }];
  const order = (...features) =>
    inOrder(units, [{}], { jobs: 2 }, { ...history, failed }, features, {}).map(({ name }) => name);
  expect([order(), order({ isResident: true })]).toEqual([
    ['C3', 'C2', 'C1'],
    ['C1', 'C3', 'C2'],
  ]);
});
