// Runs Gradle once, with an init script that builds what was asked for and says how each module is tested.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { foldersUpFrom, isFile, isFolder, labelOf, withScratchFolder } from '../../build/files.js';
import type { ToolRequest } from '../../build/request.js';
import { findJdk, javaEnvironment } from '../../build/tools/jdk.js';
import { runTool, type ToolResult } from '../../build/tools/run-tool.js';
import { findProgram } from '../../build/tools/tools.js';
import { UserError } from '../../core/errors.js';
import { packageFile } from '../../core/package-root.js';
import type { BuildAnswer, BuildQuestion, BuildTool } from '../build-answer.js';
import { withHeadStart } from '../head-start.js';
import { wrapperCommand } from '../wrapper.js';
import { answerOf, moduleOf, type BuildDescription, type CompileTask, type ModuleDescription } from './answer.js';
import { handoverFor } from './handover.js';
import { SETTINGS } from './sources.js';

/** A `path` is Gradle's. Unless it is exact, it stands for the modules below it too, as a folder does. */
type Wish = { folder: string; path?: undefined } | { path: string; isExact: boolean };

export const gradle: BuildTool = { topOf, ask };

function topOf(given: string): string {
  const wish = wishFor(given);
  const folder = wish.path === undefined ? wish.folder : realpathSync(dirname(given));
  return foldersUpFrom(folder).find((outer) => SETTINGS.some((name) => isFile(join(outer, name)))) ?? folder;
}

/** Takes a folder, a build file, or a folder of the build with a path such as `:libs:core` for a last segment. */
function wishFor(given: string): Wish {
  if (isFile(given)) return { folder: realpathSync(dirname(given)) };
  if (isFolder(given)) return { folder: realpathSync(given) };
  if (basename(given).startsWith(':') && isFolder(dirname(given))) return { path: basename(given), isExact: false };
  throw new UserError(`no Gradle module ${labelOf(given)}`, "name the module's folder, or its path as in :libs:core");
}

async function ask(question: BuildQuestion): Promise<BuildAnswer> {
  const { top } = question;
  const [folder] = question.folders.filter(isFolder);
  const handed = folder === undefined ? undefined : handoverFor(folder);
  if (handed !== undefined) {
    const buildFolders = [handed.buildFolder];
    const modules = [await moduleOf(question, handed.id, handed, buildFolders)];
    return { root: top, modules, leftOut: [], buildFolders, sources: [], compilations: [] };
  }
  question.onProgress(`building ${labelOf(top)} with Gradle`);
  return withScratchFolder(async (scratch) => {
    const building = runGradle(question, top, argumentsFor(question, scratch));
    const { ok, output } = await withHeadStart(question, scratch, building);
    if (!ok) {
      throw new UserError(`Gradle could not build ${labelOf(top)}:\n${output.replace(/\s*^\* Try:[^]*/m, '').trim()}`);
    }
    const read = (name: string): unknown => JSON.parse(readFileSync(join(scratch, name), 'utf8'));
    const names = readdirSync(scratch).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
    const readAll = (kind: string): unknown[] => names.filter((name) => name.startsWith(kind)).map(read);
    const build = names.includes('build.json') ? (read('build.json') as BuildDescription) : undefined;
    const modules = readAll('module') as ModuleDescription[];
    if (build?.modules.length !== modules.length) {
      throw new UserError(
        `Gradle did not say how the modules of ${labelOf(top)} are tested`,
        'check that no script or option excludes the test tasks, or makes the build a dry run',
      );
    }
    return answerOf(question, build, modules, readAll('compilation') as CompileTask[]);
  });
}

function argumentsFor(question: BuildQuestion, output: string): string[] {
  const { purpose, variant, wantsProbes, buildSettings = true } = question;
  const named = question.modules.map((name) => ({ path: name.replace(/^:?/, ':'), isExact: true }));
  const wishes = named.length > 0 ? named : question.folders.map(wishFor);
  const readsTasks = buildSettings && purpose !== 'main' && purpose !== 'bench';
  // In this form it passes through a batch file unharmed.
  const encoded = Buffer.from(JSON.stringify({ wishes, purpose, variant, wantsProbes, readsTasks })).toString('hex');
  return [
    ...['--init-script', packageFile('templates', 'gradle', 'init.gradle')],
    // The script looks at every project.
    '--no-configure-on-demand',
    ...['-Dorg.gradle.unsafe.isolated-projects=false', '-Dorg.gradle.isolated-projects=false'],
    ...(question.rebuild ? ['--rerun-tasks'] : []),
    `-Partrun.question=${encoded}`,
    // It is new for each build, and as a -P would void the configuration cache.
    `-Dartrun.output=${output}`,
    ...[':artrunAhead', ':artrunInputs'],
  ];
}

/** Without building, which would replace the mapping of the build that crashed. */
export async function findBuildFolder(request: ToolRequest, given: string, mayAsk: boolean): Promise<string> {
  const wish = wishFor(given);
  const usual = join(wish.path === undefined ? wish.folder : join(topOf(given), ...wish.path.split(':')), 'build');
  if (isFolder(join(usual, 'outputs')) || !mayAsk) return usual;
  request.onProgress(`asking Gradle for the build folder of ${labelOf(given)}`);
  const { output } = await (wish.path === undefined
    ? runGradle(request, wish.folder, ['properties'])
    : runGradle(request, topOf(given), [`${wish.path.replace(/:$/, '')}:properties`]));
  return /^buildDir: (.+)/m.exec(output)?.[1]?.trim() ?? usual;
}

async function runGradle(request: ToolRequest, cwd: string, args: string[]): Promise<ToolResult> {
  const [program = '', ...before] = gradleFor(cwd);
  const env = javaEnvironment(await findJdk());
  return runTool(request, program, [...before, '--console=plain', '--quiet', ...args], { cwd, env });
}

function gradleFor(module: string): string[] {
  for (const folder of foldersUpFrom(module)) {
    const wrapper = wrapperCommand(folder, 'gradlew', '.bat');
    if (wrapper !== undefined) return wrapper;
  }
  const program = findProgram('gradle', [process.env.GRADLE_HOME]);
  if (program !== undefined) return [program];
  throw new UserError(
    `no gradlew in ${labelOf(module)} or above it, and no gradle on the PATH`,
    'name a module of a project that has the Gradle wrapper, or install Gradle (sdk install gradle, brew install gradle)',
  );
}
