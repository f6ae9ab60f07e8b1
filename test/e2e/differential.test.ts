// `spec` equals JUnit, in its oldest and a recent version. The long tests have the others.
import { describe, expect, test } from 'vitest';
import { buildApk, junit5 } from '../../scripts/support/toolchain.js';
import { java, JUPITER } from '../fixtures/plan/planning.js';
import { runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';
import { comparePlainClasses, compareTrees, withLibraries } from '../support/differential.js';

const device = useDevice();

test.each(['4.12', '4.13.2'])('JUnit %s gives the verdicts, order and calls of spec', (version) =>
  comparePlainClasses(device.serial, 'junit4', withLibraries([`junit:junit:${version}`])),
);

describe.each(['5.8.2', '5.14.1'])('JUnit %s gives the verdicts, names, order and calls of spec', (version) => {
  const apkOf = withLibraries(junit5(version));
  test('for plain classes', () => comparePlainClasses(device.serial, 'jupiter', apkOf));
  test('for nested classes and cases', () => compareTrees(device.serial, apkOf));
});

test('a count of arguments that JUnit 5.12 refuses is no pass', async () => {
  const sources = java(
    'strict',
    [...JUPITER, 'org.junit.jupiter.params.*', 'org.junit.jupiter.params.provider.*'],
    [
      `class Strict { @ParameterizedTest(argumentCountValidation = ArgumentCountValidationMode.STRICT)
      @CsvSource("1,2,3") void t(int a) {} }`,
    ],
  );
  const run = await runTests(device.serial, ['--apk', await buildApk({ sources, libraries: junit5('5.12.2') })]);
  expect(run.verdicts, run.text).toEqual(['Strict#t[1] failed']);
});
