// A real connection cannot be made to damage its bytes, so here a VM is played from a script.
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { UserError } from '../../../src/core/errors.js';
import { Outbox } from '../../../src/run/outbox.js';
import { resultsIn } from '../../../src/events/passes.js';
import { Scheduler } from '../../../src/run/scheduler.js';
import { Frame } from '../../../src/execute/runner/wire/frames.js';
import { seeded } from '../../fixtures/crash/synthetic.js';

const TESTS = ['a', 'b', 'fails', 'c'];
const UNIT = {
  ...{ name: 'T', framework: 'platform', runner: 'spec', reason: '', state: 'independent', roots: ['T'] },
  classes: [{ className: 'T', tests: TESTS }],
  spec: { beforeAll: [], beforeEach: [], afterEach: [], afterAll: [], inherited: [], disabled: [], expected: [] },
};

const number = (value) => Buffer.from(Int32Array.of(value).buffer);
const field = (value) =>
  typeof value === 'string' ? Buffer.concat([number(value.length), Buffer.from(value)]) : number(value);
function frame(type, ...fields) {
  const body = Buffer.concat(fields.map(field));
  return Buffer.concat([number(type), number(0), ...(fields.length > 0 ? [number(body.length), body] : [])]);
}
const FRAMES = Buffer.concat([
  ...[frame(Frame.ready), frame(Frame.jobStarted), frame(Frame.scopeStarted, 'T', -1, '', '', -1, -1)],
  ...[frame(Frame.nextTest), frame(Frame.nextTest), frame(Frame.nextTest)],
  frame(Frame.testFinished, 1, '', 1, 'Error', 'message', 'trace', 0, -1, -1),
  ...[frame(Frame.nextTest), frame(Frame.testPassed), frame(Frame.scopeFinished, 0, '', 0)],
  ...[frame(Frame.jobFinished), frame(Frame.done)],
]);

function chunksOf(frames, random) {
  const chunks = [];
  for (let offset = 0; offset < frames.length;) {
    const data = frames.subarray(offset, offset + 1 + random(60));
    const checked = Buffer.concat([number(data.length), number(offset), data]);
    chunks.push(Buffer.concat([number(crc32(checked)), checked]));
    offset += data.length;
  }
  return chunks;
}

async function verdictsFrom(chunks) {
  const results = [];
  const outbox = new Outbox((event) => results.push(...resultsIn(event)));
  const options = { jobs: 1, repeat: 1, retries: 0, timeout: 0, maxRestarts: 0, isolate: 'none', consoleArg: [] };
  const context = { options, outbox, targetNames: ['fake'], cost: () => 1, now: () => 0, configuration: [] };
  const scheduler = new Scheduler([UNIT], context);
  const startVm = async (_, onData) => ({
    exited: new Promise((exit) => setImmediate(() => exit(chunks.forEach((chunk) => onData(chunk)) ?? 0))),
    ...{ send() {}, kill() {}, async readFile() {}, async addHints() {} },
    explainDeath: async () => ({ crash: { diagnosis: { summary: 'it ended' } } }),
  });
  const refused = await scheduler.work({ name: 'fake', startVm }).then(
    () => false,
    (error) => (error instanceof UserError ? true : Promise.reject(error)),
  );
  scheduler.abandonRest('left');
  await outbox.drained();
  return { refused, verdicts: results.map(({ name, verdict }) => `${name} ${verdict}`) };
}

const WHOLE = ['a passed', 'b passed', 'fails failed', 'c passed'];
const testsOf = (verdicts) => verdicts.map((line) => line.split(' ')[0]).filter((name) => TESTS.includes(name));

test('a stream reads the same however it is cut into chunks', async () => {
  const random = seeded(1);
  for (let round = 0; round < 50; round++)
    expect((await verdictsFrom(chunksOf(FRAMES, random))).verdicts).toEqual(WHOLE);
});

test('a damaged stream is an error, with one verdict for each test and no wrong pass', async () => {
  const random = seeded(2);
  const damages = [
    (chunks, index) => void (chunks[index][random(chunks[index].length)] ^= 1 + random(255)),
    (chunks, index) => chunks.splice(index, 1),
    (chunks, index) => chunks.splice(index, 0, chunks[index]),
    (chunks, index) => chunks.splice(index, 0, Buffer.from('printed by a test\n')),
    (chunks, index) => chunks.splice(index, Infinity, chunks[index].subarray(0, random(chunks[index].length))),
  ];
  for (let round = 0; round < 1000; round++) {
    const chunks = chunksOf(FRAMES, random);
    damages[round % damages.length](chunks, random(chunks.length - 1));
    const { refused, verdicts } = await verdictsFrom(chunks);
    expect(testsOf(verdicts).sort(), `round ${round}`).toEqual(TESTS.toSorted());
    expect(verdicts, `round ${round}`).not.toContain('fails passed');
    expect(refused || verdicts.join() !== WHOLE.join(), `round ${round}`).toBe(true);
  }
});

test('damaged frames under a right checksum still give each test one verdict', async () => {
  const random = seeded(3);
  for (let round = 0; round < 1000; round++) {
    const frames = Buffer.from(FRAMES);
    frames[random(frames.length)] = random(2) ? random(22) : random(256);
    expect(testsOf((await verdictsFrom(chunksOf(frames, random))).verdicts).sort(), `round ${round}`).toEqual(
      TESTS.toSorted(),
    );
  }
});
