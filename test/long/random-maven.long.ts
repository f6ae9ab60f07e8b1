import { test } from 'vitest';
import { useDevice } from '../support/device.js';
import { expectSameAsBuild } from '../support/random-builds/compare.js';
import { maven, QUICK_MAVEN } from '../support/random-builds/maven.js';

const FIRST_SEED = Number(process.env.ARTRUN_SEED ?? 2);
const device = useDevice();

test.each(Array.from({ length: Number(process.env.ARTRUN_SEEDS ?? 8) }, (_, index) => FIRST_SEED + index))(
  "a random Maven build has Maven's verdicts: seed %i",
  (seed) => expectSameAsBuild(maven, { seed, edits: 2, serial: device.serial, env: QUICK_MAVEN }),
  1_800_000,
);
