// Several devices, several VMs, shards and remote adb servers.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { seeded } from '../fixtures/plan/planning.js';
import { startSmallDevice } from '../fixtures/small-device.js';
import { startAlteredDevice } from '../fixtures/workflow/altered-device.js';
import { junit4Apk, smallApk } from '../fixtures/workflow/apks.js';
import { freePort } from '../fixtures/workflow/ports.js';
import { artrun, parseEvents, project, runTests, stopAfterTest, transcript } from '../support/cli.js';
import { hasVirtualDevice, startDevice, useDevice } from '../support/device.js';

const SEED = Number(process.env.ARTRUN_SEED ?? 1);
const range = (length) => Array.from({ length }, (_, index) => index);

/** Each test sleeps for `-Dnap` ms. The last of each class then waits while the working folder has a file `hold`. */
const NAP = 'Thread.sleep(Long.getLong("nap", 0));';
const HOLD = 'while (Files.exists(Paths.get("hold"))) Thread.sleep(10);';
const CLASSES = Object.fromEntries(
  range(12).map((number) => [
    `Nap${number}Test`,
    { ...Object.fromEntries(range(1 + (number % 4)).map((index) => [`test${index}`, NAP])), test9: HOLD },
  ]),
);
const ALL_PASSED = Object.entries(CLASSES)
  .flatMap(([name, tests]) => Object.keys(tests).map((method) => `${name}#${method} passed`))
  .sort();
const HELD = ['--push', 'hold:hold'];
const release = (serial) =>
  adb(['-s', serial, 'shell', 'cd /data/local/tmp/artrun/runs/*/work && echo -n text >data.txt; rm -f hold']);
const adb = (words, env = {}) => execa(inject('adb'), words, { env, timeout: 30_000 });
const FINDS_NO_DEVICES = { ADB_USB: '0', ADB_EMU: '0', ADB_MDNS: '0', ADB_LOCAL_TRANSPORT_MAX_PORT: '1' };
const eventsOf = (run, type) => run.events.filter((event) => event.type === type);

const first = useDevice();
let apk;
beforeAll(async () => void (apk = await junit4Apk(CLASSES)));

/** A run whose events can be waited for. */
function startRun(serials, words, { apk: tests = apk, ...options } = {}) {
  const devices = serials.flatMap((serial) => ['-s', serial]);
  const running = artrun(['test', '--apk', tests, '--reporter', 'json', ...devices, ...words], {
    cwd: project({ hold: '' }),
    ...options,
  });
  stopAfterTest(running);
  const output = transcript(running.stdout, running.stderr);
  const sofar = transcript(running.stdout);
  return {
    until: output.until,
    /** Waits until `count` events of that type have all of these fields. */
    async seen(fields, count = 1) {
      const matches = (event) => Object.entries(fields).every(([key, value]) => event[key] === value);
      const found = () => parseEvents(sofar.text.replace(/.*$/, '')).events.filter(matches).length;
      await expect.poll(found, { timeout: 60_000, interval: 10 }).toBeGreaterThanOrEqual(count);
    },
    ended: running.then(({ exitCode, stdout, stderr }) => ({ status: exitCode, text: stderr, ...parseEvents(stdout) })),
  };
}

async function ownDevice(options = {}) {
  const device = await startDevice(options);
  onTestFinished(device.stop);
  return device;
}

test('--jobs runs several VMs at once, the longest recorded classes first', async () => {
  const durations = range(12).map((number) => [`demo.Nap${number}Test`, [4, 8, 9].includes(number) ? 900 : 1]);
  const history = JSON.stringify({ version: 1, durations, failed: [] });
  const run = startRun([first.serial], ['--jobs', '3', ...HELD], {
    cwd: project({ hold: '', '.artrun/history.json': history }),
  });
  await run.seen({ type: 'class-started' }, 3);
  await release(first.serial);
  const ended = await run.ended;
  expect(ended.verdicts.toSorted()).toEqual(ALL_PASSED);
  const started = eventsOf(ended, 'class-started').slice(0, 3);
  expect(started.map(({ lane }) => lane).sort()).toEqual([0, 1, 2]);
  expect(started.map(({ className }) => className).sort()).toEqual(['demo.Nap4Test', 'demo.Nap8Test', 'demo.Nap9Test']);
});

test('--repeat on two lanes starts a VM for each lane and repetition, not for each class', async () => {
  const { text, verdicts } = await runTests(first.serial, ['--apk', apk, '--repeat', '3', '--jobs', '2', '--verbose']);
  expect(verdicts).toHaveLength(3 * ALL_PASSED.length);
  expect(text.match(/exec \S*dalvikvm64 /g).length).toBeLessThanOrEqual(9);
});

test('shards are disjoint and balanced, whatever the history, and a spare one is empty', async () => {
  const shard = (name, cwd) => runTests(first.serial, ['--apk', apk, '--shard', name], { cwd });
  const cwd = project();
  const shards = [await shard('1/3', cwd), await shard('2/3', cwd), await shard('3/3', cwd)];
  expect(shards.flatMap(({ verdicts }) => verdicts).sort()).toEqual(ALL_PASSED);
  expect(shards.map(({ verdicts }) => verdicts.length)).toEqual([14, 14, 14]);
  expect((await shard('3/3', project())).verdicts).toEqual(shards[2].verdicts);
  expect(await shard('13/13', cwd)).toMatchObject({ status: 0, verdicts: [] });
  expect(await shard('0/3', cwd)).toMatchObject({ status: 2, text: expect.stringContaining('I from 1 to N') });
});

describe.runIf(hasVirtualDevice)('with several devices', () => {
  const second = useDevice();

  test('classes are spread whole, and each device gets a folder for --pull', async () => {
    const cwd = project({ hold: '' });
    const words = [...HELD, '--pull', 'data.txt:got/'];
    const run = startRun([first.serial, second.serial], words, { cwd });
    for (const { serial } of [first, second]) await run.seen({ type: 'class-started', device: serial });
    for (const { serial } of [first, second]) await release(serial);
    const { status, verdicts, results } = await run.ended;
    expect([status, verdicts.toSorted()]).toEqual([0, ALL_PASSED]);
    expect(new Set(results.map(({ device }) => device)).size).toBe(2);
    expect(new Set(results.map(({ className, device }) => className + device)).size).toBe(12);
    for (const { serial } of [first, second]) {
      expect(readFileSync(join(cwd, 'got', serial.replace(':', '_'), 'data.txt'), 'utf8')).toBe('text');
    }
  });

  test('--each-device runs everything on each, and reports per device', async () => {
    const cwd = project();
    const words = ['--apk', await smallApk(), '-s', second.serial, '--each-device', '--junit', 'junit.xml'];
    const { status, results, text } = await runTests(first.serial, words, { cwd });
    expect(status).toBe(1);
    for (const { serial } of [first, second]) {
      expect(results.filter(({ device }) => device === serial)).toHaveLength(4);
      expect(text).toContain(`MoodTest#isHappy on ${serial}`);
      expect(text).toContain(`${serial}: 3 passed, 1 failed`);
      expect(readFileSync(join(cwd, 'junit.xml'), 'utf8')).toContain(`name="demo.MoodTest(${serial})"`);
    }
  });

  test('a device whose API level or ABI does not suit is left out, with the reason', async () => {
    const old = await startAlteredDevice({ properties: { 'ro.build.version.sdk': 25 } });
    const arm = await startAlteredDevice({ properties: { 'ro.product.cpu.abilist': 'arm64-v8a' } });
    const native = await junit4Apk(CLASSES, { 'lib/x86_64/libunused.so': 'never loaded' });
    const run = await runTests(first.serial, ['--apk', native, '-s', old.serial, '-s', arm.serial]);
    expect(run.text).toMatch(new RegExp(`leaving out ${old.serial}: .* needs API 26, and ${old.serial} has 25`));
    expect(run.text).toMatch(new RegExp(`leaving out ${arm.serial}: .* for x86_64, and ${arm.serial} runs arm64-v8a`));
    expect([run.status, run.verdicts.toSorted()]).toEqual([0, ALL_PASSED]);
    const neither = await runTests(old.serial, ['--apk', native, '-s', arm.serial]);
    expect([neither.status, neither.verdicts]).toEqual([3, []]);
  });

  test.each([SEED, SEED + 1])('one of three ends mid-run, and each test has one verdict (seed %i)', async (seed) => {
    const random = seeded(seed);
    const doomed = await ownDevice();
    const run = startRun([first.serial, second.serial, doomed.serial], ['-Dnap=30', ...HELD]);
    // The others are held, so that the run is still under way however slowly the device ends.
    for (const { serial } of [first, second, doomed]) await run.seen({ type: 'class-started', device: serial });
    await release(doomed.serial);
    await run.seen({ type: 'class-started', device: doomed.serial }, 1 + random(4));
    await new Promise((resolve) => setTimeout(resolve, random(100)));
    await doomed.stop();
    for (const { serial } of [first, second]) await release(serial);
    const ended = await run.ended;
    expect([ended.status, ended.verdicts.toSorted()]).toEqual([0, ALL_PASSED]);
    expect(eventsOf(ended, 'class-finished')).toHaveLength(eventsOf(ended, 'class-started').length);
    expect(ended.text).toContain(`lost the device ${doomed.serial}`);
  });

  test('a device whose disk fills up hands its classes to the others', async () => {
    const write = 'Files.delete(Files.write(Paths.get("large"), new byte[24 << 20]));';
    const writers = await junit4Apk(
      Object.fromEntries(range(4).map((index) => [`W${index}Test`, { writes: HOLD + write }])),
    );
    const small = await startSmallDevice(16 << 20);
    const run = startRun([first.serial, small], HELD, { apk: writers });
    for (const device of [first.serial, small]) await run.seen({ type: 'class-started', device });
    await release(small);
    await run.seen({ type: 'device-left', reason: `the disk of ${small} is full` });
    await release(first.serial);
    const { status, results } = await run.ended;
    expect([status, results.map(({ device }) => device)]).toEqual([0, Array(4).fill(first.serial)]);
  });

  test('a lost device rejoins when it is back', async () => {
    const port = await freePort();
    const { serial, stop } = await ownDevice({ port });
    const run = startRun([first.serial, serial], HELD);
    for (const device of [first.serial, serial]) await run.seen({ type: 'class-started', device });
    await stop();
    await run.seen({ type: 'device-left', serial });
    await ownDevice({ port });
    await run.seen({ type: 'class-started', device: serial }, 2);
    for (const device of [first.serial, serial]) await release(device);
    const { status, verdicts } = await run.ended;
    expect([status, verdicts.toSorted()]).toEqual([0, ALL_PASSED]);
  });

  test('losing the last device ends the run, with a verdict for every test', async () => {
    const { serial, stop } = await ownDevice();
    const run = startRun([serial], [...HELD, '--jobs', '2']);
    await run.seen({ type: 'class-started' }, 2);
    await stop();
    const { status, text, verdicts } = await run.ended;
    expect([status, text]).toEqual([3, expect.stringContaining(`error: lost the device ${serial}`)]);
    expect(verdicts.map((verdict) => verdict.replace('not-run', 'passed')).sort()).toEqual(ALL_PASSED);
    expect(verdicts).toContain('Nap0Test#test9 not-run');
  });

  test('--wait-for-device waits for the boot to complete', async () => {
    const { serial, setProperties } = await startAlteredDevice({ properties: { 'sys.boot_completed': 0 } });
    const impatient = await runTests(serial, ['--apk', apk, '--wait-for-device', '0.3']);
    expect([impatient.status, impatient.text]).toEqual([3, expect.stringContaining('has not finished booting')]);
    const run = startRun([serial], ['--wait-for-device', '120']);
    await run.until(/waiting for a device to boot/);
    setProperties({ 'sys.boot_completed': 1 });
    expect((await run.ended).status).toBe(0);
  });

  test("another adb server is reached through adb's own variables", async () => {
    const port = String(await freePort());
    await adb(['-P', port, 'start-server'], FINDS_NO_DEVICES);
    onTestFinished(() => adb(['-P', port, 'kill-server']).then(() => {}));
    const bySocket = { env: { ADB_SERVER_SOCKET: `tcp:127.0.0.1:${port}` } };
    const byAddress = { env: { ANDROID_ADB_SERVER_ADDRESS: 'localhost', ANDROID_ADB_SERVER_PORT: port } };
    // Under another name, so that the usual server cannot be the one that answers.
    const names = [first, second].map(({ serial }) => serial.replace('127.0.0.1', 'localhost'));

    const waiting = startRun([], ['--wait-for-device', '120'], bySocket);
    await waiting.until(/waiting for a device to boot/);
    await adb(['-P', port, 'connect', names[0]]);
    expect((await waiting.ended).results.map(({ device }) => device)).toEqual(ALL_PASSED.map(() => names[0]));

    await adb(['-P', port, 'connect', names[1]]);
    const undecided = await startRun([], [], byAddress).ended;
    expect([undecided.status, undecided.text]).toEqual([3, expect.stringContaining('several devices are attached')]);
    const all = await startRun([], ['--all-devices', '--each-device'], byAddress).ended;
    expect(new Set(all.results.map(({ device }) => device))).toEqual(new Set(names));
    expect(all.status).toBe(0);
  });

  test('a device is found by the other names that adb takes, and a server by a local socket', async () => {
    const kind = parseInt(process.versions.node) >= 22 ? 'localabstract' : 'localfilesystem';
    const socket = `${kind}:${join(project(), 'adb')}`;
    const env = { ADB_SERVER_SOCKET: socket };
    const server = execa(inject('adb'), ['-L', socket, 'server', 'nodaemon'], { env: FINDS_NO_DEVICES, reject: false });
    onTestFinished(() => (server.kill(), server.then(() => {})));
    await expect
      .poll(() => readFileSync('/proc/net/unix', 'utf8'), { timeout: 20_000 })
      .toContain(socket.split(':')[1]);
    await adb(['connect', first.serial], env);
    await adb(['wait-for-device'], env);
    const byHost = await startRun([], ['--class', 'Nap0Test'], { env: { ...env, ANDROID_SERIAL: '127.0.0.1' } }).ended;
    expect([byHost.status, byHost.results[0]?.device], byHost.text).toEqual([0, first.serial]);
    await adb(['connect', second.serial], env);
    const ambiguous = await startRun(['127.0.0.1'], [], { env }).ended;
    expect([ambiguous.status, ambiguous.text]).toEqual([3, expect.stringContaining('127.0.0.1 fits several devices')]);
  });
});
