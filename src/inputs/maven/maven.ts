// --maven: compiles a project's tests with Maven, and asks it for their class path and for Surefire's settings.
import { realpathSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { UserError } from '../../core/errors.js';
import type { BuiltProject, ClassPathEntry } from '../../build/built-project.js';
import { isFile, isFolder, isInside, labelOf, listFiles, withScratchFolder } from '../../build/files.js';
import { BUILD_CLASSPATH, mavenErrors, runMaven, splitClassPath } from '../../build/tools/maven.js';
import { resolveDependencies } from '../../build/class-path/maven-resolver.js';
import { outermostAggregator, reactorOf, readModels, writtenModel, type Model } from './top-pom.js';
import type { Build, BuildRequest } from '../../build/request.js';
import { buildIfChanged } from '../../build/reuse/build-if-changed.js';
import { mavenFootprint } from '../../build/reuse/maven-footprint.js';
import { surefireRuns, type MavenModule } from './surefire.js';
import { userProperties } from './surefire-parameters.js';
import { findMaven } from '../../build/tools/tools.js';
import { wrapperCommand } from '../wrapper.js';

const EFFECTIVE_POM = 'org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom';
/** A file for each module would need a placeholder in its name, which some releases of Maven 4 choke on. */
const CLASS_PATH_PROPERTY = 'artrun.classPath';

interface Call {
  given: string;
  root: string;
  command: string[];
  /** The flags that choose the POM, its profiles and its modules. */
  choice: string[];
}

export async function buildMaven(request: Build, given: string): Promise<BuiltProject> {
  const givenPom = isFolder(given) ? join(given, 'pom.xml') : given;
  if (!isFile(givenPom)) throw new UserError(`no pom.xml in ${labelOf(given)}`, 'name the folder of a Maven project');
  const pom = realpathSync(givenPom);
  const profiles = (request.mavenProfile ?? []).flatMap((list) => list.split(','));
  const rootPom = outermostAggregator(pom, profiles);
  const root = dirname(rootPom);
  const selected = reactorOf(pom, profiles);
  const choice = [
    ...['-f', rootPom, ...(profiles.length > 0 ? ['--activate-profiles', profiles.join(',')] : [])],
    ...(rootPom === pom ? [] : ['--projects', selected.map((it) => relative(root, it)).join(','), '--also-make']),
  ];
  const command = wrapperCommand(root, 'mvnw', '.cmd') ?? [findMaven('for --maven')];
  const call = { given, root, command, choice };
  return buildIfChanged(request, {
    title: `building ${labelOf(given)} with Maven`,
    root,
    identity: [realpathSync(command.at(-1) ?? ''), choice],
    async run(misleading) {
      const { models, output } = await compile(request, call, misleading);
      const poms = reactorOf(rootPom, 'all');
      const built = modulesOf(models, root, poms);
      const modules = built.filter(({ folder }) => rootPom === pom || selected.some((it) => dirname(it) === folder));
      return {
        project: await projectOf(request, modules, [...poms, ...models.flatMap(sourceFolders)]),
        footprint: mavenFootprint({ root, program: command.at(-1) ?? '', modules: built, output }),
      };
    },
  });
}

function modulesOf(models: Model[], root: string, poms: string[]): MavenModule[] {
  const folderOf = folderFinder(poms);
  const fromUser = userProperties(root);
  return models.map((model) => {
    const libraries = splitClassPath(model.properties?.[CLASS_PATH_PROPERTY] ?? '');
    return { model, root, folder: folderOf(model), libraries, userProperties: fromUser };
  });
}

async function projectOf(request: BuildRequest, modules: MavenModule[], watchPaths: string[]): Promise<BuiltProject> {
  const usesSurefire = request.purpose !== 'main' && request.buildSettings !== false;
  const { entries, tests } = usesSurefire ? await asSurefireRuns(request, modules) : asCompiled(request, modules);
  return { entries: entries.filter(({ path }) => isFolder(path) || isFile(path)), tests, watchPaths };
}

/** Maven goes by modification times. Without its list of the last sources, it compiles them all. */
function forgetSources(buildFolder: string): void {
  const status = join(buildFolder, 'maven-status');
  for (const [name, path] of isFolder(status) ? listFiles(status) : [])
    if (name.endsWith('/inputFiles.lst')) rmSync(path);
}

/** Returns the effective POMs, as they are after the plugins have set their properties. */
function compile(
  request: BuildRequest,
  { given, root, command, choice }: Call,
  misleading: string[],
): Promise<{ models: Model[]; output: string }> {
  misleading.forEach(forgetSources);
  const forTests = request.purpose !== 'main';
  return withScratchFolder(async (scratch) => {
    const modelFile = join(scratch, 'effective.xml');
    const args = [
      ...[...choice, forTests ? 'test-compile' : 'compile', BUILD_CLASSPATH, EFFECTIVE_POM],
      `-DincludeScope=${forTests ? 'test' : 'runtime'}`,
      `-Dmdep.outputProperty=${CLASS_PATH_PROPERTY}`,
      `-Doutput=${modelFile}`,
      // Apache's licence check would fail on the files that an earlier run left in `.artrun`.
      '-Drat.skip',
      ...(misleading.length > 0 ? ['-Dmaven.resources.overwrite'] : []),
    ];
    const [mvn = '', ...before] = command;
    const { ok, output } = await runMaven(request, mvn, [...before, ...args], root);
    if (!ok) throw new UserError(`Maven could not build ${labelOf(given)}:\n${mavenErrors(output)}`);
    // Maven 3 only warns, and other tests would run than the user asked for.
    const unknown = [...output.matchAll(/The requested profile "(.*?)" could not be activated/g)].find(([, id = '']) =>
      request.mavenProfile?.some((list) => list.split(',').includes(id)),
    );
    if (unknown) throw new UserError(`${labelOf(given)} has no profile ${unknown[1]}`, 'see: mvn help:all-profiles');
    return { models: readModels(modelFile), output };
  });
}

type Inputs = Pick<BuiltProject, 'entries' | 'tests'>;

function asCompiled({ purpose }: BuildRequest, modules: MavenModule[]): Inputs {
  const testFolders = purpose === 'main' ? [] : modules.map(({ model }) => model.build.testOutputDirectory);
  const entries = [
    ...testFolders.map((path) => ({ path, holdsTests: true })),
    ...modules.map(({ model }) => ({ path: model.build.outputDirectory, holdsTests: purpose === 'main' })),
    ...modules.flatMap(({ libraries }) => libraries.map(asLibrary)),
  ];
  return { entries };
}

async function asSurefireRuns(request: BuildRequest, modules: MavenModule[]): Promise<Inputs> {
  const runs = modules.flatMap(surefireRuns);
  const engines = await resolveDependencies(request, [...new Set(runs.flatMap(({ engines }) => engines))]);
  const entries = [
    ...runs.map(({ testFolder }) => ({ path: testFolder, holdsTests: true })),
    ...runs.flatMap(({ classPath }) => classPath.slice(0, 1).map(asLibrary)),
    ...[...runs.flatMap(({ classPath }) => classPath.slice(1)), ...engines].map(asLibrary),
  ];
  return { entries, tests: runs.map(({ settings }) => settings) };
}

function asLibrary(path: string): ClassPathEntry {
  return { path, holdsTests: false };
}

/** An effective POM does not say where it came from. */
function folderFinder(poms: string[]): (model: Model) => string {
  const written = poms.map((pom) => ({ folder: dirname(pom), artifactId: writtenModel(pom)?.artifactId }));
  written.sort((a, b) => b.folder.length - a.folder.length);
  return ({ artifactId, build }) => {
    const namesakes = written.filter((it) => it.artifactId === artifactId);
    const around = (namesakes.length > 0 ? namesakes : written).find(({ folder }) => isInside(folder, build.directory));
    return (around ?? namesakes[0])?.folder ?? dirname(build.directory);
  };
}

function sourceFolders({ build }: Model): string[] {
  const resources = [...(build.resources?.resource ?? []), ...(build.testResources?.testResource ?? [])];
  const declared = [build.sourceDirectory, build.testSourceDirectory, ...resources.map(({ directory }) => directory)];
  // Plugins add folders that the model does not show, such as src/test/kotlin.
  return [join(dirname(build.directory), 'src'), ...declared].filter(
    (folder) => isFolder(folder) && !isInside(build.directory, folder) && !isInside(folder, build.directory),
  );
}
