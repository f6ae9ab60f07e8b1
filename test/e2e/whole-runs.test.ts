// Random runs with listeners, a root-store resource and class orders, under artrun and under one plain launcher.
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { buildApk, compile, junit5, JUNIT_4, JUNIT_5, mavenJars, readFiles } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { java, seeded } from '../fixtures/plan/planning.js';
import { classes, project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const FIRST_SEED = Number(process.env.ARTRUN_SEED ?? 1);
const SEEDS = Number(process.env.ARTRUN_SEEDS ?? 1);
const LIBRARIES = [...junit5(JUNIT_5, 'console'), JUNIT_4, `org.junit.vintage:junit-vintage-engine:${JUNIT_5}`];
const IMPORTS = ['api', 'api.extension', 'params', 'params.provider'].map((name) => `org.junit.jupiter.${name}.*`);
const SERVICES = Object.fromEntries(
  ['TestExecutionListener', 'LauncherSessionListener'].map((name) => [
    `META-INF/services/org.junit.platform.launcher.${name}`,
    'runs.Listener',
  ]),
);
const ordered = (orderer) => [
  `-Djunit.jupiter.testclass.order.default=org.junit.jupiter.api.ClassOrderer$${orderer}`,
  '-Djunit.jupiter.execution.order.random.seed=7',
];
const range = (length) => Array.from({ length }, (_, index) => index);
const device = useDevice();

const sourcesWith = (declarations) => ({
  ...readFiles(packageFile('test', 'fixtures', 'whole-runs')),
  ...java('runs', IMPORTS, declarations),
});

function randomClass(random, name) {
  const says = (what) => `{ Diary.test(${what}); }`;
  const members = [
    `@Test void a() ${says(`"${name}.a"`)}`,
    random(2) === 0 && `@Test void b() ${says(`"${name}.b"`)}`,
    random(3) === 0 && `@BeforeAll static void up() { Diary.note("${name} is set up"); }`,
    random(3) === 0 && `@AfterAll static void down() { Diary.note("${name} is torn down"); }`,
    random(3) === 0 && `@ParameterizedTest @ValueSource(ints = {1, 2}) void c(int n) ${says(`"${name}.c" + n`)}`,
  ];
  const inherits = random(4) === 0;
  if (!inherits && random(3) === 0) members.push(`@Nested class In { @Test void d() ${says(`"${name}.d"`)} }`);
  const marks = `@Order(${random(100)}) ${random(4) === 0 ? '@ExtendWith(Server.class)' : ''}`;
  return `${marks} class ${name} ${inherits ? 'extends Base' : ''} { ${members.filter(Boolean).join(' ')} }`;
}

describe.each(range(SEEDS).map((index) => FIRST_SEED + index))('seed %i', (seed) => {
  const random = seeded(seed);
  const ofJupiter = range(30).map((index) => `C${10 + index}`);
  const ofJUnit4 = ['C15Four', 'C25Four'];
  const sources = sourcesWith([
    'abstract class Base { @Nested class Part { @Test void e() { Diary.test(Base.this.getClass().getName() + ".e"); } } }',
    ...ofJupiter.map((name) => randomClass(random, name)),
    ...ofJUnit4.map((name) => `public class ${name} { @org.junit.Test public void t() { Diary.test("${name}"); } }`),
  ]);

  test.each([
    { title: 'a root-store resource, among the classes of spec', runners: ['junit', 'spec'] },
    { title: 'classes in the order of their annotations', flags: ordered('OrderAnnotation') },
    { title: 'listeners, which see JUnit 4 too', services: SERVICES },
    { title: 'listeners and a random order', services: SERVICES, flags: ordered('Random') },
    { title: 'ConsoleLauncher', services: SERVICES, flags: ordered('OrderAnnotation'), runners: ['console'] },
  ])('$title', async ({ services, flags = [], runners = ['junit'] }) => {
    const names = [...ofJupiter, ...(services ? ofJUnit4 : [])].map((name) => `runs.${name}`).sort();
    const jars = await mavenJars(LIBRARIES);
    const [onJvm, onDevice] = [project(services), project()];
    const classPath = [await compile(sources, jars), ...jars, '.'].join(delimiter);
    await execa('java', ['-XX:TieredStopAtLevel=1', ...flags, '-cp', classPath, 'runs.OneRun', ...names], {
      cwd: onJvm,
    });
    const apk = await buildApk({ sources, libraries: LIBRARIES, entries: services });
    const runner = runners[0] === 'console' ? ['--runner', 'console'] : [];
    const words = ['--apk', apk, ...flags, ...runner, ...classes(...names), '--pull', 'diary.txt:diary.txt'];
    const run = await runTests(device.serial, words, { cwd: onDevice });

    const diaryIn = (folder) => readFileSync(join(folder, 'diary.txt'), 'utf8').split('\n');
    const diary = diaryIn(onJvm);
    expect(diaryIn(onDevice), run.text).toEqual(diary);
    expect(diary).toEqual(expect.arrayContaining(['server up', 'server down']));
    const verdicts = diary.flatMap((line) => /^test (\S+ \w+)/.exec(line)?.[1] ?? []);
    expect(run.results.map(({ stdout, verdict }) => `${stdout} ${verdict}`)).toEqual(verdicts);
    expect(new Set(run.results.map(({ className, name }) => `${className}#${name}`)).size).toBe(verdicts.length);
    const started = run.events.filter(({ type }) => type === 'class-started');
    expect([...new Set(started.map((event) => event.runner))].sort()).toEqual(runners);
  });
});

describe('one test plan', () => {
  const served = (name, body = '', more = '') =>
    `@ExtendWith(Server.class) class ${name} { ${more} @Test void a() { ${body} }
      @Test void b() { Assertions.assertEquals("up", Server.state); } }`;
  const HALT = 'Runtime.getRuntime().halt(3);';
  const sources = sourcesWith([
    ...['A', 'C', 'E', 'G'].map((name) => served(name, 'Diary.note("a");')),
    served('Crashes', HALT),
    served('DiesInExtension', '', `@RegisterExtension static Server server = new Server(); static { ${HALT} }`),
    `@DisplayNameGeneration(Fatal.class) ${served('DiesInDiscovery')}`,
    served('Unreadable', '', '@Nested class In { @Test void c(Gone gone) {} }'),
    'class Gone {}',
    served('Defective', '', '@BeforeAll void notStatic() {}'),
    `class Fatal extends DisplayNameGenerator.Standard { Fatal() { ${HALT} } }`,
    'class Plain { @Test void a() {} }',
    'abstract class Base { @Nested class Part { @Test void e() {} } }',
    'class Heir1 extends Base {}',
    'class Heir2 extends Base {}',
  ]);
  const run = async (names, words = [], cwd = project()) => {
    const apk = await buildApk({ sources, libraries: LIBRARIES, omit: 'Gone' });
    return runTests(device.serial, ['--apk', apk, ...classes(...names), ...words], { cwd });
  };
  const unlessPassed = ({ verdicts }) => verdicts.filter((line) => !line.endsWith(' passed'));
  const blocked = (name, verdict) => [
    `${name}#initializationError ${verdict}`,
    `${name}#a not-run`,
    `${name}#b not-run`,
  ];

  test.each([
    ['Crashes', ['Crashes#a crashed']],
    ['DiesInExtension', blocked('DiesInExtension', 'crashed')],
    ['DiesInDiscovery', blocked('DiesInDiscovery', 'crashed')],
    ['Unreadable', [...blocked('Unreadable', 'failed'), 'Unreadable$In#c not-run']],
    ['Defective', blocked('Defective', 'failed')],
  ])('%s costs no other class anything', async (name, expected) => {
    const outcome = await run(['A', 'C', name, 'E', 'G', 'Plain']);
    expect(unlessPassed(outcome), outcome.text).toEqual(expected);
    expect(outcome.verdicts.filter((line) => !line.startsWith(name))).toHaveLength(9);
  });

  test.each([[['A', 'C']], [['A', 'C', 'Plain']]])(
    'a resource that fails to close fails the run of %s',
    async (names) => {
      const outcome = await run(names, ['-DfailsToClose=true']);
      expect([outcome.status, unlessPassed(outcome).length], outcome.text).toEqual([1, 1]);
      expect(outcome.text).toContain('it would not stop');
    },
  );

  test('is one for each VM, where several share the work', async () => {
    const cwd = project();
    const outcome = await run(['A', 'C', 'E', 'G'], ['-j', '2', '--pull', 'diary.txt:diary.txt'], cwd);
    const lanes = outcome.events.flatMap(({ type, lane }) => (type === 'class-started' ? lane : []));
    expect([outcome.status, lanes.sort()], outcome.text).toEqual([0, [0, 0, 1, 1]]);
    expect(readFileSync(join(cwd, 'diary.txt'), 'utf8').match(/server down/g)).toHaveLength(2);
  });

  test('an inherited @Nested class has a name in each heir, which selects it', async () => {
    expect((await run(['Base$Part'])).verdicts).toEqual(['Heir1$Base$Part#e passed', 'Heir2$Base$Part#e passed']);
    expect((await run(['runs.Heir2$Base$Part#e'])).verdicts).toEqual(['Heir2$Base$Part#e passed']);
  });
});
