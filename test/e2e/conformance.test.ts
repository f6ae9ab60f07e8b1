// A slice of `npm run conformance`: classes from each real suite, through artrun and through JUnit alone.
import { describe, expect, test } from 'vitest';
import { compareWithJUnit } from '../conformance/compare.js';
import { plainOnDevice } from '../conformance/plain-junit.js';
import { prepare } from '../conformance/prepare.js';
import { SUITES } from '../conformance/suites.js';
import { throughArtrun } from '../conformance/through-artrun.js';
import { differences } from '../conformance/verdicts.js';
import { project } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();

const SLICES = {
  // Failures, a class that does not load, parameterised tests, disabled tests and extensions.
  lang: /\.(ClassUtils|EventUtils|CharSequenceUtils|CharEncoding|FormattableUtils|ReflectionToStringBuilderConcurrency)Test/,
  // suite() methods that are inherited, and that build tests by hand.
  collections: /NullComparatorTest|\.(Abstract|Unmodifiable)SortedMapTest/,
  // Temporary folders, and files in the working folder.
  io: /\.(HexDumpTest|FilenameUtilsTestCase|PathUtilsCleanDirectoryTest|CountingPathVisitorTest)/,
  // JUnit 4's Parameterized, assumptions and @Ignore.
  codec: /\.(Base32Test|MessageDigestAlgorithmsTest|QuotedPrintableCodecTest|RuleTest)/,
};
const slice = (name, only = SLICES[name]) =>
  prepare(
    SUITES.find((suite) => suite.name === name),
    only,
  );
const names = (found) => found.map(({ className, method }) => `${className.replace(/.*\./, '')}#${method}`);

test.each(SUITES.map(({ name }) => name))('artrun gives the verdicts of plain JUnit on a part of %s', async (name) => {
  const suite = await slice(name);
  const byJUnit = await plainOnDevice(suite, device.serial);
  expect(differences(await throughArtrun(suite, device.serial, 'auto'), byJUnit)).toEqual([]);
  expect(byJUnit.filter(({ verdict }) => verdict === 'passed').length).toBeGreaterThan(50);
});

describe('the comparison', () => {
  const compare = async (forArtrun, forJUnit) => {
    const byArtrun = await throughArtrun(forArtrun, device.serial, 'auto');
    return compareWithJUnit(forJUnit, device.serial, byArtrun, await plainOnDevice(forJUnit, device.serial), 1);
  };

  test('finds a test that artrun did not run', async () => {
    const suite = await slice('codec', /\.RuleTest$/);
    const [className] = suite.classes;
    const { faults } = await compare(
      { ...suite, excluded: [...suite.excluded, `${className}.testSubSequenceWorks`] },
      suite,
    );
    expect(names(faults)).toEqual(['RuleTest#testSubSequenceWorks']);
  });

  test('finds a verdict that differs, and does not put it down to chance', async () => {
    const suite = await slice('collections', /\.ComparatorChainTest$/);
    // Without the project's files, the test that reads a serialised comparator fails.
    const { faults, unsteady } = await compare({ ...suite, project: project({ 'other.txt': '' }) }, suite);
    expect(names(faults)).toEqual(['ComparatorChainTest#testComparatorCompatibility']);
    expect(unsteady).toEqual([]);
  });

  test('sets apart a verdict that plain JUnit gives in another run', async () => {
    const suite = await slice('codec', /\.RuleTest$/);
    const verdicts = await plainOnDevice(suite, device.serial);
    const [first, ...rest] = verdicts;
    const { faults, unsteady } = await compareWithJUnit(suite, device.serial, verdicts, [
      { ...first, verdict: 'failed' },
      ...rest,
    ]);
    expect([faults, names(unsteady)]).toEqual([[], names([first])]);
  });
});
