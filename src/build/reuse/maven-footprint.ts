// What a Maven build reads outside its project, from its effective POMs and its log.
import { readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { foldersUpFrom, isFile, isFolder, isInside, labelOf } from '../files.js';
import { writtenModel, type Artifact } from '../../inputs/maven/top-pom.js';
import type { MavenModule } from '../../inputs/maven/surefire.js';
import type { Footprint } from './footprint.js';
import { mavenCompilations } from './maven-compilations.js';
import { goalsIn, readsOnlyFiles, textsOf, type Goal } from './maven-goals.js';

const MOVING_VERSION = /SNAPSHOT$|^[[(].*,|^(LATEST|RELEASE)$/;
const MOVING_LIBRARY = /-SNAPSHOT[\\/][^\\/]+$/;

export interface MavenRun {
  root: string;
  /** The path of `mvn` or of the wrapper. */
  program: string;
  /** All that it built. */
  modules: MavenModule[];
  output: string;
}

export function mavenFootprint({ root, program, modules, output }: MavenRun): Footprint {
  const models = modules.map(({ model }) => model);
  const goals = goalsIn(output, models);
  const poms = [...new Set(modules.flatMap(({ folder }) => withParents(join(folder, 'pom.xml'))))];
  const local = new Set([...models, ...poms.map(writtenModel)].map((model) => model?.artifactId));
  const artifacts = modules.flatMap((it) => artifactsOf(it, goals)).filter(({ artifactId }) => !local.has(artifactId));
  const libraries = modules.flatMap((module) => module.libraries).filter((path) => !isInside(root, path));
  const repository = repositoryOf(artifacts, libraries);
  const named = [
    ...poms,
    ...modules.flatMap((module) => [module.folder, ...pathsNamedBy(module, goals)]),
    ...pathsInFlags(root),
  ];
  const outside = [...new Set(named)].filter((path) => !isInside(root, path) && !isInside(repository, path));
  const folders = models.flatMap(({ build }) => [build.directory, build.outputDirectory, build.testOutputDirectory]);

  const unknown = goals.find((goal) => !readsOnlyFiles(goal));
  const moving = artifacts.find(({ version = '' }) => MOVING_VERSION.test(version))?.artifactId;
  const snapshot = moving ?? libraries.find((path) => MOVING_LIBRARY.test(path));
  const around = outside.find((path) => isInside(path, root));
  const doubts = [
    (goals.length === 0 || output.startsWith('[cut]')) && "Maven's log does not show its goals",
    unknown && `${unknown.name} may read more than files`,
    snapshot && `${snapshot} has no fixed version`,
    around && `it reads ${labelOf(around)}`,
  ];
  return {
    buildFolders: [...new Set(folders.map((folder) => resolve(folder)))],
    elsewhere: [
      ...settingsFiles(root, program),
      ...outside.filter((path) => !isInside(path, root)),
      ...artifacts.flatMap((artifact) => filesOf(artifact, repository)),
      ...libraries.flatMap((path) => [path, path.replace(/\.\w+$/, '.pom')]),
    ],
    doubt: doubts.find((doubt) => typeof doubt === 'string'),
    compilations: mavenCompilations(modules, goals),
  };
}

function settingsFiles(root: string, program: string): string[] {
  const real = realpathSync(program);
  return [
    ...['settings.xml', 'toolchains.xml', 'extensions.xml', 'maven.properties'].map((it) => join(homedir(), '.m2', it)),
    ...[join(homedir(), '.mavenrc'), '/etc/mavenrc', real],
    ...(isInside(root, real) ? [] : [join(dirname(dirname(real)), 'conf')]),
    ...foldersUpFrom(dirname(root)).map((folder) => join(folder, '.mvn')),
  ];
}

/** With the place of a parent that is not there, since Maven would take one that appears. */
function withParents(pom: string): string[] {
  const chain = new Set([pom]);
  for (const child of chain) {
    const parent = writtenModel(child)?.parent;
    if (parent === undefined || parent.relativePath === '') continue;
    const path = resolve(dirname(child), parent.relativePath ?? '..');
    chain.add(isFolder(path) ? join(path, 'pom.xml') : path);
  }
  return [...chain];
}

/** An effective POM no longer shows the BOMs that it imports, nor the parents of its parent. */
function artifactsOf({ model, folder }: MavenModule, goals: Goal[]): Artifact[] {
  const written = withParents(join(folder, 'pom.xml')).map(writtenModel);
  const imports = artifactsIn(written).filter(({ scope }) => scope === 'import');
  const valueOf = (whole: string, name: string): string =>
    (name === 'project.version' ? model.version : model.properties?.[name]) ?? whole;
  const inherited = [...imports, ...artifactsIn(written.map((it) => it?.parent))];
  const plugins = goals.filter(({ module }) => module === model.artifactId).map(({ plugin }) => plugin);
  return [
    ...artifactsIn([model.dependencies, model.build.extensions, plugins]),
    ...inherited.map((it) => ({ ...it, version: it.version?.replace(/\$\{(.*?)\}/g, valueOf) })),
  ];
}

function artifactsIn(element: unknown): Artifact[] {
  if (typeof element !== 'object' || element === null) return [];
  const { groupId = '', artifactId, version } = element as Record<string, unknown>;
  const isArtifact = [groupId, artifactId, version].every((part) => typeof part === 'string');
  return [...(isArtifact ? [element as Artifact] : []), ...Object.values(element).flatMap(artifactsIn)];
}

function wayTo({ groupId = 'org.apache.maven.plugins', artifactId, version = '' }: Artifact): string {
  return join(...groupId.split('.'), artifactId, version);
}

function filesOf(artifact: Artifact, repository: string): string[] {
  const stem = join(repository, wayTo(artifact), `${artifact.artifactId}-${artifact.version}`);
  return [`${stem}.pom`, `${stem}.jar`];
}

function repositoryOf(artifacts: Artifact[], libraries: string[]): string {
  for (const way of artifacts.map(wayTo)) {
    const folder = libraries.map(dirname).find((it) => it.endsWith(sep + way));
    if (folder !== undefined) return folder.slice(0, -way.length - 1);
  }
  return join(homedir(), '.m2', 'repository');
}

/** Any text that a plugin is given may be a path. Surefire's files are read by artrun itself. */
function pathsNamedBy({ model, folder }: MavenModule, goals: Goal[]): string[] {
  const { sourceDirectory, testSourceDirectory, resources, testResources, filters, plugins } = model.build;
  const configurations = goals.filter(({ module }) => module === model.artifactId).map((it) => it.configuration);
  const surefire = plugins?.plugin?.find(({ artifactId }) => artifactId === 'maven-surefire-plugin');
  const ofSurefire = (surefire?.executions?.execution ?? []).flatMap(({ configuration = {} }) =>
    Object.entries(configuration).filter(([name]) => name.endsWith('File')),
  );
  const activations = withParents(join(folder, 'pom.xml')).flatMap((pom) =>
    (writtenModel(pom)?.profiles?.profile ?? []).map(({ activation }) => activation?.file),
  );
  const properties = Object.entries(model.properties ?? {}).filter(([name]) => !name.startsWith('artrun.'));
  const sources = [sourceDirectory, testSourceDirectory, resources, testResources, filters];
  const expand = (text: string): string =>
    text.replace(/^\$\{(project\.)?basedir\}/, () => folder).replace(/^\$\{user\.home\}/, homedir);
  return [
    ...textsOf([sources, configurations, ofSurefire, activations]).flatMap((text) => pathsIn(expand(text), folder)),
    ...textsOf(properties).flatMap((text) => pathsIn(text, folder).filter((path) => !isInside(path, folder))),
  ];
}

/** Such as another settings file. */
function pathsInFlags(root: string): string[] {
  const config = join(root, '.mvn', 'maven.config');
  const flags = `${isFile(config) ? readFileSync(config, 'utf8') : ''} ${process.env.MAVEN_ARGS ?? ''}`;
  const words = flags.split(/[\s="']+/).map((word) => word.replace(/^-g?[st]/, ''));
  return words.flatMap((word) => pathsIn(word, root)).filter((path) => !isFolder(path));
}

function pathsIn(text: string, folder: string): string[] {
  const parts = [text, ...text.split(/[,=]/)].map((part) => part.trim().replace(/^file:(\/\/)?/, ''));
  const isPath = (part: string): boolean =>
    !/[\n\0]/.test(part) && ((isAbsolute(part) && /\w/.test(part)) || /(^|[\\/])\.\.([\\/]|$)/.test(part));
  return parts.filter(isPath).map((part) => resolve(folder, part));
}
