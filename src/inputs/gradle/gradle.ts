// --gradle: builds a module, which gives APKs if it is an Android one and else a class path.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { UserError } from '../../core/errors.js';
import { packageFile } from '../../core/package-root.js';
import { foldersUpFrom, isFile, isFolder, labelOf, withScratchFolder } from '../../build/files.js';
import { androidProject, type AndroidInputs } from './android.js';
import { debugFilesOf } from './debug-files.js';
import { handoverFor } from './handover.js';
import { testTaskSettings, type GradleModule, type TestTask } from './test-task.js';
import { sourcesToWatch, type GradleSources } from './sources.js';
import { findJdk, javaEnvironment } from '../../build/tools/jdk.js';
import type { ToolRequest } from '../../build/request.js';
import type { BuildAnswer, BuildModule, BuildQuestion, BuildTool } from '../build-answer.js';
import { runTool } from '../../build/tools/run-tool.js';
import { findProgram } from '../../build/tools/tools.js';
import { wrapperCommand } from '../wrapper.js';

const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const ROOT_FILES = [...SETTINGS, 'build.gradle', 'build.gradle.kts', 'gradle.properties', 'gradle/libs.versions.toml'];
const ANDROID_ANSWER = 'android';

/** What templates/gradle/inputs.gradle writes for each JVM project. */
interface ProjectInputs extends GradleModule, GradleSources {
  own: string[];
  test: TestTask | null;
}

export const gradle: BuildTool = {
  topOf(given) {
    const module = moduleFolder(given);
    return foldersUpFrom(module).find((folder) => SETTINGS.some((name) => isFile(join(folder, name)))) ?? module;
  },
  async ask(question): Promise<BuildAnswer> {
    const root = question.top;
    const modules: BuildModule[] = [];
    const sources: GradleSources[] = [];
    for (const folder of question.folders.map(moduleFolder)) {
      const handed = handoverFor<ProjectInputs>(folder);
      if (!handed) question.onProgress(`building ${labelOf(folder)} with Gradle`);
      const answers = handed
        ? { [handed.android ? ANDROID_ANSWER : 'jvm']: handed.android ?? handed.jvm }
        : await ask(question, gradleFor(folder), folder, root);
      const android = answers[ANDROID_ANSWER] as AndroidInputs | undefined;
      const projects = android ? [] : (Object.values(answers) as ProjectInputs[]);
      sources.push(...(android ? [android] : projects));
      modules.push(...projects.map((project) => jvmModule(project, root)));
      if (!android) continue;
      const built = androidProject(question, folder, android);
      const debugFiles = await debugFilesOf(
        built.entries.map(({ path }) => path),
        android.buildFolders,
        android.variant ?? '',
      );
      modules.push({ ...built, id: idOf(root, folder), folder, buildFolder: join(folder, 'build'), debugFiles });
    }
    const buildFolders = [
      ...new Set([...sources.flatMap((it) => it.buildFolders), ...modules.map((it) => it.buildFolder)]),
    ];
    const rootFiles = ROOT_FILES.map((name) => join(root, name)).filter(isFile);
    return {
      root,
      modules,
      leftOut: [],
      buildFolders,
      sources: [...sourcesToWatch(sources), ...rootFiles],
      compilations: [],
    };
  },
};

function idOf(root: string, folder: string): string {
  return `:${relative(root, folder).replace(/[\\/]/g, ':')}`;
}

/** Returns the init scripts' answers by name. */
function ask(
  request: BuildQuestion,
  [gradle = '', ...before]: string[],
  module: string,
  root: string,
): Promise<Record<string, unknown>> {
  return withScratchFolder(async (scratch) => {
    const args = [...before, '--console=plain', '--quiet', '--project-dir', module, ...questionFor(request, scratch)];
    const { ok, output } = await runTool(request, gradle, args, { cwd: root, env: javaEnvironment(await findJdk()) });
    if (!ok) {
      throw new UserError(
        `Gradle could not build ${labelOf(module)}:\n${output.replace(/\s*^\* Try:[^]*/m, '').trim()}`,
      );
    }
    const read = (name: string): [string, unknown] => [name, JSON.parse(readFileSync(join(scratch, name), 'utf8'))];
    return Object.fromEntries(readdirSync(scratch).sort().map(read));
  });
}

function initScripts(): string[] {
  return ['android', 'inputs'].map((name) => packageFile('templates', 'gradle', `${name}.gradle`));
}

/** Without building, which would replace the mapping of the build that crashed. */
export async function findBuildFolder(request: ToolRequest, given: string, mayAsk: boolean): Promise<string> {
  const module = moduleFolder(given);
  const usual = join(module, 'build');
  if (isFolder(join(usual, 'outputs')) || !mayAsk) return usual;
  const [gradle = '', ...before] = gradleFor(module);
  request.onProgress(`asking Gradle for the build folder of ${labelOf(module)}`);
  const args = [...before, '--console=plain', '--quiet', '--project-dir', module, 'properties'];
  const { output } = await runTool(request, gradle, args, { cwd: module, env: javaEnvironment(await findJdk()) });
  return /^buildDir: (.+)/m.exec(output)?.[1]?.trim() ?? usual;
}

/** The init scripts say what kind of module it is, and write their answers into the folder `output`. */
function questionFor(
  { purpose, variant, buildSettings = true, wantsProbes: probes }: BuildQuestion,
  output: string,
): string[] {
  if (!/^[\p{L}\p{N}_-]+$/u.test(variant)) {
    throw new UserError(`--variant ${variant} is not a name`, 'write it like freeDebug');
  }
  return [
    ...initScripts().flatMap((script) => ['--init-script', script]),
    // The scripts look at other projects. The first flag, by its old name, reaches only the versions of Gradle in which
    // a task could not yet opt out of the configuration cache.
    '-Dorg.gradle.unsafe.configuration-cache=false',
    ...['-Dorg.gradle.unsafe.isolated-projects=false', '-Dorg.gradle.isolated-projects=false'],
    ...(purpose !== 'main' && buildSettings ? ['-Partrun.settings=true'] : []),
    ...(probes ? ['-Partrun.coverage=true'] : []),
    ...[`-Partrun.sourceSet=${purpose === 'main' ? 'main' : 'test'}`, `-Partrun.variant=${variant}`],
    ...(purpose === 'bench' ? ['-Partrun.preferredSourceSet=jmh'] : []),
    // It is new for each build, and as a -P would void the configuration cache.
    `-Dartrun.output=${output}`,
    'artrunInputs',
  ];
}

/** Takes a folder, a build file, or a Gradle path such as `:libs:core` that follows the folders. */
function moduleFolder(given: string): string {
  if (isFile(given)) return realpathSync(dirname(given));
  const folder = [given, join(dirname(given), ...basename(given).split(':'))].find(isFolder);
  if (folder === undefined) throw new UserError(`no Gradle module ${labelOf(given)}`, "name the module's folder");
  return realpathSync(folder);
}

function gradleFor(module: string): string[] {
  for (const folder of foldersUpFrom(module)) {
    const wrapper = wrapperCommand(folder, 'gradlew', '.bat');
    if (wrapper !== undefined) return wrapper;
  }
  const gradle = findProgram('gradle', [process.env.GRADLE_HOME]);
  if (gradle !== undefined) return [gradle];
  throw new UserError(
    `no gradlew in ${labelOf(module)} or above it, and no gradle on the PATH`,
    'name a module of a project that has the Gradle wrapper, or install Gradle (sdk install gradle, brew install gradle)',
  );
}

function jvmModule(project: ProjectInputs, root: string): BuildModule {
  const { folder, buildFolder, own, classPath, test } = project;
  const entries = [
    ...[...own, ...(test?.testFolders ?? [])].map((path) => ({ path, holdsTests: true })),
    ...classPath.map((path) => ({ path, holdsTests: false })),
  ];
  return {
    ...{ id: idOf(root, folder), folder, buildFolder },
    entries: entries.filter(({ path }) => isFile(path) || isFolder(path)),
    tests: test ? testTaskSettings(test, project) : undefined,
    unapplied: test?.unapplied ?? [],
  };
}
