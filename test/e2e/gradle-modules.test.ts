// More seeds are in test/long.
import { test } from 'vitest';
import { useDevice } from '../support/device.js';
import { expectSameAsGradle } from '../support/random-builds/gradle.js';

const device = useDevice();

test(
  "a random Gradle build has Gradle's verdicts, also after edits",
  ({ skip }) => expectSameAsGradle({ seed: 1, edits: 1, serial: device.serial }, skip),
  900_000,
);
