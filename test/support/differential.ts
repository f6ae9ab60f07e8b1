// Proves on generated classes that `spec` equals JUnit. ARTRUN_SEED picks other classes.
import { expect } from 'vitest';
import { buildApk } from '../../scripts/support/toolchain.js';
import { generateClasses } from '../fixtures/plan/class-generator.js';
import { archive, plan } from '../fixtures/plan/planning.js';
import { generateTrees } from '../fixtures/plan/tree-generator.js';
import { runTests } from './cli.js';

const SEED = Number(process.env.ARTRUN_SEED ?? 1);
const CLASSES = 150;
const TREES = 80;

export const withLibraries = (libraries) => (sources) => buildApk({ sources, libraries });

/** For each generated package, its results and its calls, both in order. */
async function observe(serial, apk, runner, classNames, words = []) {
  const selection = classNames.flatMap((name) => ['--class', name]);
  const run = await runTests(serial, ['--apk', apk, '--runner', runner, ...selection, ...words]);
  expect(run.status, run.text).toBe(1);
  const runners = run.events.filter((event) => event.type === 'class-started').map((event) => event.runner);
  expect(new Set(runners)).toEqual(new Set([runner]));
  const seen = new Map(classNames.map((name) => [name.split('.')[0], { results: [], calls: [] }]));
  for (const { className, name, displayName, verdict, reason, earlierAttempts, failures = [] } of run.results) {
    // JUnit puts later failures inside the first, and 4.13 wraps an assumption that fails along with something else.
    const thrown = failures[0]?.type.replace(/.*(AssumptionViolated|TestCouldNotBeSkipped)Exception/, 'assumption');
    seen
      .get(className.split('.')[0])
      .results.push({ className, name, displayName, verdict, reason, thrown, retries: earlierAttempts?.length });
  }
  const printed = run.events.map((event) => (event.result ?? event).stdout ?? '').join('\n');
  // A class's output is also attached to its failed tests, so the numbers say both the order and what is a copy.
  const calls = new Map([...printed.matchAll(/^call (\d+) (g\d+)\.(.*)$/gm)].map(([, ...call]) => [call[0], call]));
  for (const [, packageName, call] of [...calls.values()].sort((a, b) => a[0] - b[0])) {
    seen.get(packageName).calls.push(call);
  }
  return seen;
}

/** `apkOf` packages sources with some JUnit. */
export async function comparePlainClasses(serial, dialect, apkOf) {
  const sources = generateClasses(dialect, SEED, CLASSES);
  const apk = await apkOf(sources);
  const { units } = await plan(archive(apk));
  const taken = units.filter((unit) => unit.runner === 'spec').map((unit) => unit.name);
  expect(taken.length).toBeGreaterThan(CLASSES * 0.6);

  const bySpec = await observe(serial, apk, 'spec', taken);
  const byJUnit = await observe(
    serial,
    apk,
    'junit',
    units.map((unit) => unit.name),
  );

  for (const [packageName, seen] of bySpec) {
    const code = Object.entries(sources).filter(([path]) => path.startsWith(`${packageName}/`));
    expect.soft(seen, code.map(([, text]) => text).join('\n')).toEqual(byJUnit.get(packageName));
  }
  // Where spec declines, the plan still has to list the tests that this version of JUnit finds.
  for (const { name, classes } of units) {
    const reported = byJUnit.get(name.split('.')[0]).results.map((result) => result.name);
    expect
      .soft(reported.filter((it) => !/^(initialization|execution)Error/.test(it)).sort(), name)
      .toEqual(classes[0].tests.toSorted());
  }
  const all = [...bySpec.values()];
  const verdicts = new Set(all.flatMap(({ results }) => results.map((result) => result.verdict)));
  expect([...verdicts]).toEqual(expect.arrayContaining(['passed', 'failed', 'skipped']));
  expect(all.flatMap(({ calls }) => calls).length).toBeGreaterThan(CLASSES * 5);
}

/** Nested classes and cases: whole, selected and retried. */
export async function compareTrees(serial, apkOf) {
  const sources = { ...generateClasses('jupiter', SEED, 0), ...generateTrees(SEED, 0, TREES) };
  const apk = await apkOf(sources);
  const { units } = await plan(archive(apk));
  const trees = units.filter(({ specTree }) => specTree);
  expect(trees.length).toBeGreaterThan(TREES * 0.6);
  const some = trees
    .slice(0, 15)
    .flatMap((unit) =>
      unit.classes.flatMap(({ className, tests }) =>
        tests.filter((_, index) => index % 2 === 1).map((name) => `${className}#${name}`),
      ),
    );
  const namesOf = (list) => list.map(({ name }) => name);
  for (const [names, words] of [[namesOf(trees)], [some], [namesOf(trees.slice(0, 6)), ['--retries', '1']]]) {
    const bySpec = await observe(serial, apk, 'spec', names, words);
    const byJUnit = await observe(serial, apk, 'junit', names, [...(words ?? []), '--no-junit-shortcuts']);
    for (const [packageName, seen] of bySpec) {
      // A retry's VM counts its calls from the start again, and JUnit shows a replay's constructor as the class's.
      const whatOf = ({ results, calls }) => ({
        results,
        calls: calls.filter((call) => !words && !(names === some && call.endsWith('<init>'))),
      });
      expect.soft(whatOf(seen), sources[`${packageName}/Subject.java`]).toEqual(whatOf(byJUnit.get(packageName)));
    }
  }
}
