// One execution of Surefire as a module.
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { resolveDependencies } from '../../build/class-path/maven-resolver.js';
import { labelOf } from '../../build/files.js';
import type { ToolRequest } from '../../build/request.js';
import { parseProperties } from '../../core/properties.js';
import { ruleFor, type BuildModule, type TestSettings } from '../build-answer.js';
import type { Pair } from '../module.js';
import { pairsOf, textOf, type Project, type Surefire } from './answer.js';
import { surefireRule } from './surefire-rule.js';

/** For artrun's call of Maven. Surefire would hand them on to the tests. */
export const OWN_PROPERTIES = {
  // Apache's licence check would fail on the files that an earlier run left in `.artrun`.
  'rat.skip': true,
  // A cache would keep Surefire from being asked, or remember tests that never ran as passed.
  'maven.build.cache.enabled': false,
  'develocity.cache.local.enabled': false,
  'develocity.cache.remote.enabled': false,
};
const OF_CALL = [...Object.keys(OWN_PROPERTIES), 'maven.ext.class.path', 'outputEncoding'];
/** The JVM has its locale before Surefire sets these. */
const SET_TOO_LATE = /^user\.(language|country|region|script|variant)$/;

/** The parameters that the extension or this file applies. */
const APPLIED =
  /^(skip(Tests|Exec)?|test|(in|ex)cludes(File)?|(excludedG|g)roups|(in|ex)cludeJUnit5Engines|dependenciesToScan|additionalClasspath\w+|classpathDependency\w+|systemPropert\w+|promoteUserProperties\w+|properties|argLine|environmentVariables|workingDirectory|enableAssertions|reuseForks|forkMode|rerunFailingTestsCount|failOnFlakeCount|runOrder|jvm|jdkToolchain|useModulePath)$/;
/** These change reports, speed, how Surefire talks to its JVM, or only make the build more lenient than artrun. */
const HARMLESS =
  /report|^(printSummary|useFile|redirectTestOutputToFile|\w*stackTrace\w*|enable\w+Elements?|failIfNo\w*Tests|fork\w+|useSystemClassLoader|useManifestOnlyJar|childDelegation|shutdown|tempDir|enableProcessChecker|debugForkedProcess|parallel\w*|threadCount\w*|perCoreThreadCount|useUnlimitedThreads|runOrder\w+|testFailureIgnore|skipAfterFailureCount|excludedEnvironmentVariables|\w+ArtifactName|testSourceDirectory|summaryFile|encoding)$/i;
const FORK_NUMBER = /\$\{surefire\.(?:fork|thread)Number\}/;
const CLASS_ORDERS = new Map<unknown, TestSettings['classOrder']>([
  ['alphabetical', 'ascending'],
  ['reversealphabetical', 'descending'],
]);

export async function surefireModule(
  request: ToolRequest,
  { folder, buildFolder }: Project,
  id: string,
  surefire: Surefire,
): Promise<BuildModule> {
  const { parameters, testFolder, classPath, scanned, java, module } = surefire;
  const text = (name: string): string | undefined => textOf(parameters, name);
  const isSkipped = ['skip', 'skipTests', 'skipExec'].some((name) => parameters[name] === true);
  const { configurationParameters = '', ...ofProvider } = Object.fromEntries(pairsOf(parameters, 'properties'));
  const engines = await resolveDependencies(request, surefire.pluginDependencies.filter(isOtherEngine));
  const searched = [testFolder, ...scanned];
  const properties = [
    ...Object.entries(surefire.properties).filter(([name]) => !OF_CALL.includes(name) && !SET_TOO_LATE.test(name)),
    ...parseProperties(Buffer.from(configurationParameters), 'utf8'),
  ];
  const tests: TestSettings = {
    isSkipped,
    rule: ruleFor(searched.map(labelOf), isSkipped ? { excludes: [{}] } : surefireRule(surefire, folder)),
    workingFolder: resolve(folder, withForkNumber(text('workingDirectory') ?? '')),
    java,
    jvmArguments: [
      ...(parameters.enableAssertions === false ? [] : ['-ea']),
      ...wordsOf(withForkNumber(surefire.argLine ?? '')),
      ...moduleArguments(surefire),
    ],
    modulePath: module?.path,
    properties: properties.map(([name, value]): Pair => [name, withForkNumber(value)]),
    environment: pairsOf(parameters, 'environmentVariables').map(([name, value]) => [name, withForkNumber(value)]),
    classOrder: CLASS_ORDERS.get(text('runOrder')?.toLowerCase()),
    // Tests that tell forks apart by number would clash, since every VM here is number 1.
    forks: FORK_NUMBER.test(JSON.stringify(surefire)) ? 1 : forksOf(text('forkCount')),
    forksEachClass: parameters.reuseForks === false || /^(always|pertest)$/i.test(text('forkMode') ?? ''),
    retries: Number(parameters.rerunFailingTestsCount ?? 0),
    failsOnFlaky: parameters.failOnFlakeCount === 1,
  };
  return {
    id,
    folder,
    buildFolder,
    entries: [...classPath, ...engines].map((path) => ({ path, holdsTests: searched.includes(path) })),
    tests,
    unapplied: [
      ...Object.keys(parameters).filter((name) => !APPLIED.test(name) && !HARMLESS.test(name)),
      ...(tests.retries > 0 && Number(parameters.failOnFlakeCount) > 1 ? ['failOnFlakeCount'] : []),
      ...Object.keys(ofProvider).filter((name) => !/verbose|usedefaultlisteners|parallel|thread/i.test(name)),
    ],
  };
}

/** As Surefire writes them. */
function moduleArguments({ module, testFolder }: Surefire): string[] {
  if (module === undefined) return [];
  const { patched, packages = [] } = module;
  const opened = patched
    ? packages.map((name) => `${patched}/${name}`)
    : ['util', 'logging'].map((name) => `org.junit.platform.commons/org.junit.platform.commons.${name}`);
  return [
    ...(patched ? [`--patch-module=${patched}=${testFolder}`, `--add-reads=${patched}=ALL-UNNAMED`] : []),
    ...opened.map((name) => `--add-opens=${name}=ALL-UNNAMED`),
    '--add-modules=ALL-MODULE-PATH',
  ];
}

/** `1.5C` counts by the host's cores. */
function forksOf(forkCount = '1'): number {
  return /C$/i.test(forkCount) ? Math.floor(parseFloat(forkCount) * availableParallelism()) : Number(forkCount);
}

function withForkNumber(text: string): string {
  return text.split(FORK_NUMBER).join('1');
}

/** Quotes of either kind group words, and a backslash is an ordinary character. A bare placeholder has no value. */
function wordsOf(line: string): string[] {
  const words = (line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).filter((word) => !/^[@$]\{[^}]*\}$/.test(word));
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** artrun adds JUnit's own by itself, in the version of the tests' JUnit. */
function isOtherEngine(coordinate: string): boolean {
  return /^(?!org\.junit\.(jupiter|vintage|platform):)[^:]+:[^:]+-engine:/.test(coordinate);
}
