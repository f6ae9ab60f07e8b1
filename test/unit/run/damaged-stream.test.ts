// A real connection cannot be made to damage its bytes, so here a VM is played from a script.
import { expect, test } from 'vitest';
import { UserError } from '../../../src/core/errors.js';
import { Frame } from '../../../src/execute/runner/wire/frames.js';
import { seeded } from '../../fixtures/crash/synthetic.js';
import { chunkOf, classNode, frame, runScript, specUnit } from '../../fixtures/scripted-vm.js';

const TESTS = ['a', 'b', 'fails', 'c'];
const FRAMES = Buffer.concat([
  ...[frame(Frame.ready), frame(Frame.jobStarted), frame(Frame.started, ...classNode('T'))],
  ...[frame(Frame.nextTest), frame(Frame.nextTest), frame(Frame.nextTest)],
  frame(Frame.finished, 0, 1, '', 1, 'Error', 'message', 'trace', 0, -1, -1),
  ...[frame(Frame.nextTest), frame(Frame.passed), frame(Frame.finished, 1, 0, '', 0)],
  ...[frame(Frame.jobFinished), frame(Frame.done)],
]);

function chunksOf(frames, random) {
  const chunks = [];
  for (let offset = 0; offset < frames.length;) {
    const data = frames.subarray(offset, offset + 1 + random(60));
    chunks.push(chunkOf(data, offset));
    offset += data.length;
  }
  return chunks;
}

async function verdictsFrom(chunks) {
  const { verdicts, reason } = await runScript([specUnit('T', TESTS)], async (vm) => {
    chunks.forEach(vm.write);
    vm.exit(0);
  });
  if (reason !== undefined && !(reason instanceof UserError)) throw reason;
  return { refused: reason !== undefined, verdicts };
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
