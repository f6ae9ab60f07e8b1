// Time limits, and whose a death and a log line are, on a scripted VM and a clock that the test turns.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Stop } from '../../../src/core/stop.js';
import { Frame } from '../../../src/execute/runner/wire/frames.js';
import { at, classNode, FAILED, frame, runScript, specUnit } from '../../fixtures/scripted-vm.js';

const [DUMP_THREADS, GO_ON] = [2, 3];
const begin = (name = 'T') => [frame(Frame.jobStarted), frame(Frame.started, ...classNode(name))];
const START = [frame(Frame.ready), ...begin(), frame(Frame.nextTest)];
const END_OF_JOB = [frame(Frame.finished, 1, 0, '', 0), frame(Frame.jobFinished)];
const PASS_AND_END = [frame(Frame.passed), ...END_OF_JOB, frame(Frame.done)];
const ONE = [specUnit('T', ['a'])];
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const answersWithThreads = (vm) => (command) => command === DUMP_THREADS && vm.send(frame(Frame.threads, 'stacks'));

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

/** A script's own failure must fail the test, and not leave the run waiting. */
async function play(units, script, options, controller) {
  let played;
  const run = await runScript(units, (vm) => (played = script(vm)).catch(() => vm.exit(1)), options, controller);
  await played;
  return run;
}

test('a test that outlasts its limit is timed out with its threads, and not a moment before', async () => {
  const script = async (vm) => {
    vm.onCommand = answersWithThreads(vm);
    vm.send(...START);
    await pass(4999);
    expect(vm.wasKilled).toBe(false);
    await pass(1);
  };
  const { results } = await play(ONE, script, { timeout: 5 });
  expect(results).toMatchObject([{ verdict: 'timed-out', reason: 'timed out after 5 s', threads: 'stacks' }]);
});

test('a VM that does not answer is ended a second later', async () => {
  const { results } = await play(ONE, async (vm) => (vm.send(...START), pass(6000)), { timeout: 5 });
  expect(results).toMatchObject([{ verdict: 'timed-out', reason: expect.stringContaining('no longer answers') }]);
});

test('output does not extend the limit, but the next test does', async () => {
  const script = async (vm) => {
    vm.onCommand = answersWithThreads(vm);
    vm.send(...START);
    await pass(4000);
    vm.send(frame(Frame.nextTest));
    await pass(4000);
    vm.send(frame(Frame.stdout, 'x'));
    expect(vm.wasKilled).toBe(false);
    await pass(1000);
    expect(vm.wasKilled).toBe(true);
  };
  expect((await play([specUnit('T', ['a', 'b'])], script, { timeout: 5 })).verdicts).toEqual([
    'a passed',
    'b timed-out',
  ]);
});

test('a test that ends while its threads are being asked for is spared', async () => {
  const script = async (vm) => {
    vm.onCommand = (command) => command === DUMP_THREADS && vm.send(...PASS_AND_END, frame(Frame.threads, 'stacks'));
    vm.send(...START);
    await pass(5000);
    expect(vm.wasKilled).toBe(false);
    vm.exit(0);
  };
  expect((await play(ONE, script, { timeout: 5 })).verdicts).toEqual(['a passed']);
});

test("JUnit's search for tests gets a minute, however short the limit", async () => {
  const script = async (vm) => {
    vm.send(frame(Frame.ready), frame(Frame.jobStarted));
    await pass(59_000);
    expect(vm.commands).not.toContain(DUMP_THREADS);
    await pass(2000);
  };
  expect((await play(ONE, script, { timeout: 1 })).verdicts).toEqual(['initializationError timed-out', 'a not-run']);
});

test.each([0, 120])('shutdown hooks get two seconds under --timeout %i', async (timeout) => {
  const script = async (vm) => {
    vm.send(...START, ...PASS_AND_END);
    await pass(1999);
    expect(vm.wasKilled).toBe(false);
    await pass(1);
    expect(vm.wasKilled).toBe(true);
  };
  expect(await play(ONE, script, { timeout })).toMatchObject({ verdicts: ['a passed'], reason: undefined });
});

test.each([
  ['deadline', 'a timed-out'],
  ['interrupt', 'a not-run'],
])('the running test at a %s is %s', async (kind, verdict) => {
  const controller = new AbortController();
  const script = async (vm) => {
    vm.onCommand = answersWithThreads(vm);
    vm.send(...START);
    controller.abort(new Stop(kind, 'stopped'));
  };
  expect((await play(ONE, script, {}, controller)).verdicts).toEqual([verdict]);
});

test.each([
  [0, 'is ended', false],
  [1, 'goes on', true],
])('under --fail-fast with %i retries, a VM that waits after a failure %s', async (retries, _, goesOn) => {
  const commands = [];
  const script = async (vm) => {
    vm.onCommand = (command) => (commands.push(command), vm.exit(137));
    vm.send(...START, frame(Frame.finished, 0, ...FAILED));
  };
  await play(ONE, script, { failFast: true, retries });
  expect(commands.includes(GO_ON)).toBe(goesOn);
});

test("a failure that is read from a dead VM's journal does not take the lines of the death", async () => {
  const entry = (time, message) => ({ time: time / 1000, pid: 1, tid: 1, level: 'I', tag: 't', message });
  const script = async (vm) => {
    vm.send(frame(Frame.ready));
    const second = begin('U').map((each) => at(3000, each));
    vm.journal = [...START.slice(1), at(2000, frame(Frame.finished, 0, ...FAILED)), ...END_OF_JOB, ...second];
    for (const line of [entry(1000, 'of the failure'), entry(4000, 'of the death')]) vm.log.add(line);
    vm.exit(3);
  };
  const { results } = await play([...ONE, specUnit('U', ['b'])], script);
  expect(results.map(({ name, log = [] }) => [name, ...log.map(({ message }) => message)])).toEqual([
    ['a', 'of the failure'],
    ['initializationError', 'of the death'],
    ['b'],
  ]);
});

test('a runner that halts for want of memory is not taken for native code that exits', async () => {
  const script = async (vm) => {
    vm.send(...START);
    vm.log.add({ time: 1, level: 'W', message: 'Throwing OutOfMemoryError "Failed to allocate"' });
    vm.exit(70);
  };
  expect((await play(ONE, script)).results).toMatchObject([{ failures: [{ type: 'java.lang.OutOfMemoryError' }] }]);
});
