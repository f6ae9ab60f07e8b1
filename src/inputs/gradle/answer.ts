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
  /** Android modules that were asked for, with the variants that could serve. */
  withoutVariant: { id: string; variants: string[] }[];
  /** Whatever may have tests, with the folders that would hold their sources. */
  suites: { id: string; kind: keyof typeof REASONS; folders: string[] }[];
}

export type CompileTask = Omit<Compilation, 'findsProcessors'> & { isPlain: boolean; isPacked: boolean };

const REASONS = {
  main: 'they were not asked for',
  task: 'of the JVM test tasks, only `test` runs unless --module names another',
  local: "an Android module's local unit tests are written for the JVM",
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
  if (modules.length === 0 || (!hasAny && build.withoutVariant.length > 0)) throw nothingToRun(question, build);

  const reasonFor = ({ id, kind }: BuildDescription['suites'][number]): string => {
    const variants = build.withoutVariant.find((it) => it.id === id)?.variants;
    return variants ? `they have no variant ${question.variant} with device tests` : REASONS[kind];
  };
  return {
    root: question.top,
    modules,
    leftOut: build.suites
      .filter(({ id, folders }) => !build.modules.includes(id) && hasFile(folders, '{java,kt,groovy,scala}'))
      .map((suite) => ({ id: suite.id, reason: reasonFor(suite) })),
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

function nothingToRun(question: BuildQuestion, { withoutVariant }: BuildDescription): UserError {
  const need = question.purpose === 'main' ? 'an APK' : 'device tests';
  const choice = withoutVariant.find(({ variants }) => variants.length > 0);
  if (choice !== undefined) {
    return new UserError(
      `${choice.id} has no variant ${question.variant} with ${need}`,
      `choose one with --variant: ${choice.variants.toSorted().join(', ')}`,
    );
  }
  if (withoutVariant[0] !== undefined) {
    return new UserError(
      `${withoutVariant[0].id} has no variant with ${need}`,
      question.purpose === 'main'
        ? "a library makes no APK of its own: name an app's module"
        : 'put tests in src/androidTest, or in a multiplatform library turn them on with withDeviceTest {}',
    );
  }
  const asked = question.modules.length > 0 ? question.modules : question.folders.map(labelOf);
  return new UserError(
    `Gradle has no JVM or Android module with ${question.purpose === 'main' ? 'code' : 'tests'} in ${asked.join(', ')}`,
    'name a module or a test task, such as --module :app or --module :core:jvmTest',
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
