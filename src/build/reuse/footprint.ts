// The files that a Maven or Gradle build reads and makes.
import { readFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { cacheRoot } from '../../core/cache.js';
import { foldersUpFrom, isFile, statOf } from '../files.js';
import { stampAll, type Stamps } from './stamps.js';

/** Everything in the project's folder counts as read, but its build folders. */
export interface Footprint {
  buildFolders: string[];
  /** The files and folders outside the project that it reads, or would if they were there. */
  elsewhere: string[];
  /** Why files alone cannot tell whether the build would give the same again. */
  doubt?: string;
  /** In the build's order. Empty unless javac alone makes the classes. */
  compilations: Compilation[];
}

/** One run of javac by the build. */
export interface Compilation {
  sourceFolders: string[];
  output: string;
  classPath: string[];
  options: string[];
  /** Absent for the platform's. */
  encoding?: string;
  /** Annotation processors on the class path would run. */
  findsProcessors: boolean;
}

const EDITORS_FILE = /^(\.#.*|#.*#|.*~|\..*\.sw[a-p]|.*___jb_\w+___|\.DS_Store)$/;
/** Below `src` such a folder is a test's data. */
const TOOLS_FOLDER = /^\.(git|hg|svn|gradle|kotlin|idea|vscode)$/;
/** At the top of a build folder: reports, and the build's notes to itself. */
const BY_PRODUCT = /^(surefire.*|failsafe.*|reports|test-results|jacoco.*|maven-status|tmp|intermediates|kotlin)$/;

/** `ignored` are the build folders, and what artrun itself writes. */
export function stampProject(root: string, ignored: string[]): Stamps {
  const paths = new Set([...ignored, cacheRoot()]);
  const skips = (path: string, name: string): boolean =>
    paths.has(path) ||
    name === '.artrun' ||
    EDITORS_FILE.test(name) ||
    (TOOLS_FOLDER.test(name) && !path.includes(`${sep}src${sep}`, root.length));
  return stampAll([root, ...commitFiles(root)], { skips });
}

export function stampOutputs(buildFolders: string[], entries: string[], ignored: string[]): Stamps {
  const [folders, paths] = [new Set(buildFolders), new Set([...ignored, cacheRoot()])];
  const skips = (path: string, name: string, folder: string): boolean =>
    paths.has(path) || (folders.has(folder) && BY_PRODUCT.test(name));
  return stampAll([...buildFolders, ...entries], { skips });
}

/** A build may write the commit's name into the code. */
function commitFiles(root: string): string[] {
  const found = foldersUpFrom(root)
    .map((folder) => join(folder, '.git'))
    .find(statOf);
  if (found === undefined) return [];
  const linked = isFile(found) ? /^gitdir: (.*)/.exec(readFileSync(found, 'utf8'))?.[1] : undefined;
  const folder = linked === undefined ? found : resolve(dirname(found), linked);
  return [join(folder, 'HEAD'), join(folder, 'logs', 'HEAD')];
}
