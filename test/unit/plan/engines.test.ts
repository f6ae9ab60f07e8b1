// Which classes go to engines other than Jupiter. Only the names of their types matter here, so these are made up.
import { beforeAll, expect, test } from 'vitest';
import { buildApk, junit5, JUNIT_4 } from '../../../scripts/support/toolchain.js';
import { makePlan } from '../../../src/plan/planner.js';
import { archive, java, JUPITER, plan, repacked, request, unitOf } from '../../fixtures/plan/planning.js';

const RETAINED = '@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)';
const TESTABLE = '@org.junit.platform.commons.annotation.Testable';
const JUPITER_ENGINE = 'org.junit.jupiter.engine.JupiterTestEngine';
const KNOWN = ['org.junit.support.testng.engine.E', 'io.kotest.runner.E', 'net.jqwik.engine.E', 'io.cucumber.junit.E'];

let bare;
beforeAll(async () => {
  const sources = {
    ...java('org.testng.annotations', [], [`${RETAINED} public @interface Test {}`]),
    ...java(
      'io.kotest.core.spec',
      [],
      ['public abstract class Spec {}', 'public abstract class FunSpec extends Spec {}'],
    ),
    ...java(
      'net.jqwik.api',
      [],
      ['Property', 'Group'].map((name) => `${RETAINED} ${TESTABLE} public @interface ${name} {}`),
    ),
    ...java(
      'org.junit.platform.suite.api',
      [],
      [
        `${RETAINED} public @interface Suite {}`,
        ...['SelectPackages', 'SelectClasspathResource', 'IncludeTags'].map(
          (name) => `${RETAINED} public @interface ${name} { String[] value(); }`,
        ),
      ],
    ),
    ...java('com.other.api', [], ['public abstract class Base {}']),
    ...java(
      'p',
      [...JUPITER, 'net.jqwik.api.*', 'org.junit.platform.suite.api.*'],
      [
        'class Plain { @Test void a() {} }',
        'public class Ng { @org.testng.annotations.Test public void adds() {} }',
        'class Fun extends io.kotest.core.spec.FunSpec {}',
        'class Grouped { @Group class Inner { @Property boolean holds() { return true; } } }',
        '@Suite @SelectClasspathResource("features") @SelectPackages("q") @IncludeTags("fast") class Features {}',
        'class Odd extends com.other.api.Base {}',
        'class NamedSpec {}',
        'class Helper {}',
      ],
    ),
  };
  bare = archive(await buildApk({ sources, libraries: [...junit5(), JUNIT_4] }));
});

const withEngines = (...names) =>
  repacked(bare, { 'META-INF/services/org.junit.platform.engine.TestEngine': [JUPITER_ENGINE, ...names].join('\n') });
const ofUser = ({ units }) => units.filter(({ name }) => name.startsWith('p.'));

test('each known engine gets its own classes, and no part in the others', async () => {
  const units = ofUser(await plan(await withEngines(...KNOWN), { runner: 'junit' }));
  expect(
    units.map(({ name, engines: { id, idle, lack }, classes }) => [name, id, idle.length, lack, classes[0].tests]),
  ).toEqual([
    ['p.Features', undefined, 6, undefined, []],
    ['p.Fun', 'kotest', 3, undefined, []],
    ['p.Grouped', 'jqwik', 3, undefined, []],
    ['p.Ng', 'testng', 3, undefined, ['adds']],
    ['p.Plain', undefined, 4, undefined, ['a']],
  ]);
});

test('a suite hands its files, packages and tags to the engine that reads files', async () => {
  expect(await unitOf(await withEngines(...KNOWN), 'Features', { excludeTags: ['slow'] })).toMatchObject({
    engines: {
      selectors: [
        ['resource', 'features'],
        ['package', 'q'],
      ],
    },
    unseenSelection: { tags: '((fast)) & (!(slow))' },
  });
});

test('a class whose engine is missing stays in the plan, with what it lacks', async () => {
  const lacks = Object.fromEntries(ofUser(await plan(bare)).map(({ name, engines }) => [name, engines?.lack]));
  expect(lacks).toEqual({
    'p.Features': expect.stringContaining('no engine'),
    'p.Fun': expect.stringContaining('io.kotest:kotest-runner-junit5'),
    'p.Grouped': expect.stringContaining('net.jqwik:jqwik-engine'),
    'p.Ng': expect.stringContaining('org.junit.support:testng-engine'),
    'p.Plain': undefined,
  });
});

test("an unknown engine is asked about classes that use its types, or have a test's name", async () => {
  const units = ofUser(await plan(await withEngines(...KNOWN, 'com.other.engine.E')));
  const asked = units.filter(({ name }) => /Odd|Named|Helper/.test(name));
  expect(asked.map(({ name, tentative }) => [name, tentative])).toEqual([
    ['p.NamedSpec', true],
    ['p.Odd', undefined],
  ]);
});

test('a pattern that leads into such a class is left to the run', async () => {
  const { units } = await plan(await withEngines(...KNOWN), { filters: ['Fun.a list*', 'Plain'] });
  expect(units.map(({ name, unseenSelection }) => [name, unseenSelection?.filters])).toEqual([
    ['p.Fun', ['Fun.a list*', 'Plain']],
    ['p.Plain', undefined],
  ]);
});

test('a plan for the JVM has JUnit look at every class', async () => {
  const units = ofUser(await makePlan([bare], { ...request({ runner: 'junit' }), asksEveryClass: true }));
  expect(units.filter(({ name }) => name === 'p.Helper')).toMatchObject([
    { framework: 'platform', tentative: true },
    { framework: 'junit4', tentative: true },
  ]);
});
