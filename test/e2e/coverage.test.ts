// --coverage, held against JaCoCo's own agent and command line on the JVM.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { builtOnce, compile, JUNIT_4, mavenJars, writeFiles } from '../../scripts/support/toolchain.js';
import { JACOCO_VERSION } from '../../src/features/coverage/jacoco.js';
import { launchChromium } from '../bench/html-report.js';
import { differingLines, linesIn } from '../conformance/jacoco-xml.js';
import { junit4Class, smallApk } from '../fixtures/workflow/apks.js';
import { withoutTools } from '../fixtures/workflow/bare-machine.js';
import { SEGFAULT, SHOP_MAIN, SHOP_TESTS, under } from '../fixtures/workflow/shop.js';
import { artrun, project, runTests } from '../support/cli.js';
import { hasVirtualDevice, startDevice, useDevice } from '../support/device.js';

const device = useDevice();
const TESTS = ['demo.ADiscountTest', 'demo.CNameTest', 'demo.DStockTest'];
const CLASSES = ['--classpath', 'main', '--classpath', 'test', '--coverage', 'cov'];
const SOURCES = ['--src', 'src/main/java', '--src', 'src/test/java', '--coverage', 'cov'];

let built;
let onJvm;
let jacoco;
beforeAll(async () => {
  const junit = await mavenJars([JUNIT_4]);
  const main = await compile(SHOP_MAIN, []);
  built = { main, test: await compile(SHOP_TESTS, [main, ...junit]) };
  const [agent] = await mavenJars([`org.jacoco:org.jacoco.agent:${JACOCO_VERSION}:runtime`]);
  const tools = await mavenJars([`org.jacoco:org.jacoco.cli:${JACOCO_VERSION}`]);
  jacoco = (cwd, ...words) =>
    execa('java', ['-cp', tools.join(delimiter), 'org.jacoco.cli.internal.Main', ...words], { cwd });
  const folder = await builtOnce(['coverage on the JVM', built, agent], async (cwd) => {
    const classPath = [main, built.test, ...junit].join(delimiter);
    await execa('java', [`-javaagent:${agent}`, '-cp', classPath, 'org.junit.runner.JUnitCore', ...TESTS], { cwd });
    await jacoco(cwd, 'report', 'jacoco.exec', '--classfiles', main, '--xml', 'jacoco.xml');
  });
  onJvm = linesIn(join(folder, 'jacoco.xml'));
});

function shop(moreTests = {}) {
  const cwd = project({
    ...under('src/main/java', SHOP_MAIN),
    ...under('src/test/java', { ...SHOP_TESTS, ...moreTests }),
  });
  for (const name of ['main', 'test']) cpSync(built[name], join(cwd, name), { recursive: true });
  return cwd;
}

const differences = (cwd, folder = 'cov') => differingLines(linesIn(join(cwd, folder, 'jacoco.xml')), onJvm);

test("every line and branch has JaCoCo's counts on the JVM, in each report", async () => {
  const cwd = shop();
  const env = { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: join(cwd, 'summary.md') };
  const { status, text, events } = await runTests(device.serial, CLASSES, { cwd, env });
  expect([status, onJvm.size, differences(cwd)], text).toEqual([0, 17, []]);
  expect(events.at(-1).coverage.total).toMatchObject({ lines: [12, 17], branches: [8, 11] });
  expect(text).toMatch(/^ {2}demo\.stock +\d.*\n.*\n {2}Total +70\.5% of 17 +72\.7% of 11 /m);
  expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toMatch(
    /<code>Total<\/code><\/td><td align="right">70\.5% of 17/,
  );

  await jacoco(cwd, 'report', 'cov/jacoco.exec', '--classfiles', 'main', '--xml', 'main/jacoco.xml');
  expect(differences(cwd, 'main')).toEqual([]);

  const lcov = readFileSync(join(cwd, 'cov/lcov.info'), 'utf8');
  const sum = (key) =>
    [...lcov.matchAll(new RegExp(`^${key}:(\\d+)`, 'gm'))].reduce((all, [, n]) => all + Number(n), 0);
  expect(['LH', 'LF', 'BRH', 'BRF'].map(sum)).toEqual([12, 17, 8, 11]);
  expect(lcov).toMatch(/^SF:src.main.java.demo.Prices\.java\n[^]*?^DA:4,1\nBRDA:4,0,0,1\n[^]*?^DA:12,0$/m);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(cwd, 'cov/html/index.html')).href);
  for (const name of ['demo', 'Prices', 'name(Prices.Kind)'])
    await page.getByRole('link', { name, exact: true }).click();
  await page.waitForLoadState();
  expect(await page.locator('#L12').getAttribute('class')).toBe('nc');
  expect(await page.locator('#L13').textContent()).toContain('"<b>" + kind');
});

test.each([
  ['a VM for each test', ['--isolate', 'test', '-j', '2']],
  ['JUnit itself, compiled ahead of time', ['--runner', 'junit', '--mode', 'aot']],
  ['DEX for Android 7', ['--min-api', '24']],
])('the counts are the same with %s', async (_, words) => {
  const cwd = shop();
  const { status, text } = await runTests(device.serial, [...CLASSES, ...words], { cwd });
  expect([status, differences(cwd)], text).toEqual([0, []]);
});

test.runIf(hasVirtualDevice)('devices add up', async () => {
  const [cwd, second] = [shop(), await startDevice()];
  onTestFinished(() => second.stop());
  const { status, text } = await runTests(device.serial, [...CLASSES, '-s', second.serial], { cwd });
  expect([status, differences(cwd)], text).toEqual([0, []]);
});

test.each([
  ['on its own', []],
  ['in a suite that stays whole', ['--class', 'All']],
])('a class that crashes %s loses only its own data', async (_, words) => {
  const cwd = shop({
    'demo/BCrashTest.java': junit4Class('BCrashTest', { crashes: SEGFAULT }),
    ...(words.length > 0 && {
      'demo/All.java': `package demo; @org.junit.runner.RunWith(All.Own.class)
        @org.junit.runners.Suite.SuiteClasses({ADiscountTest.class, CNameTest.class, DStockTest.class, BCrashTest.class})
        public class All { public static class Own extends org.junit.runners.Suite {
          public Own(Class<?> type, org.junit.runners.model.RunnerBuilder builder) throws Exception { super(type, builder); } } }`,
    }),
  });
  const { verdicts, text } = await runTests(device.serial, [...SOURCES, ...words, '--max-restarts', '1'], { cwd });
  expect(verdicts).toContain('BCrashTest#crashes crashed');
  // These classes come from another run of javac, so only whether a line has run is compared.
  const ran = (lines) =>
    [...lines].map(([line, counts]) => `${line} ${counts.startsWith('0+') ? 'missed' : 'ran'}`).sort();
  expect(ran(linesIn(join(cwd, 'cov/jacoco.xml'))), text).toEqual(ran(onJvm));
});

test('shards merge where there is no build, and only then is the minimum judged', async () => {
  const [cwd, elsewhere] = [shop(), project()];
  for (const index of [1, 2]) {
    const words = [
      ...CLASSES,
      '--shard',
      `${index}/2`,
      '--coverage-min',
      '70.6',
      '--out',
      join(elsewhere, `s${index}`),
    ];
    expect((await runTests(device.serial, words, { cwd })).status).toBe(0);
  }
  expect(differences(cwd)).not.toEqual([]);
  const report = (...words) => artrun(['report', 's1', 's2', ...words], { cwd: elsewhere });
  expect(await report()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('add --coverage') });
  expect(await report('--coverage', 'cov')).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('FAIL  70.5% of lines are covered (12 of 17), and --coverage-min asks for 70.6%'),
  });
  expect(differences(elsewhere)).toEqual([]);
  expect(existsSync(join(elsewhere, 'cov/html/demo/Prices.java.html'))).toBe(true);
  expect((await report('--coverage', 'cov', '--coverage-min', '70.5')).exitCode).toBe(0);
  expect((await report('--coverage', 'cov', '--coverage-min', 'branch=2')).exitCode).toBe(1);
  writeFiles(elsewhere, { 'artrun.config.json': '{ "coverage": "cov", "coverageMin": 2 }' });
  expect((await report()).exitCode).toBe(1);
});

test("merged runs keep a run's missed minimum, and are refused if a class differs between them", async () => {
  const cwd = shop();
  await runTests(device.serial, [...SOURCES, '--coverage-min', '99', '--out', 'old'], { cwd });
  const merged = await artrun(['report', 'old', '--coverage', 'cov'], { cwd });
  expect([merged.exitCode, merged.stderr]).toEqual([1, expect.stringMatching(/the run in old failed: .*asks for 99%/)]);
  writeFiles(cwd, { 'src/main/java/demo/stock/Unused.java': 'package demo.stock; class Unused {}' });
  await runTests(device.serial, [...SOURCES, '--out', 'new'], { cwd });
  const clash = await artrun(['report', 'old', 'new', '--coverage', 'cov'], { cwd });
  expect([clash.exitCode, clash.stderr]).toEqual([
    2,
    expect.stringMatching(/different classes.*\n {2}demo.stock.Unused\n/),
  ]);
});

test('among sources, only what is a test or lies among the tests is left out', async () => {
  const type = (name, body = '') => `package demo; class ${name} { void run() { ${body} } }`;
  const cwd = project({
    'src/main/java/abTest/Bucket.java': type('Bucket'),
    'src/main/java/demo/Writer.java': type('Writer', 'String line = "import org.junit.Test;";'),
    'src/main/java/demo/BesideTest.java': junit4Class('BesideTest', { passes: '' }),
    'src/test/java/util/Fixture.java': type('Fixture'),
    'speed-test/src/demo/Meter.java': type('Meter'),
    'speed-test/tests/demo/Helper.java': type('Helper'),
  });
  const { text } = await runTests(device.serial, ['--src', 'src', '--src', 'speed-test', '--coverage', 'cov'], { cwd });
  const files = readFileSync(join(cwd, 'cov/lcov.info'), 'utf8').match(/\w+(?=\.java$)/gm);
  expect(files.sort(), text).toEqual(['Bucket', 'Meter', 'Writer']);
});

test('--coverage-min fails a run whose tests pass, and patterns choose the classes', async () => {
  const cwd = shop();
  const run = (...words) => runTests(device.serial, [...CLASSES, '--coverage-min', 'branch=75', ...words], { cwd });
  expect(await run()).toMatchObject({ status: 1, text: expect.stringContaining('72.7% of branches') });
  expect((await run('--coverage-include', 'demo.stock.*', '--coverage-exclude', '**/Unused.class')).status).toBe(0);
  expect(readdirSync(join(cwd, 'cov/html/demo.stock')).filter((name) => name.endsWith('.java.html'))).toEqual([
    'Stock.java.html',
  ]);
  expect(existsSync(join(cwd, 'cov/html/demo'))).toBe(false);
});

test('--coverage-classes without an instrumented APK is named as unused', async () => {
  const cwd = shop();
  const { status, text } = await runTests(device.serial, [...CLASSES, '--coverage-classes', 'test'], { cwd });
  expect([status, text, differences(cwd)]).toEqual([0, expect.stringContaining('--coverage-classes is not used'), []]);
});

test('what cannot be measured is a clear error, and leaves no earlier report', async () => {
  const cwd = shop();
  const expectError = async (words, message, options = {}) => {
    const { status, text, verdicts } = await runTests(device.serial, words, { cwd, ...options });
    expect([status, verdicts, text]).toEqual([2, [], expect.stringMatching(message)]);
  };
  writeFiles(cwd, {
    'cov/jacoco.exec': '',
    'cov/lcov.info': 'SF:Old.java\n',
    'cov/mine.txt': '',
    'site/html/index.html': '',
  });
  await expectError(
    ['--apk', await smallApk(), '--coverage', 'cov'],
    /no coverage probes[^]*enableAndroidTestCoverage/,
  );
  expect(readdirSync(join(cwd, 'cov'))).toEqual(['mine.txt']);
  await expectError(['--classpath', 'test', '--coverage-min', '2'], /--coverage-min needs --coverage/);
  await expectError([...CLASSES, '--coverage-include', 'other.*'], /leave no class to measure/);
  await expectError([...CLASSES, '--coverage', 'site'], /did not write site.html.index.html/);
  await expectError(CLASSES, /no JDK/, withoutTools());

  const branches = Array.from({ length: 4500 }, (_, n) => `if (n == ${n}) n++;`).join('\n');
  writeFiles(cwd, { 'src/main/java/demo/Huge.java': `package demo; class Huge { void run(int n) { ${branches} } }` });
  await expectError(SOURCES, /cannot instrument[^]*demo\.Huge: Method too large[^]*--coverage-exclude/);
});
