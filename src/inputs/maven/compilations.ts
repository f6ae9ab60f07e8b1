// How Maven called javac, where no other plugin had a hand in the classes.
import { isFile, isInside } from '../../build/files.js';
import type { Compilation } from '../build-answer.js';
import { textOf, type Goal, type Project } from './answer.js';

const PLAIN_PARAMETER =
  /^((test)?(source|target|release)|debug|debuglevel|parameters|proc|compilerArgs|compilerArgument|show\w+|failOnWarning|optimize|verbose|fork|maxmem|meminitial|useIncrementalCompilation|staleMillis|createMissingPackageInfoClass|compilerVersion|encoding|debugFileName|fileExtensions|mojoExecution)$/i;
const PHASE_WITH_CLASSES = /^((test-)?compile|process-(test-)?classes|test)$/;
/** These make no class, and change none. */
const LEAVES_CLASSES =
  /^((resources|enforcer|build-helper|checkstyle|animal-sniffer|surefire|dependency):.*|jacoco:(prepare-agent|report|check)|bundle:manifest|(spotless|license|fmt|apache-rat):check)$/;

export function compilationsOf(projects: Project[]): Compilation[] {
  const compilations = projects.flatMap((project) =>
    project.goals
      .filter(({ name, phase = '' }) => PHASE_WITH_CLASSES.test(phase) && !LEAVES_CLASSES.test(name))
      .map((goal) => compilationOf(project, goal)),
  );
  // Maven 4 may hand a module its sibling's jar, in which no edit would show.
  const isSiblingsJar = (path: string): boolean =>
    projects.some((it) => isInside(it.buildFolder, path)) && isFile(path);
  const isUsable = (it: Compilation | undefined): it is Compilation => it?.classPath.some(isSiblingsJar) === false;
  return compilations.every(isUsable) ? compilations : [];
}

function compilationOf({ classes, testClasses }: Project, { name, id, javac }: Goal): Compilation | undefined {
  if (!javac || name !== `compiler:${id.replace(/^default-/, '')}`) return undefined;
  const { parameters, sourceFolders, classPath, encoding } = javac;
  if (!Object.keys(parameters).every((parameter) => PLAIN_PARAMETER.test(parameter))) return undefined;
  const level = (flag: string, parameter: string, usual?: string): string[] => {
    const value = textOf(parameters, `test${parameter}`) ?? textOf(parameters, parameter.toLowerCase()) ?? usual;
    return value === undefined ? [] : [flag, value];
  };
  const release = level('--release', 'Release');
  const detail = textOf(parameters, 'debuglevel');
  return {
    sourceFolders,
    output: name === 'compiler:testCompile' ? testClasses : classes,
    classPath,
    options: [
      ...(release.length > 0 ? release : [...level('-source', 'Source', '8'), ...level('-target', 'Target', '8')]),
      ...(parameters.debug === false ? [] : [detail === undefined ? '-g' : `-g:${detail}`]),
      ...(parameters.parameters === true ? ['-parameters'] : []),
      ...(parameters.failOnWarning === true ? ['-Werror'] : []),
      ...[parameters.compilerArgs, parameters.compilerArgument].flat().filter((word) => typeof word === 'string'),
    ],
    encoding,
    findsProcessors: parameters.proc !== 'none',
  };
}
