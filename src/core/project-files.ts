import { codeOf } from './errors.js';

/** The files of a Maven or Gradle project, in the layout of its repository. Names are relative to its top, with `/`. */
export interface ProjectFiles {
  /** The folders that they come from. */
  roots: ProjectPath[];
  files: ProjectFile[];
  /** Each after its parent. */
  folders: string[];
  /** What stays on the host. The device gets an unreadable file or folder for each, so that no test skips in silence. */
  withheld: Withheld[];
  /** The host's outermost files and folders that are withheld, or are the build's own output. */
  unwatched: string[];
}

export interface ProjectPath {
  name: string;
  /** On the host. */
  path: string;
}

export interface ProjectFile extends ProjectPath {
  size: number;
  isExecutable: boolean;
}

export interface Withheld extends ProjectPath {
  isFolder: boolean;
  /** Completes "it stays on this machine, since". */
  reason: string;
}

/** A module's view of the project's files. */
export interface ModuleFiles {
  project: ProjectFiles;
  workingFolder: string;
  /** The class path's folders, by the label of the archives that were made of each. Their resources are real files. */
  resourceRoots: Map<string, string>;
}

/** Stands for the top of the project's files in a property or a variable, until their place on a device is known. */
export const FILES_ROOT = '{artrun:files}';

/** Undefined if the file has been removed since it was listed, as an editor's temporary one is. */
export function unlessGone<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}
