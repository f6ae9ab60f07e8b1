// --maven: runs `mvn test` with an extension that keeps Surefire from running, and tells what it would have done.
import { readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { isFile, isFolder, isInside, labelOf, withScratchFolder } from '../../build/files.js';
import { BUILD_CLASSPATH, mavenErrors, runMaven, splitClassPath } from '../../build/tools/maven.js';
import { findMaven } from '../../build/tools/tools.js';
import { UserError } from '../../core/errors.js';
import { packageFile } from '../../core/package-root.js';
import type { BuildAnswer, BuildModule, BuildQuestion, BuildTool } from '../build-answer.js';
import { withHeadStart } from '../head-start.js';
import { wrapperCommand } from '../wrapper.js';
import type { Project } from './answer.js';
import { compilationsOf } from './compilations.js';
import { OWN_PROPERTIES, surefireModule } from './surefire.js';
import { pomOf, topPomOf } from './top-pom.js';

const EXTENSION = packageFile('src', 'java', 'maven-extension', 'artrun-maven-extension.jar');
const EXECUTION = /@[^@/\\]*$/;

export const maven: BuildTool = { topOf: (folder) => topPomOf(pomOf(folder)), ask };

async function ask(question: BuildQuestion): Promise<BuildAnswer> {
  const { top, folders, modules: picked, purpose, buildSettings } = question;
  const root = dirname(top);
  const usesSurefire = buildSettings && (purpose === 'test' || purpose === 'console');
  const selectors = picked.length > 0 ? picked.flatMap((list) => list.split(',')) : folders.map(pomOf);
  question.onProgress(`building ${folders.map(labelOf).join(', ')} with Maven`);
  const projects = await runBuild(
    question,
    picked.length > 0 ? selectors.map(withoutExecution) : selectors,
    usesSurefire,
  );
  if (typeof projects === 'string') {
    const alone = picked.length === 0 && folders.length === 1;
    if (!alone) throw new UserError(projects, "name a module's folder, or its :artifactId; -P activates a profile");
    question.onNotice?.(`no active profile of ${labelOf(top)} lists this module, so it is built alone`);
    return ask({ ...question, top: selectors[0] ?? top });
  }

  const idOf = ({ folder }: Project): string => relative(root, folder).replaceAll(sep, '/') || '.';
  const all: BuildModule[] = [];
  for (const project of projects.filter(({ isChosen }) => isChosen)) {
    if (!usesSurefire) all.push(compiledModule(project, idOf(project), purpose === 'main'));
    for (const { id, surefire } of project.goals) {
      const suffix = id === 'default-test' ? '' : `@${id}`;
      if (surefire) all.push(await surefireModule(question, project, idOf(project) + suffix, surefire));
    }
  }
  const existing = all.map((module) => ({
    ...module,
    entries: module.entries.filter(({ path }) => isFolder(path) || isFile(path)),
  }));
  const { modules, others } = byExecution(existing, picked.length > 0 ? selectors : []);
  const untested = projects.filter(
    (project) => project.testSources.some(isFolder) && !all.some(({ folder }) => folder === project.folder),
  );
  const reasonOf = ({ isChosen }: Project): string => (isChosen ? 'mvn test runs no Surefire there' : 'not asked for');
  const buildFolders = projects.map(({ buildFolder }) => buildFolder);
  const isSource = (path: string): boolean =>
    isFolder(path) && !buildFolders.some((folder) => isInside(folder, path) || isInside(path, folder));
  return {
    root,
    modules: modules.filter(({ entries }) => entries.length > 0),
    leftOut: [
      ...untested.map((project) => ({ id: idOf(project), reason: reasonOf(project) })),
      ...others.map(({ id }) => ({ id, reason: 'not asked for' })),
    ],
    buildFolders,
    sources: projects.flatMap(({ pom, folder, sources, testSources }) => [
      pom,
      ...[join(folder, 'src'), join(folder, '.mvn'), ...sources, ...testSources].filter(isSource),
    ]),
    compilations: compilationsOf(projects),
  };
}

/** Returns Maven's complaint if a selector names no module. */
function runBuild(question: BuildQuestion, selectors: string[], usesSurefire: boolean): Promise<Project[] | string> {
  const { top, purpose, rebuild } = question;
  const profiles = question.mavenProfile.flatMap((list) => list.split(','));
  const [mvn = '', ...before] = wrapperCommand(dirname(top), 'mvnw', '.cmd') ?? [findMaven('for --maven')];
  const forClassPath = [
    purpose === 'main' ? 'compile' : 'test-compile',
    BUILD_CLASSPATH,
    `-DincludeScope=${purpose === 'main' ? 'runtime' : 'test'}`,
    '-Dmdep.outputProperty=artrun.classPath',
  ];
  const words = [
    ...before,
    ...['-f', top, `-Dmaven.ext.class.path=${EXTENSION}`],
    ...Object.entries(OWN_PROPERTIES).map(([name, value]) => `-D${name}=${value}`),
    ...(profiles.length > 0 ? ['--activate-profiles', profiles.join(',')] : []),
    ...(usesSurefire ? ['test'] : forClassPath),
  ];
  return withScratchFolder(async (scratch) => {
    const answer = join(scratch, 'answer.json');
    const variables = {
      // Maven ends before the optimising compiler pays, and takes less without it. That flag alone would leave
      // a fifth of the usual room for code, which a large build fills. The user's flags win.
      MAVEN_OPTS: `-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m ${process.env.MAVEN_OPTS ?? ''}`,
      ARTRUN_ANSWER: answer,
      ARTRUN_MODULES: selectors.join('\n'),
      ...(rebuild && { ARTRUN_REBUILD: 'yes' }),
    };
    const building = runMaven(question, mvn, words, dirname(top), variables);
    const { ok, output } = await withHeadStart({ ...question, isOffline: true }, scratch, building);
    const unlisted = ok ? undefined : /the build has no module .*?(?= -> |$)/m.exec(output)?.[0];
    if (unlisted !== undefined) return unlisted;
    if (!ok) throw new UserError(`Maven could not build ${labelOf(dirname(top))}:\n${mavenErrors(output)}`);
    // Maven 3 only warns, and other tests would run than the user asked for.
    const unknown = profiles.find((id) => output.includes(`The requested profile "${id}" could not be activated`));
    if (unknown) throw new UserError(`${labelOf(top)} has no profile ${unknown}`, 'see: mvn help:all-profiles');
    if (isFile(answer)) return JSON.parse(readFileSync(answer, 'utf8')) as Project[];
    throw new UserError("Maven did not load artrun's extension", 'use Maven 3.2.1 or later');
  });
}

function withoutExecution(selector: string): string {
  return selector.replace(EXECUTION, '');
}

/** `core` stands for all its executions, and `core@safe` or `core@default-test` for one. */
function byExecution(all: BuildModule[], selectors: string[]): Record<'modules' | 'others', BuildModule[]> {
  const exact = selectors.filter((selector) => EXECUTION.test(selector));
  const idOf = (selector: string): string => selector.replace(/@default-test$/, '');
  const unknown = exact.find((selector) => !all.some(({ id }) => id === idOf(selector)));
  if (unknown)
    throw new UserError(`the build has no module ${unknown}`, `it has ${all.map(({ id }) => id).join(', ')}`);
  const isLeftOut = ({ id }: BuildModule): boolean =>
    exact.map(withoutExecution).includes(withoutExecution(id)) &&
    !exact.map(idOf).includes(id) &&
    !selectors.includes(withoutExecution(id));
  return { modules: all.filter((module) => !isLeftOut(module)), others: all.filter(isLeftOut) };
}

function compiledModule(project: Project, id: string, isMain: boolean): BuildModule {
  const { folder, buildFolder, classes, testClasses, libraries = '' } = project;
  const own = [...(isMain ? [] : [{ path: testClasses, holdsTests: true }]), { path: classes, holdsTests: isMain }];
  const entries = [...own, ...splitClassPath(libraries).map((path) => ({ path, holdsTests: false }))];
  return { id, folder, buildFolder, entries: own.some(({ path }) => isFolder(path)) ? entries : [], unapplied: [] };
}
