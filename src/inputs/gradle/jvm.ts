// A JVM module, from what templates/gradle/jvm.groovy describes.
import { basename } from 'node:path';
import { isFile, isFolder, labelOf } from '../../build/files.js';
import { literalPattern } from '../../core/literal-pattern.js';
import { ENGINES, type TestRule } from '../../core/test-rule.js';
import { ruleFor, type BuildModule, type TestSettings } from '../build-answer.js';

export interface JvmDescription extends Pick<BuildModule, 'folder' | 'buildFolder'> {
  /** The output of its source set. */
  own: string[];
  classPath: string[];
  test?: TestTask;
}

interface TestTask
  extends
    Omit<TestSettings, 'rule' | 'properties' | 'modulePath'>,
    Omit<TestRule, 'folders' | 'includes' | 'excludes'>,
    Pick<BuildModule, 'unapplied'> {
  framework: 'JUnitPlatform' | 'TestNG' | 'JUnit';
  modulePath: string[] | null;
  testFolders: string[];
  /** What its includes and excludes leave out. */
  excludedClassFiles: string[];
}

export function jvmModule(id: string, description: JvmDescription, takesSettings: boolean): BuildModule {
  const { folder, buildFolder, own, classPath, test } = description;
  const ofTests = new Set([...own, ...(test?.testFolders ?? [])]);
  const paths = new Set([...classPath, ...(test?.testFolders ?? [])]);
  const entries = [...paths]
    .filter((path) => isFile(path) || isFolder(path))
    .map((path) => ({ path, holdsTests: ofTests.has(path) }));
  const module = { id, folder, buildFolder, entries, unapplied: [] };
  if (test === undefined || !takesSettings) return module;
  return { ...module, tests: settingsOf(test, classPath), unapplied: test.unapplied };
}

function settingsOf(task: TestTask, classPath: string[]): TestSettings {
  const { isSkipped, workingFolder, java, jvmArguments, environment, forksEachClass, retries, failsOnFlaky } = task;
  const { filters, excludeFilters, tags, excludeTags } = task;
  const excluded = task.excludedClassFiles.map(literalPattern);
  return {
    isSkipped,
    rule: ruleFor(task.testFolders.map(labelOf), {
      excludes: excluded.length > 0 ? [{ classFile: excluded.join('|') }] : [],
      filters,
      excludeFilters,
      tags,
      excludeTags,
      ...enginesOf(task, classPath),
    }),
    workingFolder,
    java,
    jvmArguments: task.modulePath ? [...jvmArguments, '--add-modules=ALL-MODULE-PATH'] : jvmArguments,
    modulePath: task.modulePath ?? undefined,
    properties: [],
    environment,
    forksEachClass,
    retries,
    failsOnFlaky,
  };
}

/** A task has one framework, and leaves out the tests of others. */
function enginesOf({ framework, engines, excludeEngines }: TestTask, classPath: string[]): Partial<TestRule> {
  const has = (artifact: string): boolean => classPath.some((path) => basename(path).startsWith(`${artifact}-`));
  if (framework === 'TestNG') return { engines: [ENGINES.testng] };
  // Without JUnit 4, the default framework can run nothing, so `useJUnitPlatform()` has only been forgotten.
  if (framework === 'JUnit') return classPath.some(isJUnit4) ? { engines: [ENGINES.vintage] } : {};
  const absent = [
    ...(has('junit-vintage-engine') ? [] : [ENGINES.vintage]),
    ...(has('testng-engine') ? [] : [ENGINES.testng]),
  ];
  return { engines, excludeEngines: [...excludeEngines, ...absent] };
}

function isJUnit4(path: string): boolean {
  return /^junit-(dep-)?\d/.test(basename(path));
}
