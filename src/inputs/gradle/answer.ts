// Makes a build's answer of what templates/gradle/init.gradle writes.
import { globSync } from 'tinyglobby';
import { isFolder, labelOf } from '../../build/files.js';
import { UserError } from '../../core/errors.js';
import type { BuildAnswer, BuildModule, BuildQuestion, Compilation } from '../build-answer.js';
import { androidModule, type AndroidDescription } from './android.js';
import { jvmModule, type JvmDescription } from './jvm.js';
import { sourcesOf, type GradleSources } from './sources.js';

export type ModuleDescription = JvmDescription | AndroidDescription;

export interface BuildDescription extends GradleSources {
  /** The ids of those that were built. */
  modules: string[];
  /** The folders and paths that were asked for, and are not in the build. */
  unknown: string[];
  /** Of all its projects. */
  paths: string[];
  withoutVariant: WithoutVariant[];
  /** Whatever may have tests, with the folders that would hold their sources. */
  suites: { id: string; kind: keyof typeof REASONS; folders: string[] }[];
}

/** An Android module that was asked for, with the variants that could serve. */
interface WithoutVariant {
  id: string;
  variants: string[];
}

export type CompileTask = Omit<Compilation, 'findsProcessors'> & { isPlain: boolean; isPacked: boolean };

const REASONS = {
  main: 'not asked for',
  task: 'of the JVM test tasks, only `test` runs unless --module names another',
  local: "an Android module's local unit tests run only if --module names their task",
};

export async function answerOf(
  question: BuildQuestion,
  build: BuildDescription,
  descriptions: ModuleDescription[],
  compileTasks: CompileTask[],
): Promise<BuildAnswer> {
  const [unknown] = build.unknown;
  if (unknown !== undefined) {
    throw new UserError(
      `the Gradle build has no module ${unknown.startsWith(':') ? unknown : `in ${labelOf(unknown)}`}`,
      `its settings include: ${build.paths.join(', ')}`,
    );
  }
  const modules: BuildModule[] = [];
  for (const [index, description] of descriptions.entries()) {
    const module = await moduleOf(question, build.modules[index] ?? '', description, build.buildFolders);
    // A test APK that was asked for by itself may have its tests from a library.
    const isLoneApk = 'variant' in description && descriptions.length + build.withoutVariant.length === 1;
    if (!isLoneApk && !hasCode(description)) for (const entry of module.entries) entry.holdsTests = false;
    modules.push(module);
  }
  const hasAny = modules.some(({ entries }) => entries.some(({ holdsTests }) => holdsTests));
  const unserved = build.withoutVariant.find(({ variants }) => variants.length > 0) ?? build.withoutVariant[0];
  if (!hasAny && unserved !== undefined) throw noVariant(question, unserved);

  const lacking = `they have no variant ${question.variant} with device tests`;
  return {
    root: question.top,
    modules,
    leftOut: build.suites
      .filter(({ id, folders }) => !build.modules.includes(id) && hasFile(folders, '{java,kt,groovy,scala}'))
      .map(({ id, kind }) => ({
        id,
        reason: build.withoutVariant.some((it) => it.id === id) ? lacking : REASONS[kind],
      })),
    buildFolders: build.buildFolders,
    sources: sourcesOf(question.top, build),
    compilations: loadedAsFolders(compileTasks, modules),
  };
}

export async function moduleOf(
  { purpose, buildSettings = true }: BuildQuestion,
  id: string,
  description: ModuleDescription,
  buildFolders: string[],
): Promise<BuildModule> {
  const takesSettings = purpose !== 'main' && buildSettings;
  return 'variant' in description
    ? androidModule(id, description, { takesSettings, buildFolders })
    : jvmModule(id, description, takesSettings);
}

function hasCode(description: ModuleDescription): boolean {
  if ('variant' in description) return description.hasTests;
  return hasFile(description.test?.testFolders ?? description.own, 'class');
}

function hasFile(folders: string[], extension: string): boolean {
  return folders.some((cwd) => isFolder(cwd) && globSync(`**/*.${extension}`, { cwd }).length > 0);
}

function noVariant({ purpose, variant }: BuildQuestion, { id, variants }: WithoutVariant): UserError {
  const need = purpose === 'main' ? 'an APK' : 'device tests';
  if (variants.length > 0) {
    const hint = `choose one with --variant: ${variants.toSorted().join(', ')}`;
    return new UserError(`${id} has no variant ${variant} with ${need}`, hint);
  }
  return new UserError(
    `${id} has no variant with ${need}`,
    purpose === 'main'
      ? "a library makes no APK of its own: name an app's module"
      : 'put tests in src/androidTest, or in a multiplatform library turn them on with withDeviceTest {}',
  );
}

/** An edit can stand in only for classes that reach the tests as a folder, and that no other jar was compiled against. */
function loadedAsFolders(tasks: CompileTask[], modules: BuildModule[]): Compilation[] {
  const entries = new Set(modules.flatMap(({ entries }) => entries.map(({ path }) => path)));
  const loose = tasks.filter(({ isPacked, output }) => !isPacked && entries.has(output));
  const isUsedElsewhere = tasks.some(
    (task) => !loose.includes(task) && loose.some(({ output }) => task.classPath.includes(output)),
  );
  if (isUsedElsewhere || !tasks.every(({ isPlain }) => isPlain)) return [];
  return loose.map((task) => ({ ...task, findsProcessors: false }));
}
