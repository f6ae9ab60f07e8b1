// .artrun/history.json, which outlives an update of artrun.
import { mkdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { checkedOptions, withDefaults } from '../../../src/cli/option-values.js';
import { packageFile } from '../../../src/core/package-root.js';
import { History } from '../../../src/run/history.js';
import { project } from '../../support/cli.js';

const VERSION_1 = readFileSync(packageFile('test', 'fixtures', 'history-v1', 'history.json'), 'utf8');
const projectWith = (text) => project({ '.artrun/history.json': text });
const savedIn = (folder) => readFileSync(join(folder, '.artrun', 'history.json'), 'utf8');
const unit = (name, tests) => ({ name, classes: [{ className: name, tests }] });

test('a file of version 1 gives its failures, durations and last run', () => {
  const history = new History(projectWith(VERSION_1));
  expect(history.failed).toEqual([
    { className: 'demo.MoodTest', name: 'isHappy' },
    { className: 'demo.BrokenTest', name: '' },
  ]);
  const units = [unit('demo.MathTest', ['a']), unit('demo.MoodTest', ['a', 'b']), unit('demo.NewTest', ['a', 'b'])];
  expect(units.map(history.costsOf(units))).toEqual([12.5, 40, 35]);
  const options = checkedOptions(history.lastRun, { folder: '/', nameOf: (key) => key });
  expect(options).toMatchObject({ class: ['MathTest', 'MoodTest'], define: ['mood=sad'] });
});

test('saving it again loses nothing', async () => {
  const folder = projectWith(VERSION_1);
  const history = new History(folder);
  await history.save(withDefaults(history.lastRun), []);
  expect(JSON.parse(savedIn(folder))).toMatchObject(JSON.parse(VERSION_1));
});

test("a later artrun's file is neither read nor replaced", async () => {
  const later = '{"version":2,"failed":"in another form"}';
  const folder = projectWith(later);
  const history = new History(folder);
  await history.save(withDefaults({}), []);
  expect([history.failed, history.lastRun, savedIn(folder)]).toEqual([[], undefined, later]);
});

test.each([
  VERSION_1.slice(0, 100),
  'null',
  '{"durations":[],"failed":[]}',
  '{"version":1,"durations":[["A","slow"]],"failed":[{"className":"A","name":"a"}]}',
  '{"version":1,"durations":[],"failed":[7]}',
])('the damaged %s counts as empty, and is replaced', async (text) => {
  const folder = projectWith(text);
  const history = new History(folder);
  expect(history.failed).toEqual([]);
  await history.save(withDefaults({}), []);
  expect(JSON.parse(savedIn(folder))).toMatchObject({ version: 1, durations: [], failed: [] });
});

const failure = (className, name, more) => ({
  type: 'test-finished',
  result: { className, name, verdict: 'failed', ...more },
});
const ranFor = (className, at) => [
  { type: 'class-started', className, at: 0 },
  { type: 'class-finished', className, at },
];

test('runs that overlap each add their own failures and durations, and clear only what they ran', async () => {
  const folder = projectWith(VERSION_1);
  const runs = ['A', 'B', 'C'].map((name) => [name, new History(folder)]);
  for (const [name, history] of runs) history.write([...ranFor(name, 5), failure(name, 'a')]);
  runs[0][1].write([{ type: 'passes', className: 'demo.MoodTest', names: ['isHappy'] }]);
  await Promise.all(runs.map(([name, history]) => history.save(withDefaults({}), [unit(name, ['a'])])));
  const { failed, durations } = JSON.parse(savedIn(folder));
  expect(failed.map(({ className }) => className)).toEqual(['demo.BrokenTest', 'A', 'B', 'C']);
  expect(durations.map(([name]) => name)).toEqual(['demo.MathTest', 'demo.MoodTest', 'A', 'B', 'C']);
});

test("a run waits for another process's turn at the file, but not for a killed one's", async () => {
  const folder = projectWith(VERSION_1);
  const lock = join(folder, '.artrun', 'history.json.lock');
  mkdirSync(lock);
  const saving = new History(folder).save(withDefaults({}), []);
  await setTimeout(50);
  expect(savedIn(folder)).toBe(VERSION_1);
  utimesSync(lock, 0, 0);
  await saving;
  expect(savedIn(folder)).not.toBe(VERSION_1);
});

test("a failure is noted under the suite that made it, and a whole run clears a class's former names", async () => {
  const folder = projectWith(
    JSON.stringify({ version: 1, durations: [], failed: [{ className: 'Spec', name: 'leaf' }] }),
  );
  const history = new History(folder);
  history.write([failure('Case', 'bad[1]', { unit: 'Suite' })]);
  await history.save(withDefaults({}), [{ ...unit('Spec', []), opaque: true }]);
  expect(new History(folder).failed).toEqual([{ className: 'Suite', name: 'bad' }]);
});

test('a pass in one module clears no failure of its namesake, but one that names no module', async () => {
  const failed = [
    { className: 'T', name: 'a', module: 'one' },
    { className: 'T', name: 'a' },
  ];
  const folder = projectWith(JSON.stringify({ version: 1, durations: [], failed }));
  const history = new History(folder);
  history.write([{ type: 'passes', className: 'T', module: 'two', names: ['a'] }]);
  await history.save(withDefaults({}), []);
  expect(new History(folder).failed).toEqual(failed.slice(0, 1));
});
