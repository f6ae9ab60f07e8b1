import { test } from 'vitest';
import { useDevice } from '../support/device.js';
import { expectSameAsGradle } from '../support/random-builds/gradle.js';

const FIRST_SEED = Number(process.env.ARTRUN_SEED ?? 2);
const device = useDevice();

test.for(Array.from({ length: Number(process.env.ARTRUN_SEEDS ?? 8) }, (_, index) => FIRST_SEED + index))(
  "a random Gradle build has Gradle's verdicts: seed %i",
  (seed, { skip }) => expectSameAsGradle({ seed, edits: 2, serial: device.serial }, skip),
);
