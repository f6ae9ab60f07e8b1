// Builds each module's archives, and gives it the settings and the files that its build would.
import { buildArchives, type ClassPathRequest } from '../build/build-archives.js';
import { expandClassPath, type OpenedEntries } from '../build/class-path/entries.js';
import type { Build } from '../build/request.js';
import { WarmCompiler } from '../build/tools/warm-compiler.js';
import type { CodeArchive } from '../core/code-archive.js';
import { codeOf, messageOf, UserError } from '../core/errors.js';
import { inspectArchives } from '../dex/archive.js';
import { askBuilds, modulesToBuild } from './ask-builds.js';
import type { BuildAnswer, BuildModule } from './build-answer.js';
import type { BuildHooks } from './build-hooks.js';
import { hasAssertions, hostJvmOf } from './jvm-arguments.js';
import type { Module, Modules } from './module.js';
import type { ModuleOptions } from './options.js';
import { listProjectFiles } from './project-files/listing.js';
import { withBuildSettings } from './vm-settings.js';

const FILE_ERRORS = ['ENOENT', 'EACCES', 'EPERM', 'ENOSPC', 'EROFS', 'EBUSY'];

export async function buildModules<Options extends ModuleOptions>(
  options: Options,
  apks: CodeArchive[],
  hooks: BuildHooks[],
  request: Omit<Build, 'compiler'>,
): Promise<Modules<Options>> {
  const kept = hooks.find(({ compiler }) => compiler)?.compiler;
  const build = { ...request, compiler: kept ?? new WarmCompiler() };
  try {
    const given = [...build.src, ...expandClassPath(build.classpath, build.outputs).watchPaths];
    const wantsProbes = hooks.some((each) => each.wantsProbes);
    const ask = (): Promise<BuildAnswer[]> => askBuilds(options, build, wantsProbes);
    const answers = await (hooks.find((each) => 'askBuilds' in each)?.askBuilds?.(ask, build) ?? ask());
    const chosen = await modulesToBuild(answers, options, build);
    const filesOf = await listProjectFiles(answers, chosen, build);
    const sources = [...new Set([...given, ...answers.flatMap((answer) => answer.sources)])];
    const ownFolders = answers.flatMap(({ modules }) => modules.map(({ buildFolder }) => buildFolder));
    const opened: OpenedEntries = new Map();
    const adapt: ClassPathRequest['adapt'] = async (jars, origins) => {
      for (const each of hooks) jars = (await each.adapt?.(jars, { ...origins, ownFolders }, build)) ?? jars;
      return jars;
    };
    const [anotherProject, anotherModule] = [answers.flatMap(({ buildFolders }) => buildFolders)[1], chosen[1]];
    const hasNames = anotherProject !== undefined || anotherModule !== undefined;

    const moduleOf = async (module: BuildModule | undefined): Promise<Module<Options>> => {
      const { entries = [], tests } = module ?? {};
      const assertions = tests === undefined || hasAssertions(tests);
      const built = await buildArchives(build, { entries, rule: tests?.rule, assertions, opened, adapt });
      const files = module && filesOf(module);
      return {
        ...(hasNames && { id: module?.id }),
        ...(module ? withBuildSettings(options, module, files) : { options, unapplied: [] }),
        archives: await inspectArchives(withApks(built.archives, apks)),
        prebuilt: [...options.apk, ...built.prebuilt],
        rule: tests?.rule,
        classOrder: tests?.classOrder,
        deviceTests: module?.deviceTests,
        hostJvm: built.jvmClassPath && apks.length === 0 ? hostJvmOf(built.jvmClassPath, tests) : undefined,
        files,
        sources,
      };
    };
    const modules: Modules<Options> = [await moduleOf(chosen[0])];
    for (const module of chosen.slice(1)) modules.push(await moduleOf(module));
    return modules;
  } catch (error) {
    if (!FILE_ERRORS.includes(codeOf(error) ?? '')) throw error;
    throw new UserError(`the build failed: ${messageOf(error)}`, 'check the file, its permissions and the free space');
  } finally {
    if (kept === undefined) await build.compiler.close();
  }
}

/** The APKs come before the libraries that a build added, so that their own versions win. */
function withApks(archives: CodeArchive[], apks: CodeArchive[]): CodeArchive[] {
  if (apks.length === 0) return archives;
  return [...archives.filter((it) => it.holdsTests), ...apks, ...archives.filter((it) => !it.holdsTests)];
}
