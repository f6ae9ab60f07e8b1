// The settings of Gradle's test task, from what templates/gradle/inputs.gradle writes.
import { basename } from 'node:path';
import { literalPattern } from '../../core/literal-pattern.js';
import { ENGINES, type TestRule } from '../../core/test-rule.js';
import { labelOf } from '../../build/files.js';
import { ruleFor, type TestSettings } from '../build-answer.js';

type Copied = 'workingFolder' | 'environment' | 'jvmArguments' | 'forksEachClass' | 'retries';

export interface TestTask extends Pick<TestSettings, Copied>, Omit<TestRule, 'folders' | 'includes' | 'excludes'> {
  framework: 'JUnitPlatform' | 'TestNG' | 'JUnit';
  isEnabled: boolean;
  assertions: boolean;
  unapplied: string[];
  testFolders: string[];
  /** What its includes and excludes leave out. */
  excludedClassFiles: string[];
}

export interface GradleModule {
  folder: string;
  buildFolder: string;
  classPath: string[];
}

export function testTaskSettings(task: TestTask, module: GradleModule): TestSettings {
  const { workingFolder, environment, assertions, forksEachClass, retries } = task;
  const { filters, excludeFilters, tags, excludeTags } = task;
  const excluded = task.excludedClassFiles.map(literalPattern);
  const rule = {
    excludes: excluded.length > 0 ? [{ classFile: excluded.join('|') }] : [],
    ...{ filters, excludeFilters, tags, excludeTags },
    ...enginesOf(task, module.classPath),
  };
  return {
    isSkipped: !task.isEnabled,
    rule: ruleFor(task.testFolders.map(labelOf), task.isEnabled ? rule : { excludes: [{}] }),
    jvmArguments: [...task.jvmArguments, assertions ? '-ea' : '-da'],
    ...{ java: 'java', properties: [], workingFolder, environment, forksEachClass, retries },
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
