// artrun bench with the real JMH. Nothing here depends on speed; test/long/bench.long.ts has what does.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { builtOnce, mavenJars, writeFiles } from '../../scripts/support/toolchain.js';
import { launchChromium } from '../bench/html-report.js';
import { benchmarkSources, JMH, ONCE, PLAIN, savedResult } from '../fixtures/bench/benchmarks.js';
import { artrun, project, stopAfterTest, transcript } from '../support/cli.js';
import { hasVirtualDevice, leftovers, useDevice } from '../support/device.js';

const device = useDevice();

const SOURCES = benchmarkSources('.', {
  Plain: PLAIN,
  Annotated: `@State(Scope.Group) @BenchmarkMode(Mode.AverageTime) @OutputTimeUnit(TimeUnit.MICROSECONDS)
    @Fork(value = 2, warmups = 1, jvmArgs = {"-Dgiven=yes", "-Xmx2g", "-XX:+UseSerialGC"})
    @Warmup(iterations = 1, time = 10, timeUnit = TimeUnit.MILLISECONDS)
    @Measurement(iterations = 2, time = 20, timeUnit = TimeUnit.MILLISECONDS)
    public class Annotated {
      static int trials;
      @Param({"1", "2"}) int size;
      @Setup public void setUp() {
        boolean asserts = false; assert asserts = true;
        System.out.println("trial " + ++trials + " " + System.getProperty("given") + " " + size + " " + asserts);
      }
      @Benchmark @Group("pair") @GroupThreads(2) public int read() { return size; }
      @Benchmark @Group("pair") public Object write() { return new int[size]; }
    }`,
  Base: 'public abstract class Base { @Benchmark public void inherited() {} }',
  Heir: 'public class Heir extends Base {}',
  Broken: `public class Broken {
    @Benchmark public void exits() { System.exit(0); }
    @Benchmark public void inSecondFork() throws Exception {
      if (!new java.io.File("mark").createNewFile()) throw new IllegalStateException("only now \\u001b[2J");
    }
    @Benchmark public void segfaults() throws Exception {
      java.lang.reflect.Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      ((sun.misc.Unsafe) field.get(null)).setMemory(8L, 8L, (byte) 0);
    }
  }`,
  Endless: 'public class Endless { @Benchmark public void sleeps() throws Exception { Thread.sleep(1000000); } }',
});

// In one place for all tests, so that they are compiled once.
const sources = await builtOnce(SOURCES, (folder) => void writeFiles(folder, SOURCES));

const bench = (cwd, words, options = {}) => artrun(['bench', '-s', device.serial, ...words], { cwd, ...options });
const resultsIn = (cwd, name) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));

test('bare sources run with their annotations, each fork in a fresh VM, as JMH itself runs them', async () => {
  const cwd = project();
  const words = [
    '--src',
    sources,
    '--compare-jvm',
    '--result',
    'r.json',
    '-Dtoken=hush',
    '--',
    'Annot',
    '-p',
    'size=3',
  ];
  const { exitCode, stdout, stderr } = await bench(cwd, words);
  expect(exitCode, stdout + stderr).toBe(0);
  expect(stdout.match(/trial .*/g)).toEqual(Array(6).fill('trial 1 yes 3 false'));
  expect(stdout).toMatch(
    /^Benchmark +Mode +jit +jvm +Units\nAnnotated.pair size=3 +avgt( +\S+ ± \S+){2} +us\/op\n +:read/m,
  );
  expect(stderr).toContain('ART runs without these jvmArgs: -Xmx2g (more than --heap 512m), -XX:+UseSerialGC;');
  if (hasVirtualDevice) expect(stderr).toContain('warning: this is the virtual device');

  const [art, jvm] = resultsIn(cwd, 'r.json');
  expect(JSON.stringify([art, jvm])).not.toContain('hush');
  expect(art).toMatchObject({ vmName: 'Dalvik', jvmArgs: ['-Dgiven=yes'], params: { 'artrun.runtime': 'jit' } });
  expect(jvm).toMatchObject({ vmName: expect.stringContaining('VM'), params: { 'artrun.runtime': 'jvm' } });
  for (const result of [art, jvm]) {
    expect(result).toMatchObject({ threads: 3, forks: 2, warmupTime: '10 ms', measurementTime: '20 ms' });
    expect(Object.keys(result.secondaryMetrics)).toEqual(['read', 'write']);
    const { rawData, score, scoreError } = result.primaryMetric;
    expect(rawData.map((fork) => fork.length)).toEqual([2, 2]);
    const mean = rawData.flat().reduce((sum, each) => sum + each) / 4;
    const deviation = Math.sqrt(rawData.flat().reduce((sum, each) => sum + (each - mean) ** 2, 0) / 3);
    expect(score / mean).toBeCloseTo(1, 9);
    // JMH's 99.9% interval over all iterations of all forks: t is 12.924 for three degrees of freedom.
    expect(scoreError / (deviation / 2)).toBeCloseTo(12.924, 2);
  }
  expect(await leftovers(device.serial)).toEqual([]);
});

test('whatever fails is named, in any fork, and the others still run', async () => {
  const cwd = project();
  const jmh = ['-f', '2', '-wi', '0', '-i', '1', '-bm', 'ss', '-e', 'Annotated|Endless|Plain', '-prof', 'gc'];
  const { exitCode, stdout } = await bench(cwd, ['--src', sources, '--result', 'r.json', '--', ...jmh]);
  expect(exitCode, stdout).toBe(1);
  expect(stdout).toContain('CRASH  b.Broken.exits (ss, jit)  System.exit(0) was called');
  expect(stdout).toMatch(/FAIL {2}b.Broken.inSecondFork \(ss, jit\)\n {2}java.lang.IllegalStateException: only now/);
  expect(stdout).toMatch(/CRASH {2}b.Broken.segfaults \(ss, jit\) .*SIGSEGV/);
  expect(stdout).not.toContain('\u001b');
  expect(stdout).toMatch(/Broken.inSecondFork +ss +failed\n[^]*FAILED {2}1 measured, 3 failed$/);
  const [heir, another] = resultsIn(cwd, 'r.json');
  expect([heir.benchmark, heir.params, another]).toEqual(['b.Heir.inherited', undefined, undefined]);
  expect(heir.secondaryMetrics['gc.alloc.rate.norm'].scoreUnit).toBe('B/op');
});

test('modes stand side by side, and a baseline shows what changed and what is missing', async () => {
  // No real run is as quick as the first or as slow as the second, however loaded the machine.
  const saved = (benchmark, runtime, time) =>
    savedResult([[time], [time]], { benchmark, mode: 'ss', artrun: { runtime, device: 'Phone' } });
  const baseline = [
    saved('b.Plain.one', 'jit', 1e-60),
    saved('b.Plain.one', 'interpreter', 1e60),
    saved('b.Gone.x', 'jit', 1),
  ];
  const cwd = project({ 'old.json': JSON.stringify(baseline) });
  const words = ['--src', sources, 'Plain', '--baseline', 'old.json', '--fail-on-regression'];
  const jmh = ['--', '-f', '2', '-wi', '0', '-i', '1', '-bm', 'ss', '-v', 'SILENT'];
  const both = await bench(cwd, [...words, '--mode', 'interpreter', '--mode', 'jit', '-v', ...jmh]);
  expect(both.exitCode, both.stdout + both.stderr).toBe(1);
  expect(both.stdout).toMatch(/^\nBenchmark +Mode +interpreter +jit +Units\n/);
  expect(both.stdout).toMatch(
    /interpreter .* faster\nPlain.one +ss +jit .* slower\nGone.x +ss +jit +missing from this run/,
  );
  expect(both.stderr).toContain('warning: the baseline is from Phone');
  expect(both.stderr.match(/-Xint .*answer.json fork/g)).toHaveLength(2);
  expect(both.stderr).not.toContain('jitthreshold');
  expect((await bench(cwd, [...words, '--mode', 'interpreter', ...jmh])).exitCode).toBe(0);
});

test("a jar that JMH's processor made runs with JMH's own settings, and as an APK needs no JDK", async () => {
  const cwd = project(benchmarkSources('src', { Plain: PLAIN }));
  const processor = JMH.replace('core', 'generator-annprocess');
  const jars = await mavenJars([processor]);
  const classPath = join(dirname(jars[0]), '*');
  await execa('javac', ['-cp', classPath, '-processorpath', jars.join(':'), '-d', 'out', 'src/b/Plain.java'], { cwd });
  const jmh = [
    '-f',
    '1',
    '-bm',
    'ss',
    '-wi',
    '1',
    '-wbs',
    '3',
    '-bs',
    '2',
    '-t',
    '2',
    '-tu',
    'ms',
    '-rf',
    'json',
    '-rff',
  ];
  await execa(
    'java',
    ['-Djmh.ignoreLock=true', '-cp', `out:${classPath}`, 'org.openjdk.jmh.Main', ...jmh, 'own.json'],
    { cwd },
  );
  const built = await artrun(['build', '--classpath', 'out', '--dependency', JMH, '-o', 'b.apk'], { cwd });
  expect(built.exitCode, built.stderr).toBe(0);

  const env = { PATH: project(), JAVA_HOME: undefined };
  const { exitCode, stdout, stderr } = await bench(cwd, ['--apk', 'b.apk', '--', ...jmh, 'art.json'], { env });
  expect(exitCode, stdout + stderr).toBe(0);
  const settingsIn = (name) => {
    const [{ primaryMetric, ...result }] = resultsIn(cwd, name);
    const ofVm = { jvm: 0, jvmArgs: 0, jdkVersion: 0, vmName: 0, vmVersion: 0, artrun: 0 };
    return { ...result, ...ofVm, unit: primaryMetric.scoreUnit, keys: Object.keys(primaryMetric) };
  };
  expect(settingsIn('art.json')).toEqual(settingsIn('own.json'));
});

test('Ctrl-C ends the fork, and keeps what was measured', async () => {
  const cwd = project();
  const running = bench(cwd, [
    '--src',
    sources,
    '--result',
    'r.json',
    'Annotated',
    'Endless',
    '--',
    '-wf',
    '0',
    '-p',
    'size=1',
    ...ONCE,
  ]);
  stopAfterTest(running);
  await transcript(running.stdout).until(/Endless.*\n# Fork/);
  running.kill('SIGINT');
  const { exitCode, stdout } = await running;
  expect(exitCode).toBe(130);
  expect(stdout).toContain('FAILED  1 measured, 1 not run');
  expect(resultsIn(cwd, 'r.json').map(({ benchmark }) => benchmark)).toEqual(['b.Annotated.pair']);
  await vi.waitFor(async () => expect(await leftovers(device.serial)).toEqual([]), { timeout: 30_000 });
});

describe('what is no run', () => {
  test('-l lists', async () => {
    const { exitCode, stdout } = await bench(project(), ['--src', sources, '--', '-l', '-e', 'Broken|Endless']);
    expect([exitCode, stdout]).toEqual([0, 'Benchmarks: \nb.Heir.inherited\nb.Plain.one\nb.Annotated.pair']);
  });

  test.each([
    [['Nothing'], 'no benchmark matches'],
    [['*Plain'], '*Plain is no regular expression'],
    [['--', '-wi', 'many'], 'JMH refuses its options'],
    [['--', '-prof', 'perfasm'], '-prof perfasm cannot run on ART'],
    [['--', '-rf', 'csv'], 'artrun writes only JSON'],
    [['--baseline', 'old.json', '--result', './old.json'], '--result would overwrite the baseline'],
    [['--fail-on-regression'], '--fail-on-regression needs --baseline'],
  ])('%j is refused', async (words, message) => {
    const cwd = project({ 'old.json': JSON.stringify([savedResult([[1]])]) });
    const { exitCode, stderr } = await bench(cwd, ['--src', sources, ...words]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });

  test.each([
    ['class A {}', "JMH is not among the code's libraries"],
    ['public class A { @org.openjdk.jmh.annotations.Benchmark public void a() {} }', 'package other than default'],
  ])('%s is refused', async (code, message) => {
    const { exitCode, stderr } = await bench(project({ 'A.java': code }), ['--src', 'A.java']);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});

test('--profile gives each case a profile of its measured forks', async () => {
  const cwd = project();
  const words = ['--src', sources, 'Annotated', '--profile', '--html', 'flames.html', '--out', 'run'];
  const { exitCode, stdout, stderr } = await bench(cwd, [...words, '--', '-r', '200ms']);
  expect([exitCode, stdout.match(/^Hottest methods/gm)?.length], stderr).toEqual([0, 2]);
  expect(stderr).toContain('these scores are worse');
  expect(readdirSync(join(cwd, 'run'))).toHaveLength(4);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(cwd, 'flames.html')).href);
  expect(await page.locator('option').allTextContents()).toEqual(
    [1, 2].map((size) => `b.Annotated.pair size=${size} (avgt, jit)`),
  );
  await page.selectOption('#choice', { index: 1 });
  expect(await page.locator('.flame > button[title*="_avgt_jmhStub"]').count()).toBeGreaterThan(0);
});
