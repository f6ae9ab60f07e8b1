// A build's rules where the DEX cannot decide. test/unit/build/test-settings.test.ts compares the rest with the builds.
import { beforeAll, expect, test } from 'vitest';
import { buildApk, junit5 } from '../../../scripts/support/toolchain.js';
import { ruleFor } from '../../../src/inputs/test-settings.js';
import { makePlan } from '../../../src/plan/planner.js';
import { archive, java, JUPITER, request } from '../../fixtures/plan/planning.js';

let apk;
beforeAll(async () => {
  const sources = java('p', JUPITER, [
    '@org.junit.platform.commons.annotation.Testable class OtherSpec {}',
    'class PlainTest { @Test @Tag("fast") void t() {} }',
  ]);
  apk = archive(await buildApk({ sources, libraries: junit5() }));
});

async function planned(rules, selection = {}) {
  const testRules = rules.map((rule) => ruleFor([apk.label], rule));
  const { units, notices } = await makePlan([apk], { ...request(selection), testRules });
  return { names: units.map(({ name }) => name), forRun: units[0].unseenSelection, notices };
}

test("another engine's class is kept, and the run gets the tags of every rule beside the user's", async () => {
  const rules = [{ tags: ['fast', 'a & b'], excludeTags: ['slow'] }, { tags: ['nightly'] }];
  expect(await planned(rules, { excludeTags: ['mine'] })).toMatchObject({
    names: ['p.OtherSpec', 'p.PlainTest'],
    forRun: { tags: '(!(mine)) & (((fast | a & b) & !(slow) | (nightly)))' },
  });
  expect((await planned(rules, { tags: ['mine'] })).forRun.tags).toEqual('(mine)');
  expect((await planned([...rules, {}])).forRun).toBeUndefined();
});

test("so it does Gradle's filter, which may name a test that only the run can see", async () => {
  expect(await planned([{ filters: ['p.OtherSpec.adds*'], excludeFilters: ['*slowly'] }])).toMatchObject({
    names: ['p.OtherSpec'],
    forRun: { filters: ['p.OtherSpec.adds*'], excludes: ['*slowly'] },
  });
});

test('a choice of engines that cannot be applied is told', async () => {
  expect((await planned([{ excludeEngines: ['junit-vintage'] }])).notices).toEqual([]);
  expect(await planned([{ engines: ['spock'] }])).toMatchObject({
    names: ['p.OtherSpec'],
    notices: ['the build leaves out 1 class: PlainTest', expect.stringContaining('choice of engines')],
  });
});
