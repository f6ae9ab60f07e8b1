// Random modules under --instrument, against one bare `am instrument` as ddmlib reads it for connectedCheck.
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, inject, test } from 'vitest';
import { withoutCaseIndex } from '../../src/core/test-id.js';
import { readByDdmlib } from '../fixtures/instrumentation/parsers.js';
import { randomModule, SUITE_NAMES, TREES } from '../fixtures/instrumentation/random-module.js';
import { runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const FIRST_SEED = Number(process.env.ARTRUN_SEED ?? 1);
const SEEDS = Number(process.env.ARTRUN_SEEDS ?? 1);
const VERDICTS = { passed: 'passed', failed: 'failed', ignored: 'skipped', assumed: 'skipped' };
const device = useDevice();

/** Sorted lines: one for each test that ran, and one for each class whose set-up or tear-down failed. */
async function bare(pairs) {
  const words = pairs.map((pair) => `-e ${pair.replace('=', ' ')}`).join(' ');
  const output = `${await device.shell(`am instrument -w -r ${words} ${TREES}/androidx.test.runner.AndroidJUnitRunner`)}\n`;
  const [{ tests }] = await readByDdmlib([output]);
  const ofTests = tests
    .filter(({ name }) => !name.endsWith('#null'))
    .map(({ name, how }) => `${name} ${VERDICTS[how]}`);
  const ofClasses = [...new Set(output.match(/(?<=^\d+\) )[\w.$]+$/gm))].map((name) => `${name} failed`);
  return [...ofTests, ...ofClasses].sort();
}

/** artrun also tells of the tests that never started, which the runner does not. */
function linesOf({ results }) {
  const hasRun = ({ verdict, reason = '', name }) =>
    verdict !== 'not-run' && (verdict !== 'skipped' || name === 'off' || /^got: <false>/.test(reason));
  const lines = results
    .filter((each) => !each.scope && hasRun(each))
    .map(({ className, name, displayName, verdict }) => {
      return `${className}#${displayName ?? withoutCaseIndex(name)} ${verdict.replace('crashed', 'failed')}`;
    });
  return [
    ...lines,
    ...new Set(results.filter(({ scope }) => scope).map(({ className }) => `${className} failed`)),
  ].sort();
}

/** A failed assumption of a class gives its tests the same reason as one of their own. */
const withoutSkips = (lines) => lines.filter((line) => !line.endsWith(' skipped'));

describe.each(['1.5', '1.6', '1.7'])('with AndroidJUnitRunner %s', (version) => {
  let apk;
  const run = (pairs, ...words) =>
    runTests(device.serial, ['--apk', apk, '--instrument', ...pairs.flatMap((pair) => ['-e', pair]), ...words]);
  beforeAll(async () => {
    apk = await randomModule(version);
    await execa(inject('adb'), ['-s', device.serial, 'push', apk, '/data/local/tmp/trees.apk'], { timeout: 30_000 });
    expect(await device.shell('pm install /data/local/tmp/trees.apk; rm /data/local/tmp/trees.apk')).toBe('Success');
  });
  afterAll(() => device.shell(`pm uninstall ${TREES}`));

  describe.each(Array.from({ length: SEEDS }, (_, index) => `${version}.${FIRST_SEED + index}`))('seed %s', (seed) => {
    test('a whole run has the same verdicts, though each depends on all that ran before it', async () => {
      const pairs = [`seed=${seed}`, 'history=on', `filter=${TREES}.Fate`];
      const [theirs, ours] = [await bare(pairs), await run(pairs)];
      expect(withoutSkips(linesOf(ours))).toEqual(withoutSkips(theirs));
      expect(linesOf(ours)).toEqual(expect.arrayContaining(theirs));
      expect(theirs.length).toBeGreaterThan(50);
      const unrun = ours.results.filter(({ verdict }) => verdict === 'not-run');
      expect(unrun.filter(({ reason }) => reason !== "its class's set-up failed")).toEqual([]);
      expect(new Set(ours.results.map(({ className, name }) => `${className}#${name}`)).size).toBe(ours.results.length);
      expect(ours.status).toBe(1);
    });

    test('a suite that -e class names runs its members', async () => {
      const pairs = [`seed=${seed}`, `class=${SUITE_NAMES.join()}`];
      expect(withoutSkips(linesOf(await run(pairs)))).toEqual(withoutSkips(await bare(pairs)));
    });

    test('shards, for which artrun names the classes, add up to the same', async () => {
      const pairs = [`seed=${seed}`, `notClass=${SUITE_NAMES.join()}`, `filter=${TREES}.Fate`];
      const shards = [await run(pairs, '--shard', '1/2'), await run(pairs, '--shard', '2/2')];
      expect(withoutSkips(shards.flatMap(linesOf).sort())).toEqual(withoutSkips(await bare(pairs)));
    });

    test('a test that ends the process costs no other its verdict', async () => {
      const pairs = [`seed=${seed}`, `notClass=${SUITE_NAMES.join()}`];
      const [theirs, ours] = [await bare(pairs), await run([...pairs, 'dies=on'])];
      // A tear-down cannot follow the last test of its class if that has ended the process.
      const crashed = ours.results.filter(({ verdict }) => verdict === 'crashed').map(({ className }) => className);
      const isSure = (line) =>
        !crashed.some((name) => [name, name.split('$')[0]].some((it) => line === `${it} failed`));
      expect(withoutSkips(linesOf(ours)).filter(isSure)).toEqual(withoutSkips(theirs).filter(isSure));
      expect(ours.events.at(-1).totals.crashed).toBeGreaterThan(0);
    });
  });
});
