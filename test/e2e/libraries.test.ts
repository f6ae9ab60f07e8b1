// One small project for each test library. On a JVM, every test in them passes but those that say that they fail.
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import {
  builtOnce,
  compile,
  JUNIT_5,
  junit5,
  KOTLIN_STDLIB,
  mavenJars,
  readFiles,
  writeFiles,
} from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { artrun, project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();

/** A first run dexes its libraries. */
const timeout = 900_000;
/** One version for all, so that it is dexed once. */
const BYTE_BUDDY = 'net.bytebuddy:byte-buddy:1.15.11';
const ASSERTJ = 'org.assertj:assertj-core:3.27.3';
/** Maven would otherwise take some of the Platform in the version that a library asks for. */
const JUNIT = junit5(JUNIT_5, 'engine', 'commons');
const KOTLIN = [KOTLIN_STDLIB, KOTLIN_STDLIB.replace('stdlib', 'reflect')];
const COROUTINES = 'org.jetbrains.kotlinx:kotlinx-coroutines-core-jvm:1.8.0';

const fixture = (name) => packageFile('test', 'fixtures', 'libraries', name);
const dependencies = (libraries) => libraries.flatMap((library) => ['--dependency', library]);

const java = (name, libraries) => ['--src', fixture(name), ...dependencies(libraries)];

async function kotlin(name, libraries) {
  const classes = await compile(readFiles(fixture(name)), await mavenJars(libraries));
  return ['--classpath', classes, ...dependencies(libraries)];
}

async function groovy(name, libraries) {
  const [sources, classPath] = [readFiles(fixture(name)), (await mavenJars(libraries)).join(delimiter)];
  const folder = await builtOnce(['groovy', sources, libraries], async (draft) => {
    const compiler = ['-XX:TieredStopAtLevel=1', '-cp', classPath, 'org.codehaus.groovy.tools.FileSystemCompiler'];
    await execa('java', [...compiler, '-d', `${draft}/classes`, ...writeFiles(draft, sources)]);
  });
  return ['--classpath', `${folder}/classes`, ...dependencies(libraries)];
}

async function run(words) {
  const outcome = await runTests(device.serial, words, { timeout });
  const named = (verdict) => outcome.results.filter((result) => result.verdict === verdict).map(({ name }) => name);
  expect(outcome.results, outcome.text).not.toEqual([]);
  return {
    ...outcome,
    passed: named('passed').length,
    failed: named('failed').sort(),
    unlikeJvm: outcome.events.find(({ compared }) => compared)?.differences.map(({ test }) => test.name),
    notices: outcome.events.flatMap(({ type, message }) => (type === 'notice' ? [message] : [])).join('\n'),
    traceOf: (name) => outcome.result(name).failures[0].trace,
  };
}

describe('test libraries', { timeout }, () => {
  test('Mockito mocks what its inline maker does, and a cached run too says what was swapped', async () => {
    const words = java('mockito', [BYTE_BUDDY, ASSERTJ, ...JUNIT, 'org.mockito:mockito-junit-jupiter:5.14.2']);
    const { passed, notices, traceOf, text, unlikeJvm } = await run([...words, '--compare-jvm']);
    expect([passed, unlikeJvm], text).toEqual([12, ['generatesAClass']]);
    expect(traceOf('InheritedTest#failsForAnInheritedCall')).toContain('NoInteractionsWanted');
    for (const kind of ['Final', 'Static'])
      expect(traceOf(`InheritedTest#failsForA${kind}MethodCalledByReflection`)).toContain('NeverWantedButInvoked');
    expect(traceOf('InheritedTest#failsForAStubThatAnAssertionLibraryReads')).toMatch(/to have value:\s+0/);
    expect(traceOf('InheritedTest#failsForAClassThatNoTestNames')).toContain('AtomicBoolean, since calls of');
    expect(traceOf('MockitoTest#failsForStrictStubs')).toMatch(/argument mismatch[^]*-> at demo\.Shop\.rateAtHome/);
    expect(traceOf('MockitoTest#failsForAMissingCall')).not.toContain('dev.artrun.shims');
    expect(traceOf('UnhelpedTest#generatesAClass')).toContain("can't load this type of class file");
    expect(notices).toMatch(/Mockito gets .*mock maker/);
    const again = await run([...words, '--class', 'MockitoTest#aFinalClass']);
    expect([again.status, again.notices]).toEqual([0, expect.stringMatching(/Mockito gets .*mock maker/)]);
    expect(again.events.filter(({ message }) => /^(adapting|dexing)/.test(message))).toEqual([]);
  });

  test('MockK', async () => {
    const libraries = [BYTE_BUDDY, ...KOTLIN, COROUTINES, 'io.mockk:mockk-jvm:1.13.13', ...JUNIT];
    const { passed, failed, text, unlikeJvm } = await run([...(await kotlin('mockk', libraries)), '--compare-jvm']);
    expect([passed, failed.length, unlikeJvm], text).toEqual([11, 4, []]);
  });

  test("AssertJ's soft assertions and assumptions", async () => {
    const { verdicts, traceOf } = await run(java('assertj', [BYTE_BUDDY, ASSERTJ]));
    expect(verdicts.sort()).toEqual([
      'SoftTest#assumes skipped',
      'SoftTest#failsTwice failed',
      'SoftTest#holds passed',
    ]);
    expect(traceOf('SoftTest#failsTwice')).toContain('2 failures');
  });

  test('jqwik gets backports, and the code beside it none', async () => {
    const hasClassValue = Number(await device.shell('getprop ro.build.version.sdk')) >= 34;
    const { passed, failed, notices, text, verdicts } = await run(
      java('jqwik', [...JUNIT, 'net.jqwik:jqwik-engine:1.9.2']),
    );
    expect(verdicts).toContain('PropertiesTest$Digits#heedsAnnotationsOnSupertypes passed');
    const expected = hasClassValue ? [5, ['failsForALargeNumber']] : [4, ['failsForALargeNumber', 'usesClassValue']];
    expect([passed, failed], text).toEqual(expected);
    expect(notices).toMatch(/jqwik gets .*ClassValue/);
  });

  test('Kotest finds its project config and its extensions, and runs their hooks once', async () => {
    const libraries = [...KOTLIN, COROUTINES, ...JUNIT, 'io.kotest:kotest-runner-junit5-jvm:5.9.1'];
    const { passed, failed, text, unlikeJvm } = await run([...(await kotlin('kotest', libraries)), '--compare-jvm']);
    expect([passed, failed, unlikeJvm], text).toEqual([3, ['fails for another length'], []]);
  });

  test.each([
    ['TestNG', /isPositive/, () => java('testng', [...JUNIT, 'org.testng:testng:7.10.2'])],
    [
      'Cucumber',
      /wrongly/,
      () =>
        java('cucumber', [
          ...junit5(JUNIT_5, 'engine', 'commons', 'suite', 'suite-api'),
          ...['java', 'junit-platform-engine'].map((name) => `io.cucumber:cucumber-${name}:7.20.1`),
        ]),
    ],
    [
      'Spock',
      /fails for a wrong sum/,
      () =>
        groovy('spock', [
          ...[BYTE_BUDDY, ...JUNIT],
          ...['org.spockframework:spock-core:2.3-groovy-4.0', 'org.apache.groovy:groovy:4.0.24'],
        ]),
    ],
  ])('%s', async (_, failing, inputs) => {
    const { passed, failed, text } = await run(await inputs());
    expect([passed, failed], text).toEqual([1, [expect.stringMatching(failing)]]);
  });
});

describe("Kotlin's backtick names", { timeout }, () => {
  const PUNCTUATED = 'PlainTest#doesn\'t fail, given (100%) of "x" & #1 (twice)';
  const VERDICTS = [
    'A JUnit test#is small?[1] passed',
    'A JUnit test#is small?[2] failed',
    'A JUnit test$when nested#calls a lambda passed',
    `${PUNCTUATED} passed`,
    'PlainTest#fails, in an object failed',
  ];
  const inputs = () => kotlin('backticks', [KOTLIN_STDLIB, ...JUNIT]);

  test.each(['auto', 'junit'])('are reported as written by the runner %s, as on the JVM', async (runner) => {
    const words = [...(await inputs()), '--runner', runner, '--retries', '1', '--compare-jvm'];
    const { verdicts, traceOf, events, text } = await run(words);
    expect(verdicts.sort(), text).toEqual(VERDICTS);
    const trace = traceOf('PlainTest#fails, in an object');
    expect(trace).toMatch(/demo\.PlainTest\$fails, in an object\$1\.run[^]*demo\.PlainTest\.fails, in an object\(/);
    expect(JSON.stringify(events)).not.toContain('ǂ');
    expect(events.find(({ compared }) => compared)).toMatchObject({ compared: 5, differences: [] });
  });

  test('are listed and selected as written, also in what `build` wrote', async () => {
    const cwd = project();
    await artrun(['build', ...(await inputs()), '-o', 'out.jar'], { cwd, timeout });
    const apk = ['--apk', `${cwd}/out.jar`];
    expect((await artrun(['list', ...apk])).stdout).toContain('demo.A JUnit test');
    for (const runner of ['auto', 'junit']) {
      const selection = ['--class', PUNCTUATED, '--class', 'A JUnit test$when nested#calls a lambda'];
      expect((await run([...apk, '--runner', runner, ...selection])).verdicts.sort()).toEqual(VERDICTS.slice(2, 4));
    }
    expect((await run([...apk, '--filter', '*is small?'])).verdicts).toEqual(VERDICTS.slice(0, 2));
  });
});
