import { expect, test } from 'vitest';
import { LiveLines } from '../../../src/execute/runner/live-output.js';
import { seedFor, shuffled } from '../../../src/run/shuffle.js';

test('a seed gives one order, which a narrower selection keeps', () => {
  const units = [...'abcdefghijkl'].map((name) => ({ name }));
  const order = (some, seed) => shuffled(some, seed).map(({ name }) => name);
  expect(order(units.toReversed(), 7)).toEqual(order(units, 7));
  expect(order(units, 8)).not.toEqual(order(units, 7));
  expect(order(units, 8).sort()).toEqual([...'abcdefghijkl']);
  expect(order(units.slice(0, 5), 7)).toEqual(order(units, 7).filter((name) => name < 'f'));
  expect([seedFor({ shuffle: false }), seedFor({ shuffle: false, seed: 0 })]).toEqual([undefined, 0]);
});

test('live output comes in whole lines and characters, and the rest when its test ends', () => {
  const told = [];
  const live = new LiveLines(({ stream, text, test }) => told.push(`${test.name} ${stream} ${text}`));
  const [id, bytes] = [{ className: 'T', name: 'a' }, Buffer.from('one\né two\nrest')];
  live.add('stdout', bytes.subarray(0, 5), id);
  live.add('stderr', Buffer.from('err'), id);
  live.add('stdout', bytes.subarray(5), id);
  live.flush();
  expect(told).toEqual(['a stdout one\n', 'a stdout é two\n', 'a stdout rest', 'a stderr err']);
});
