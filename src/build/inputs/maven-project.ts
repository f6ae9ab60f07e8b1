// --maven: compiles a project's tests with Maven, and asks it for their class path.
import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { decodeBuffer } from 'encoding-sniffer';
import { XMLParser } from 'fast-xml-parser';
import { UserError } from '../../core/errors.js';
import { foldersUpFrom, isFile, isFolder, isInside, labelOf, withScratchFolder } from '../files.js';
import { BUILD_CLASSPATH, mavenErrors, readClassPathFile, runMaven } from './maven.js';
import type { BuildRequest, BuiltProject } from '../request.js';
import { findMaven } from '../tools/tools.js';
import { wrapperCommand } from './wrapper.js';

const EFFECTIVE_POM = 'org.apache.maven.plugins:maven-help-plugin:3.5.1:effective-pom';

interface Model {
  groupId: string;
  artifactId: string;
  modules?: { module?: string[] };
  profiles?: { profile?: Pick<Model, 'modules'>[] };
  build: {
    directory: string;
    outputDirectory: string;
    testOutputDirectory: string;
    sourceDirectory: string;
    testSourceDirectory: string;
    resources?: { resource?: { directory: string }[] };
    testResources?: { testResource?: { directory: string }[] };
  };
}

export async function buildMaven(request: BuildRequest, given: string): Promise<BuiltProject> {
  const givenPom = isFolder(given) ? join(given, 'pom.xml') : given;
  if (!isFile(givenPom)) throw new UserError(`no pom.xml in ${labelOf(given)}`, 'name the folder of a Maven project');
  const pom = realpathSync(givenPom);
  const rootPom = outermostAggregator(pom);
  const forTests = request.purpose !== 'main';
  request.onProgress(`building ${labelOf(given)} with Maven`);

  return withScratchFolder(async (scratch) => {
    const modelFile = join(scratch, 'effective.xml');
    const selected = reactorOf(pom, false).map((module) => relative(dirname(rootPom), module));
    const args = [
      ...['-f', rootPom, ...(rootPom === pom ? [] : ['--projects', selected.join(','), '--also-make'])],
      ...[forTests ? 'test-compile' : 'compile', BUILD_CLASSPATH, EFFECTIVE_POM],
      `-DincludeScope=${forTests ? 'test' : 'runtime'}`,
      `-Dmdep.outputFile=${join(scratch, '${project.groupId}@${project.artifactId}')}`,
      `-Doutput=${modelFile}`,
    ];
    const [mvn = '', ...before] = wrapperCommand(dirname(rootPom), 'mvnw', '.cmd') ?? [findMaven('for --maven')];
    const { ok, output } = await runMaven(request, mvn, [...before, ...args], dirname(rootPom));
    if (!ok) throw new UserError(`Maven could not build ${labelOf(given)}:\n${mavenErrors(output)}`);

    const models = readModels(modelFile);
    const own = models.filter(({ build }) => rootPom === pom || isInside(dirname(pom), build.testSourceDirectory));
    const libraries = own.flatMap((model) => readClassPathFile(join(scratch, `${model.groupId}@${model.artifactId}`)));
    const entries = [
      ...(forTests ? own.map(({ build }) => ({ path: build.testOutputDirectory, holdsTests: true })) : []),
      ...own.map(({ build }) => ({ path: build.outputDirectory, holdsTests: !forTests })),
      ...libraries.map((path) => ({ path, holdsTests: false })),
    ];
    return {
      entries: entries.filter(({ path }) => isFolder(path) || isFile(path)),
      watchPaths: [...reactorOf(rootPom, true), ...models.flatMap(sourceFolders)],
    };
  });
}

function readModels(path: string): Model[] {
  const lists = ['project', 'module', 'profile', 'resource', 'testResource'];
  const parser = new XMLParser({ parseTagValue: false, isArray: (name) => lists.includes(name) });
  const root = parser.parse(decodeBuffer(readFileSync(path), { defaultEncoding: 'utf-8' })) as {
    project?: Model[];
    projects?: { project: Model[] };
  };
  return root.projects?.project ?? root.project ?? [];
}

/** The POM, and those of its modules at any depth. */
function reactorOf(pom: string, withProfiles: boolean): string[] {
  const poms = new Set([pom]);
  for (const parent of poms) {
    for (const module of modulesOf(parent, withProfiles)) {
      const path = resolve(dirname(parent), module);
      const child = isFolder(path) ? join(path, 'pom.xml') : path;
      if (isFile(child)) poms.add(realpathSync(child));
    }
  }
  return [...poms];
}

function modulesOf(pom: string, withProfiles: boolean): string[] {
  try {
    const [model] = readModels(pom);
    const holders = [model, ...(withProfiles ? (model?.profiles?.profile ?? []) : [])];
    return holders.flatMap((holder) => holder?.modules?.module ?? []);
  } catch {
    return []; // Maven will say what is wrong with it, and where.
  }
}

/** A module finds its siblings only when it is built from the top. */
function outermostAggregator(pom: string): string {
  const above = foldersUpFrom(dirname(dirname(pom))).map((folder) => join(folder, 'pom.xml'));
  return above.findLast((candidate) => isFile(candidate) && reactorOf(candidate, false).includes(pom)) ?? pom;
}

function sourceFolders({ build }: Model): string[] {
  const resources = [...(build.resources?.resource ?? []), ...(build.testResources?.testResource ?? [])];
  const declared = [build.sourceDirectory, build.testSourceDirectory, ...resources.map(({ directory }) => directory)];
  // Plugins add folders that the model does not show, such as src/test/kotlin.
  return [join(dirname(build.directory), 'src'), ...declared].filter(
    (folder) => isFolder(folder) && !isInside(build.directory, folder) && !isInside(folder, build.directory),
  );
}
