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

interface TestTask extends Pick<BuildModule, 'unapplied'> {
  settings: Omit<TestSettings, 'rule' | 'properties'>;
  rule: Omit<TestRule, 'folders' | 'includes' | 'excludes'>;
  framework: 'JUnitPlatform' | 'TestNG' | 'JUnit';
  testFolders: string[];
  /** What its includes and excludes leave out. */
  excludedClassFiles: string[];
}

/** What local unit tests have in the place of a device: the SDK's stubs, and Robolectric's jars. */
const STANDS_IN_FOR_ANDROID = /[\\/](android\.jar$|org[.\\/]robolectric[\\/](?!annotations))/;

export function jvmModule(id: string, description: JvmDescription, takesSettings: boolean): BuildModule {
  const { folder, buildFolder, own, classPath, test } = description;
  const ofTests = new Set([...own, ...(test?.testFolders ?? [])]);
  const paths = new Set([...classPath, ...(test?.testFolders ?? [])]);
  const isLocalUnitTest = classPath.some((path) => basename(path) === 'android.jar');
  const hostOnlyJars = isLocalUnitTest ? classPath.filter((path) => STANDS_IN_FOR_ANDROID.test(path)) : [];
  const entries = [...paths]
    .filter((path) => (isFile(path) || isFolder(path)) && !hostOnlyJars.includes(path))
    .map((path) => ({ path, holdsTests: ofTests.has(path) }));
  const module = { id, folder, buildFolder, entries, unapplied: [] };
  if (test === undefined || !takesSettings) return module;
  const excluded = test.excludedClassFiles.map(literalPattern);
  const excludes = excluded.length > 0 ? [{ classFile: excluded.join('|') }] : [];
  const rule = ruleFor(test.testFolders.map(labelOf), { ...test.rule, excludes, ...enginesOf(test, classPath) });
  return { ...module, tests: { ...test.settings, rule, properties: [], hostOnlyJars }, unapplied: test.unapplied };
}

/** A task has one framework, and leaves out the tests of others. */
function enginesOf({ framework, rule }: TestTask, classPath: string[]): Partial<TestRule> {
  const has = (artifact: string): boolean => classPath.some((path) => basename(path).startsWith(`${artifact}-`));
  if (framework === 'TestNG') return { engines: [ENGINES.testng] };
  // Without JUnit 4, the default framework can run nothing, so `useJUnitPlatform()` has only been forgotten.
  if (framework === 'JUnit') return classPath.some(isJUnit4) ? { engines: [ENGINES.vintage] } : {};
  const absent = [
    ...(has('junit-vintage-engine') ? [] : [ENGINES.vintage]),
    ...(has('testng-engine') ? [] : [ENGINES.testng]),
  ];
  return { excludeEngines: [...rule.excludeEngines, ...absent] };
}

function isJUnit4(path: string): boolean {
  return /^junit-(dep-)?\d/.test(basename(path));
}
