// Random trees of tests, from an engine, JUnit 3 suites and a JUnit 4 runner, under artrun and under plain JUnit.
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { buildApk, compile, junit5, JUNIT_4, JUNIT_5, mavenJars, readFiles } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { withoutCaseIndex } from '../../src/core/test-id.js';
import { java, seeded } from '../fixtures/plan/planning.js';
import { classes, project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const FIRST_SEED = Number(process.env.ARTRUN_SEED ?? 1);
const SEEDS = Number(process.env.ARTRUN_SEEDS ?? 2);
const range = (length) => Array.from({ length }, (_, index) => index);
const DECLARATIONS = range(20).flatMap((index) => [
  `@org.junit.platform.commons.annotation.Testable public class Spec${index} {}`,
  `public class Suite${index} { public static junit.framework.Test suite() { return Suites.of(Suite${index}.class); } }`,
  `@org.junit.runner.RunWith(Wild.class) public class Run${index} {}`,
]);
const CLASS_NAMES = DECLARATIONS.map((text) => `trees.${/class (\w+)/.exec(text)[1]}`);
const SERVICE = 'META-INF/services/org.junit.platform.engine.TestEngine';
const LIBRARIES = [...junit5(JUNIT_5), JUNIT_4];

const device = useDevice();
let apk, classPath;
beforeAll(async () => {
  const sources = { ...readFiles(packageFile('test', 'fixtures', 'trees')), ...java('trees', [], DECLARATIONS) };
  apk = await buildApk({ sources, libraries: LIBRARIES, entries: { [SERVICE]: 'trees.TreeEngine' } });
  const jars = await mavenJars(LIBRARIES);
  classPath = [await compile(sources, jars), ...jars, '.'].join(delimiter);
});

/** Sorted lines of class, identity and verdict, and the classes that fail. */
async function plainJUnit(seed, { secondTime = false } = {}) {
  const words = [
    '-XX:TieredStopAtLevel=1',
    `-Dseed=${seed}`,
    `-DsecondTime=${secondTime}`,
    '-cp',
    classPath,
    'trees.Plain',
  ];
  const { stdout } = await execa('java', [...words, ...CLASS_NAMES], {
    cwd: project({ [SERVICE]: 'trees.TreeEngine' }),
  });
  const lines = stdout.split('\n');
  const classesWith = (end) => lines.filter((line) => line.endsWith(end)).map((line) => line.split(' ')[0]);
  // JUnit lets a test pass that its engine leaves unfinished or never starts. That is where artrun differs.
  const failing = new Set([...classesWith(' status 1'), ...classesWith(' not-run')]);
  return { lines: lines.filter((line) => !line.includes(' status ')).sort(), failing };
}

async function underArtrun(seed, ...words) {
  const run = await runTests(device.serial, ['--apk', apk, `-Dseed=${seed}`, ...words]);
  let unit;
  const results = run.events.flatMap(({ type, className, result }) => {
    if (type === 'class-started') unit = className;
    if (type !== 'test-finished') return [];
    const identity = result.scope ? 'class' : unit.includes('Spec') ? result.displayName : (result.stdout ?? 'ignored');
    const name = `${result.className}#${result.name}`;
    return { ...result, unit, name, line: `${unit} ${identity} ${result.verdict}` };
  });
  expect(run.text).not.toMatch(/^(internal )?error/m);
  return { ...run, results, lines: results.map(({ line }) => line).sort() };
}

describe.each(range(SEEDS).map((index) => FIRST_SEED + index))('seed %i', (seed) => {
  const random = seeded(seed);
  let plain, whole;
  const wholeRun = async () => {
    [plain, whole] = await Promise.all([plain ?? plainJUnit(seed), whole ?? underArtrun(seed)]);
  };

  test('a whole run has the verdicts and the counts of plain JUnit, under names that differ', async () => {
    await wholeRun();
    expect(whole.lines).toEqual(plain.lines);
    expect(plain.lines.length).toBeGreaterThan(200);
    expect(new Set(whole.results.map(({ name }) => name)).size).toBe(whole.results.length);
    const amountOf = (verdict) => plain.lines.filter((line) => line.endsWith(` ${verdict}`)).length;
    const totals = { passed: amountOf('passed'), failed: amountOf('failed'), skipped: amountOf('skipped') };
    expect(whole.events.at(-1)).toMatchObject({ status: 1, totals: { ...totals, notRun: amountOf('not-run') } });
  });

  test('the classes that pass under plain JUnit give status 0', async () => {
    await wholeRun();
    const passing = CLASS_NAMES.filter((name) => !plain.failing.has(name));
    expect((await underArtrun(seed, ...classes(...passing))).status).toBe(0);
  });

  test('with retries, each test ends as it does under plain JUnit the second time', async () => {
    const [second, retried] = await Promise.all([
      plainJUnit(seed, { secondTime: true }),
      underArtrun(seed, '--retries', '1'),
    ]);
    const isTest = (line) => !line.includes(' class ');
    // A container that passes only when retried is shown as flaky, and is otherwise no result.
    const isContainer = ({ line, earlierAttempts }) =>
      earlierAttempts && line.endsWith(' passed') && !second.lines.includes(line);
    const lines = retried.results.filter((each) => !isContainer(each)).map(({ line }) => line);
    expect(lines.filter(isTest).sort()).toEqual(second.lines.filter(isTest));
    expect(retried.events.at(-1).totals.flaky).toBeGreaterThan(0);
  });

  test.each([0, 1])(
    'any reported name selects its test, which keeps its name and verdict (%i retries)',
    async (retries) => {
      await wholeRun();
      const isSteady = ({ failures, scope }) => !scope && (retries === 0 || !/flaky|no/.test(failures?.[0].message));
      const wanted = whole.results.filter((each) => isSteady(each) && each.verdict !== 'not-run' && random(5) === 0);
      const run = await underArtrun(seed, '--retries', `${retries}`, ...classes(...wanted.map(({ name }) => name)));
      const named = ({ name, line }) => `${name}: ${line}`;
      expect(run.results.map(named)).toEqual(expect.arrayContaining(wanted.map(named)));
      expect(run.results.length).toBeLessThan(whole.results.length);
      if (retries === 0) {
        const known = new Set(whole.results.map(named));
        expect(run.results.filter((each) => !known.has(named(each)) && each.verdict !== 'not-run').map(named)).toEqual(
          [],
        );
      }
      expect(run.status).toBe(run.results.some(({ verdict }) => verdict === 'failed' || verdict === 'not-run') ? 1 : 0);
    },
  );

  test('an excluded test is left out, and all that is neither it nor inside it stays', async () => {
    await wholeRun();
    const excluded = whole.results.filter(({ scope }) => !scope && random(12) === 0);
    const names = excluded.map(({ name }) => withoutCaseIndex(name));
    const run = await underArtrun(seed, ...names.flatMap((name) => ['--exclude', name]));
    const isLeft = ({ name }) =>
      !names.some((each) => name === each || name.startsWith(`${each}[`) || name.startsWith(`${each} > `));
    // A skipped container that has lost all its tests stands for itself.
    const lines = run.lines.filter((line) => whole.lines.includes(line) || !line.endsWith(' skipped'));
    expect(lines).toEqual(
      whole.results
        .filter(isLeft)
        .map(({ line }) => line)
        .sort(),
    );
  });
});
