// Surefire's settings for a module, from its effective POM.
import { readFileSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { literalPattern } from '../../core/literal-pattern.js';
import { parseProperties } from '../../core/properties.js';
import { isFile, isFolder, labelOf } from '../../build/files.js';
import type { Artifact, Model, Plugin } from './top-pom.js';
import { SurefireParameters } from './surefire-parameters.js';
import { surefireRule } from './surefire-rule.js';
import { ruleFor, splitJvmArguments, type Pair, type TestSettings } from '../test-settings.js';

/** These change reports, output, or how Surefire talks to its JVM, and no verdict. */
const HARMLESS =
  /report|^(printSummary|useFile|redirectTestOutputToFile|trimStackTrace|enable\w+Elements?|encoding|failIfNo\w*Tests|forkCount|forkNode|useModulePath|useSystemClassLoader|useManifestOnlyJar|childDelegation|shutdown|tempDir|enableProcessChecker|forkedProcessExitTimeoutInSeconds|statelessTestset\w+|threadCount\w*|perCoreThreadCount|useUnlimitedThreads|parallelOptimized)$/i;
/** These can be set by a property too, and so are asked for by name. */
const UNAPPLIED = [
  ...['parallel', 'runOrder', 'suiteXmlFiles', 'dependenciesToScan', 'skipAfterFailureCount', 'testFailureIgnore'],
  ...['forkedProcessTimeoutInSeconds', 'excludedEnvironmentVariables'],
];
/** `mvn test` stops before these. */
const LATER_PHASES = /^(none|prepare-package|package|(pre-|post-)?integration-test|verify|install|deploy|)$/;

export interface MavenModule {
  model: Model;
  root: string;
  folder: string;
  libraries: string[];
  userProperties: Pair[];
}

export interface SurefireRun {
  settings: TestSettings;
  /** The folder that it looks for tests in, and the rest of its class path. */
  testFolder: string;
  classPath: string[];
  /** The Platform's engines among the plugin's own dependencies, as `G:A:V`. */
  engines: string[];
}

/** One for each execution that `mvn test` has. If there is none, one that takes no test. */
export function surefireRuns(module: MavenModule): SurefireRun[] {
  const plugin = module.model.build.plugins?.plugin?.find(({ artifactId }) => artifactId === 'maven-surefire-plugin');
  const properties = new Map([...Object.entries(module.model.properties ?? {}), ...module.userProperties]);
  const runs = (plugin?.executions?.execution ?? [])
    .filter(({ phase = 'test', goals }) => goals && !LATER_PHASES.test(phase))
    .map(({ configuration }) => runOf(module, plugin, new SurefireParameters(configuration, properties)));
  const skipped = (): SurefireParameters => new SurefireParameters({ skip: 'true' }, properties);
  return runs.length > 0 ? runs : [runOf(module, plugin, skipped())];
}

function runOf(module: MavenModule, plugin: Plugin | undefined, parameters: SurefireParameters): SurefireRun {
  const { model, root, folder, libraries } = module;
  const pathOf = (name: string, fallback: string): string => resolve(folder, parameters.text(name) ?? fallback);
  const testFolder = pathOf('testClassesDirectory', model.build.testOutputDirectory);
  const mainFolder = pathOf('classesDirectory', model.build.outputDirectory);
  const added = parameters.list('additionalClasspathElements').map((path) => resolve(folder, path));
  const isSkipped = ['skip', 'skipTests', 'skipExec'].filter((name) => parameters.isTrue(name)).length > 0;
  const ofPlugin = plugin?.dependencies?.dependency ?? [];
  const artifacts = new Set([...libraries.map(artifactIdOf), ...ofPlugin.map(({ artifactId }) => artifactId)]);
  const rule = surefireRule(parameters, folder, { version: plugin?.version ?? '', artifacts });
  const argLine = splitJvmArguments(parameters.argLine().filter((word) => !/^[@$]\{[^}]*\}$/.test(word)));
  const providerProperties = new Map(parameters.pairs('properties'));
  const configuration = parseProperties(Buffer.from(providerProperties.get('configurationParameters') ?? ''), 'utf8');
  providerProperties.delete('configurationParameters');
  const workingFolder = pathOf('workingDirectory', folder);
  const forkModes = [parameters.text('reuseForks'), parameters.text('forkMode')];
  const settings: TestSettings = {
    root,
    module: folder,
    workingFolder,
    buildFolder: model.build.directory,
    classFolders: [testFolder, mainFolder, ...added].filter(isFolder),
    runsTests: !isSkipped && isFolder(testFolder),
    rule: ruleFor([labelOf(testFolder)], isSkipped ? { excludes: [{}] } : rule),
    // In Surefire's order. It sets its own properties once the JVM runs, so those of argLine lose.
    properties: [
      ...argLine.properties,
      ...parameters.pairs('systemProperties'),
      ...propertiesIn(pathOf('systemPropertiesFile', '')),
      ...parameters.pairs('systemPropertyVariables'),
      ...(parameters.text('promoteUserPropertiesToSystemProperties') === 'false' ? [] : module.userProperties),
      ['basedir', folder],
      ...configuration,
    ].map(withForkNumber),
    environment: parameters.pairs('environmentVariables').map(withForkNumber),
    jvmArguments: argLine.jvmArguments,
    assertions: parameters.text('enableAssertions')?.toLowerCase() !== 'false',
    forksEachClass: forkModes.some((mode) => /^(false|always|pertest)$/i.test(mode ?? '')),
    retries: Number(parameters.text('rerunFailingTestsCount')) || 0,
    unapplied: [],
  };
  const isExcluded = matcherOfLibraries(parameters.list('classpathDependencyExcludes'));
  settings.unapplied = [
    ...UNAPPLIED.filter((name) => ![undefined, 'false', 'none', '0'].includes(parameters.element(name) as string)),
    ...parameters.unread.filter((name) => !HARMLESS.test(name)),
    ...[...providerProperties.keys()].map((name) => `the provider's property ${name}`),
  ];
  return {
    settings,
    testFolder,
    classPath: [mainFolder, ...libraries.filter((path) => !isExcluded(path)), ...added],
    engines: ofPlugin.filter(isOtherEngine).map((it) => `${it.groupId}:${it.artifactId}:${it.version}`),
  };
}

/** Surefire warns of a missing file, and goes on. */
function propertiesIn(file: string): Pair[] {
  return isFile(file) ? parseProperties(readFileSync(file)) : [];
}

function withForkNumber([name = '', value = '']: string[]): Pair {
  return [name, value.replace(/\$\{surefire\.(fork|thread)Number\}/g, '1')];
}

/** By its place in the local repository. */
function artifactIdOf(library: string): string {
  return basename(dirname(dirname(library)));
}

function matcherOfLibraries(groupsAndArtifacts: string[]): (library: string) => boolean {
  const folders = groupsAndArtifacts.map((text) => {
    const [group = '', artifact = '*'] = text.split(':');
    const way = `${group.replaceAll('.', '/')}/${artifact}`.split('*').map(literalPattern).join('.*');
    return new RegExp(`/${way}/[^/]+/[^/]+$`);
  });
  return (library) => folders.some((folder) => folder.test(library.replaceAll('\\', '/')));
}

/** artrun adds JUnit's own by itself, in the version of the tests' JUnit. */
function isOtherEngine({ groupId = '', artifactId }: Artifact): boolean {
  return artifactId.endsWith('-engine') && !/^org\.junit\.(jupiter|vintage|platform)$/.test(groupId);
}
