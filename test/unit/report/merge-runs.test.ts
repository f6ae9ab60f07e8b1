import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { UserError } from '../../../src/core/errors.js';
import { GitHubReporter } from '../../../src/report/github/github.js';
import { HtmlReporter } from '../../../src/report/html/html.js';
import { JUnitXmlReporter } from '../../../src/report/junit/junit-xml.js';
import { replayRuns } from '../../../src/report/saved/merge-runs.js';
import { CRASH, failure, feed, mixedResults, pass, runOf, saveRun, scratch, seeded } from './sample-run.js';

async function replay(...paths) {
  const events = [];
  const status = await replayRuns(paths, (event) => events.push(event));
  const ofType = (type) => events.filter((event) => event.type === type);
  const results = ofType('test-finished').map(({ result }) => result);
  const notices = ofType('notice').map(({ message }) => message);
  const gates = ofType('gate-failed').map(({ message }) => message);
  return { status, events, ofType, results, notices, gates, stopped: events.at(-1).stopped };
}

function shardRun(index, count, started = {}) {
  return runOf([pass('a', { className: `Class${index}` })], { shard: { index, count }, ...started });
}

test('a folder of artifacts becomes one run, with the shards in order and their emulators apart', async () => {
  const root = scratch();
  const notice = { type: 'notice', message: 'matched by prefix' };
  await saveRun(join(root, 'a'), [notice, ...shardRun(2, 3)]);
  await saveRun(join(root, 'b', '.artrun', 'runs', '1'), [notice, ...shardRun(1, 3)]);
  await saveRun(join(root, 'c'), runOf([], { shard: { index: 3, count: 3 } }));
  const { status, events, ofType, results, notices } = await replay(root, join(root, 'a'));
  expect(status).toBe(0);
  expect(notices).toEqual(['matched by prefix']);
  expect(ofType('run-started')).toEqual([events[0]]);
  expect(events[0]).toMatchObject({ tests: 2, classes: 2, eachDevice: false });
  expect(events[0].shard).toBeUndefined();
  expect(ofType('run-finished')).toEqual([events.at(-1)]);
  expect(events.at(-1)).toMatchObject({ status: 0, totals: { passed: 2 } });
  const devices = ['emulator-5554 (shard 1/3)', 'emulator-5554 (shard 2/3)'];
  expect(results.map(({ device }) => device)).toEqual(devices);
  expect(ofType('class-started').map(({ device }) => device)).toEqual(devices);
});

test.each([
  [3, 'shard 3/3 is missing'],
  [4, 'shards 3/4, 4/4 are missing'],
  [1e15, /102\/1000000000000000 and \d+ more are missing$/],
])('with two of %d shards, the missing are named', async (count, message) => {
  const folders = [await saveRun(scratch(), shardRun(1, count)), await saveRun(scratch(), shardRun(2, count))];
  expect(await replay(...folders)).toMatchObject({
    status: 1,
    gates: [expect.stringMatching(message)],
    stopped: undefined,
  });
});

test('a doubled shard is named, and only the later one counts', async () => {
  const later = await saveRun(scratch(), shardRun(1, 1, { startedAt: '2026-02-01T00:00:00.000Z' }));
  const earlier = await saveRun(scratch(), shardRun(1, 1));
  const { status, results, gates } = await replay(later, earlier);
  expect([status, results.length]).toEqual([1, 1]);
  expect(gates).toEqual([`shard 1/1 is there twice: ${later} is reported, and ${earlier} is left out`]);
});

test('a killed run is read as far as it goes, and does not pass', async () => {
  const folder = await saveRun(scratch(), runOf([pass('a'), pass('b')]).slice(0, -3));
  const { status, results, stopped, ofType } = await replay(folder);
  expect([status, results.length, ofType('class-finished').length]).toEqual([1, 1, 1]);
  expect(stopped).toBe(
    `the run in ${folder} was cut short in com.example.MathTest, with results for 1 of 2 planned tests`,
  );
  expect(await replay(await saveRun(scratch(), []))).toMatchObject({
    status: 1,
    stopped: expect.stringMatching(/before its first test/),
  });
});

test("a killed run's last class ends in the module in which it started", async () => {
  const events = runOf([pass('a'), pass('b')])
    .slice(0, -3)
    .map((event) => (event.type === 'class-started' ? { ...event, module: 'core' } : event));
  expect((await replay(await saveRun(scratch(), events))).ofType('class-finished')).toMatchObject([{ module: 'core' }]);
});

test('a flaky test fails the report only if it failed its run', async () => {
  const flaky = [pass('a', { earlierAttempts: [failure()] })];
  expect((await replay(await saveRun(scratch(), runOf(flaky)))).status).toBe(0);
  expect((await replay(await saveRun(scratch(), runOf(flaky, { failOnFlaky: true })))).status).toBe(1);
});

test('whole runs of the same tests are reported per device', async () => {
  const folders = [await saveRun(scratch(), runOf([pass('a')])), await saveRun(scratch(), runOf([pass('a')]))];
  const { events, results } = await replay(...folders);
  expect(events[0].eachDevice).toBe(true);
  expect(results.map(({ device }) => device)).toEqual(['emulator-5554 (run 1)', 'emulator-5554 (run 2)']);
});

test('crash reports follow a moved folder', async () => {
  const folder = await saveRun(scratch(), runOf([pass('a', { ...CRASH, earlierAttempts: [CRASH] })]));
  const crashReport = join(folder, 'crashes', '1.txt');
  expect((await replay(folder)).results).toMatchObject([{ crashReport, earlierAttempts: [{ crashReport }] }]);
});

test('a missing or empty folder is an error', async () => {
  const folder = join(scratch(), 'runs');
  await expect(replay(folder)).rejects.toThrow(/does not exist/);
  mkdirSync(folder);
  await expect(replay(folder)).rejects.toThrow(/holds no saved run/);
});

test('a damaged log of a failed run gives an error or a failed report, whichever reporter reads it', async () => {
  const folder = await saveRun(scratch(), runOf(mixedResults()));
  const file = join(folder, 'events.jsonl');
  const sound = readFileSync(file);
  const random = seeded(7);
  const outcomes = new Set();
  for (let round = 0; round < 300; round++) {
    const damaged = Buffer.from(sound);
    for (let edits = 1 + random(2); edits > 0; edits--) damaged[random(damaged.length)] = random(128);
    writeFileSync(file, damaged);
    const events = [];
    const outcome = await replayRuns([folder], (event) => events.push(event)).catch((error) => error);
    if (outcome instanceof UserError) expect(events).toEqual([]);
    else expect(outcome).toBe(1);
    outcomes.add(typeof outcome);
    await feed(new JUnitXmlReporter(join(folder, 'junit.xml')), events);
    await feed(new HtmlReporter(join(folder, 'index.html')), events);
    await feed(new GitHubReporter({ write() {}, workspace: folder, summaryFile: join(folder, 'summary') }), events);
  }
  expect(outcomes.size).toBe(2);
});

test.each([
  [['one', 'one', 'one'], 0, []],
  [['one', undefined, 'one'], 0, []],
  [['one', 'two', 'one'], 1, ['these shards are not one run, as they differ in code or selection: 1, 3 against 2']],
])('shards with the fingerprints %j give status %i', async (fingerprints, status, gates) => {
  const root = scratch();
  for (const [i, fingerprint] of fingerprints.entries())
    await saveRun(join(root, String(i)), shardRun(i + 1, 3, { fingerprint }));
  expect(await replay(root)).toMatchObject({ status, gates, results: { length: 3 } });
});

test('whole runs of different code may be reported together', async () => {
  const root = scratch();
  for (const fingerprint of ['one', 'two']) await saveRun(join(root, fingerprint), runOf([pass('a')], { fingerprint }));
  expect((await replay(root)).status).toBe(0);
});
