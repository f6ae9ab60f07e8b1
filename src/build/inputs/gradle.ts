// --gradle: builds a module, which gives APKs if it is an Android one and else a class path.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { packageFile } from '../../core/package-root.js';
import { foldersUpFrom, isFile, isFolder, isInside, labelOf, withScratchFolder } from '../files.js';
import { androidTasks, androidWatchPaths, findApks, isAndroidModule } from './gradle-android.js';
import { testTaskSettings, type GradleModule, type TestTask } from './gradle-test-task.js';
import { findJdk, javaEnvironment } from '../tools/jdk.js';
import type { BuildRequest, BuiltProject } from '../request.js';
import { runTool } from '../tools/run-tool.js';
import { findProgram } from '../tools/tools.js';
import { wrapperCommand } from './wrapper.js';

const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const ROOT_FILES = [...SETTINGS, 'build.gradle', 'build.gradle.kts', 'gradle.properties', 'gradle/libs.versions.toml'];

/** What templates/gradle/inputs.gradle writes for each JVM project. */
interface ProjectInputs extends GradleModule {
  own: string[];
  sources: string[];
  buildFolders: string[];
  test: TestTask | null;
}

export async function buildGradle(request: BuildRequest, given: string): Promise<BuiltProject> {
  const module = moduleFolder(given);
  const root = foldersUpFrom(module).find((folder) => SETTINGS.some((name) => isFile(join(folder, name)))) ?? module;
  const [gradle = '', ...before] = gradleFor(module);
  const run = async (args: string[]): Promise<void> => {
    request.onProgress(`building ${labelOf(module)} with Gradle`);
    const all = [...before, '--console=plain', '--quiet', '--project-dir', module, ...args];
    const { ok, output } = await runTool(request, gradle, all, {
      cwd: root,
      env: javaEnvironment(await findJdk()),
    });
    if (ok) return;
    const isWrongVariant = /Task '?assemble\S* not found|Cannot locate tasks that match '?assemble/.test(output);
    throw new UserError(
      `Gradle could not build ${labelOf(module)}:\n${output.replace(/\s*^\* Try:[^]*/m, '').trim()}`,
      isWrongVariant ? 'name a variant that has device tests with --variant, such as freeDebug' : undefined,
    );
  };

  let project: BuiltProject;
  if (isAndroidModule(module)) {
    await run(androidTasks(request));
    project = { entries: findApks(request, module), watchPaths: androidWatchPaths(root, module) };
  } else {
    project = await withScratchFolder((scratch) => buildJvmModule(request, { root, module }, scratch, run));
  }
  return {
    ...project,
    watchPaths: [...project.watchPaths, ...ROOT_FILES.map((name) => join(root, name)).filter(isFile)],
  };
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

async function buildJvmModule(
  { purpose, buildSettings = true }: BuildRequest,
  { root, module }: { root: string; module: string },
  scratch: string,
  run: (args: string[]) => Promise<void>,
): Promise<BuiltProject> {
  await run([
    ...['--init-script', packageFile('templates', 'gradle', 'inputs.gradle')],
    // The task looks at other projects while it runs, which the configuration cache forbids.
    ...['-Dorg.gradle.configuration-cache=false', '-Dorg.gradle.unsafe.configuration-cache=false'],
    ...(purpose !== 'main' && buildSettings ? ['-Partrun.settings=true'] : []),
    ...[`-Partrun.output=${scratch}`, `-Partrun.sourceSet=${purpose === 'main' ? 'main' : 'test'}`, 'artrunInputs'],
  ]);
  const projects = readdirSync(scratch)
    .sort()
    .map((name) => JSON.parse(readFileSync(join(scratch, name), 'utf8')) as ProjectInputs);
  if (projects.length === 0) {
    throw new UserError(
      `${labelOf(module)} is neither an Android module nor one with Gradle's java plugin`,
      'name the module that holds the tests, such as --gradle app',
    );
  }
  const entries = [
    ...projects.flatMap(({ own }) => own.map((path) => ({ path, holdsTests: true }))),
    ...projects.flatMap(({ test }) => (test?.testFolders ?? []).map((path) => ({ path, holdsTests: true }))),
    ...projects.flatMap(({ classPath }) => classPath.map((path) => ({ path, holdsTests: false }))),
  ];
  const exists = (path: string): boolean => isFile(path) || isFolder(path);
  const outputs = [...new Set(projects.flatMap(({ buildFolders }) => buildFolders))];
  const isSource = (path: string): boolean => !outputs.some((built) => isInside(built, path) || isInside(path, built));
  return {
    entries: entries.filter(({ path }) => exists(path)),
    tests: projects.flatMap((project) => (project.test ? testTaskSettings(project.test, project, root) : [])),
    watchPaths: [...new Set(projects.flatMap(({ sources }) => sources))].filter(exists).filter(isSource),
  };
}
