// A build's rules where the DEX cannot decide. test/unit/build/test-settings.test.ts compares the rest with the builds.
import { beforeAll, expect, test } from 'vitest';
import { buildApk, junit5 } from '../../../scripts/support/toolchain.js';
import { ruleFor } from '../../../src/inputs/build-answer.js';
import { makePlan } from '../../../src/plan/planner.js';
import { archive, java, JUPITER, request } from '../../fixtures/plan/planning.js';

let apk;
beforeAll(async () => {
  const sources = java('p', JUPITER, [
    '@org.junit.platform.commons.annotation.Testable class OtherSpec {}',
    'class PlainTest { @Test @Tag("fast") void t() {} }',
  ]);
  const engines = 'org.junit.jupiter.engine.JupiterTestEngine\nother.Engine';
  const entries = { 'META-INF/services/org.junit.platform.engine.TestEngine': engines };
  apk = archive(
    await buildApk({
      sources: { ...sources, ...java('other', [], ['class Engine {}']) },
      libraries: junit5(),
      entries,
    }),
  );
});

async function planned(rule, selection = {}) {
  const { units, notices } = await makePlan([apk], { ...request(selection), rule: ruleFor([apk.label], rule) });
  return { names: units.map(({ name }) => name), forRun: units[0].unseenSelection, notices };
}

test("another engine's class is kept, and the run gets the tags of the rule beside the user's", async () => {
  const rule = { tags: ['fast', 'a & b'], excludeTags: ['slow'] };
  expect(await planned(rule, { excludeTags: ['mine'] })).toMatchObject({
    names: ['p.OtherSpec', 'p.PlainTest'],
    forRun: { tags: '(!(mine)) & ((fast | a & b) & !(slow))' },
  });
  expect((await planned(rule, { tags: ['mine'] })).forRun.tags).toEqual('(mine)');
  expect((await planned({})).forRun).toBeUndefined();
});

test("so it does Gradle's filter, which may name a test that only the run can see", async () => {
  expect(await planned({ filters: ['p.OtherSpec.adds*'], excludeFilters: ['*slowly'] })).toMatchObject({
    names: ['p.OtherSpec'],
    forRun: { filters: ['p.OtherSpec.adds*'], excludes: ['*slowly'] },
  });
});

test('a choice of engines that cannot be applied is told', async () => {
  expect((await planned({ excludeEngines: ['junit-vintage'] })).notices).toEqual([]);
  expect(await planned({ engines: ['spock'] })).toMatchObject({
    names: ['p.OtherSpec'],
    notices: ['the build leaves out 1 class: PlainTest', expect.stringContaining('choice of engines')],
  });
});

test('among modules, what one lacks is a miss and no error', async () => {
  const among = (selection, beyond = []) =>
    makePlan([apk], {
      ...request(selection),
      rule: ruleFor([apk.label], { excludes: [{ classFile: '.*Spec.*' }] }),
      amongModules: { beyond },
    });
  const summary = ({ units, misses }) => [units.map(({ name }) => name), misses.map(([name]) => name)];
  const classes = ['PlainTest#t', 'PlainTest#other', 'GoneTest', 'org.junit.jupiter.api.Assertions'];
  expect(summary(await among({ classes }))).toEqual([['p.PlainTest'], classes.slice(1)]);
  // A filter reaches past the build's own tests only once no module has a match among those.
  expect(summary(await among({ filters: ['*Spec'] }))).toEqual([[], ['*Spec', '']]);
  expect(summary(await among({ filters: ['*Spec'] }, ['*Spec']))[0]).toEqual(['p.OtherSpec']);
});
