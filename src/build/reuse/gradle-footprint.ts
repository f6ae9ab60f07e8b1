// What a Gradle build reads outside its project, from what templates/gradle/footprint.gradle writes and from its scripts.
import { readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import type { BuiltProject } from '../built-project.js';
import { isFile, isInside, labelOf, statOf } from '../files.js';
import { stampProject, type Compilation, type Footprint } from './footprint.js';
import { TooManyFiles } from './stamps.js';

export interface GradleFacts {
  buildFolders: string[];
  /** The folders of modules and included builds, and the files and repositories that dependencies name. */
  paths: string[];
  /** The tasks that run a program, or code of the build's own or of an unknown plugin. */
  unknownTasks: string[];
  movingDependencies: string[];
  /** Null unless javac alone makes the classes. */
  compilations: (Compilation & { isPacked: boolean })[] | null;
}

const SCRIPT = /\.gradle(\.kts)?$|[\\/]gradle\.properties$/;
const LOGIC = /\.(groovy|kt|java)$/;
const COMMENT = /^\s*(\/\/|#|\/?\*).*/gm;
/** How a script gets at a program, the network, the clock or a file that it does not spell out. */
const REACHES_OUT =
  /\b(exec|execute|javaexec|ProcessBuilder|ValueSource|URL|toURL|parentFile|getParentFile|currentTimeMillis|Date|now|Random|randomUUID)\b\s*[({<.]|user\.home|\bfrom\b.*https?:|\b(files?|File|fileTree|from|srcDirs?)\b.*(getenv|environmentVariable|[pP]roperty\()/;
/** Gradle does not show what the settings or an included build declare to the init script of the main build. */
const MOVING_SOURCE = /\bmavenLocal\b|["']file:|(\w:|\bid\b.*)[\w.-]*SNAPSHOT/;
const PROGRAM_TASK = /\b(Java)?Exec\b/;
const SPELLED_PATH = /(?:["']|=\s*)((?:[^"'\s=]*[\\/])?\.\.(?:[\\/][^"'\n]*)?|(?:[A-Z]:)?[\\/]\w[^"'\n]*)(?=["']|$)/gm;

export function gradleFootprint(root: string, program: string, facts: GradleFacts, project: BuiltProject): Footprint {
  const { buildFolders, unknownTasks, movingDependencies, paths } = facts;
  const home = process.env.GRADLE_USER_HOME || join(homedir(), '.gradle');
  const initScripts = ['init.gradle', 'init.gradle.kts', 'init.d'].map((name) => join(home, name));
  const entries = project.entries.map(({ path }) => path);
  const isForeign = (path: string): boolean => ![root, ...buildFolders].some((folder) => isInside(folder, path));
  const outside = [...paths, ...project.watchPaths].find(isForeign);
  const moving = movingDependencies[0] ?? entries.filter(isForeign).find((path) => path.includes('-SNAPSHOT'));
  const doubts = [
    unknownTasks[0] && `${unknownTasks[0]} may read more than files`,
    moving && `${moving} has no fixed version`,
    outside && `it reads ${labelOf(outside)}`,
  ];
  return {
    buildFolders,
    elsewhere: [...initScripts, join(home, 'gradle.properties'), realpathSync(program)],
    doubt: doubts.find(Boolean) ?? doubtFromScripts(root, facts),
    compilations: loadedAsFolders(facts.compilations ?? [], entries),
  };
}

/** An edit can stand in only for classes that reach the tests as a folder, and that no other jar was compiled against. */
function loadedAsFolders(compilations: NonNullable<GradleFacts['compilations']>, entries: string[]): Compilation[] {
  const loose = compilations.filter(({ isPacked, output }) => !isPacked && entries.includes(output));
  const isUsedElsewhere = compilations.some(
    (it) => !loose.includes(it) && loose.some(({ output }) => it.classPath.includes(output)),
  );
  return isUsedElsewhere ? [] : loose;
}

/** Gradle does not tell what a script has read, so its text has to. */
function doubtFromScripts(root: string, { buildFolders, paths }: GradleFacts): string | undefined {
  const logicFolders = [join(root, 'buildSrc'), ...paths.filter((path) => path !== root && isOwnBuild(path))];
  const isInOtherBuild = (path: string): boolean => logicFolders.some((folder) => isInside(folder, path));
  const isScript = (path: string): boolean => SCRIPT.test(path) || (LOGIC.test(path) && isInOtherBuild(path));
  try {
    const script = [...stampProject(root, buildFolders).keys()]
      .filter((path) => isScript(path) && !path.includes(`${sep}build${sep}`, root.length) && isFile(path))
      .find((path) => reachesOut(path, root, isInOtherBuild(path)));
    return script && `${labelOf(script)} may read more than the project's files`;
  } catch (error) {
    if (error instanceof TooManyFiles) return 'it has too many files';
    throw error;
  }
}

function isOwnBuild(folder: string): boolean {
  return ['settings.gradle', 'settings.gradle.kts'].some((name) => isFile(join(folder, name)));
}

function reachesOut(script: string, root: string, isInOtherBuild: boolean): boolean {
  const text = readFileSync(script, 'utf8').replace(COMMENT, '');
  if (REACHES_OUT.test(text) || MOVING_SOURCE.test(text) || (isInOtherBuild && PROGRAM_TASK.test(text))) return true;
  return text.split('\n').some((line) => {
    // Only a module's own script is sure to mean a path from its own folder.
    const base = basename(script).startsWith('build.gradle') && !/root/i.test(line) ? dirname(script) : root;
    return [...line.matchAll(SPELLED_PATH)].some(([, spelled = '']) => {
      const path = resolve(base, spelled.replace(/^\$[^\\/]*[\\/]/, ''));
      return !isInside(root, path) && (spelled.includes('..') || statOf(path) !== undefined);
    });
  });
}
