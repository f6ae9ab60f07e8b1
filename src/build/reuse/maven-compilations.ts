// How Maven called javac, where no other plugin had a hand in the classes.
import { resolve } from 'node:path';
import { isFile, isInside } from '../files.js';
import type { MavenModule } from '../../inputs/maven/surefire.js';
import type { Compilation } from './footprint.js';
import { fieldsOf, leavesClasses, textsOf, type Goal } from './maven-goals.js';

const KNOWN_PARAMETERS =
  /^((test)?(source|target|release)|encoding|debug|debuglevel|parameters|proc|compilerArgs|compilerArgument|showWarnings|showDeprecation|failOnWarning|optimize|verbose|fork|maxmem|meminitial|useIncrementalCompilation|staleMillis|createMissingPackageInfoClass|compilerVersion)$/i;

export function mavenCompilations(modules: MavenModule[], goals: Goal[]): Compilation[] {
  // Maven 4 may hand a module its sibling's jar, in which no edit would show.
  const isBuilt = (path: string): boolean => modules.some(({ model }) => isInside(model.build.directory, path));
  if (modules.some(({ libraries }) => libraries.some((path) => isFile(path) && isBuilt(path)))) return [];
  const compilations = goals
    .filter((goal) => !leavesClasses(goal))
    .map((goal) => {
      const module = modules.find(({ model }) => model.artifactId === goal.module);
      return module && isPlainJavac(goal) ? compilationOf(module, goal, goals) : undefined;
    });
  return compilations.every((it) => it !== undefined) ? compilations : [];
}

function isPlainJavac({ name, execution, plugin, configuration }: Goal): boolean {
  const given = Object.keys(configuration).filter((parameter) => configuration[parameter] !== '');
  return (
    name === `compiler:${execution.replace(/^default-/, '')}` &&
    plugin?.dependencies === undefined &&
    given.every((parameter) => KNOWN_PARAMETERS.test(parameter))
  );
}

function compilationOf(module: MavenModule, { name, configuration }: Goal, goals: Goal[]): Compilation {
  const { model, folder, libraries, userProperties } = module;
  const isTest = name === 'compiler:testCompile';
  const properties = { ...model.properties, ...Object.fromEntries(userProperties) };
  const valueOf = (parameter: string): string | undefined =>
    textsOf(configuration[parameter]).find((text) => text !== '' && !text.startsWith('${')) ??
    (properties[`maven.compiler.${parameter}`] || undefined);
  const level = (flag: string, parameter: string): string[] => {
    const value = (isTest ? valueOf(`test${parameter}`) : undefined) ?? valueOf(parameter.toLowerCase());
    return value === undefined ? [] : [flag, value];
  };
  const release = level('--release', 'Release');
  const detail = valueOf('debuglevel');
  const added = goals
    .filter((it) => it.module === model.artifactId && it.name === `build-helper:add-${isTest ? 'test-' : ''}source`)
    .flatMap((it) => textsOf(fieldsOf(it.configuration.sources)));
  const { sourceDirectory, testSourceDirectory, outputDirectory, testOutputDirectory } = model.build;
  return {
    sourceFolders: [isTest ? testSourceDirectory : sourceDirectory, ...added].map((path) => resolve(folder, path)),
    output: isTest ? testOutputDirectory : outputDirectory,
    // Maven is asked only for the tests' class path. Main code that leans on it fails in the next build.
    classPath: isTest ? [outputDirectory, ...libraries] : libraries,
    options: [
      ...(release.length > 0 ? release : [...level('-source', 'Source'), ...level('-target', 'Target')]),
      ...(valueOf('debug') === 'false' ? [] : [detail === undefined ? '-g' : `-g:${detail}`]),
      ...(valueOf('parameters') === 'true' ? ['-parameters'] : []),
      ...(valueOf('failOnWarning') === 'true' ? ['-Werror'] : []),
      ...textsOf([configuration.compilerArgs, configuration.compilerArgument]).filter(Boolean),
    ],
    encoding: valueOf('encoding') ?? properties['project.build.sourceEncoding'],
    findsProcessors: valueOf('proc') !== 'none',
  };
}
