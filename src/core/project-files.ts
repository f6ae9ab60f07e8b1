import { codeOf } from './errors.js';

/** The files of a Maven or Gradle project that a run's working folder starts with. Names are relative to it, with `/`. */
export interface ProjectFiles {
  files: ProjectFile[];
  /** Each after its parent. */
  folders: string[];
  /** The class path's folders. Their resources are among `files`, and are read from there. */
  resourceRoots: ResourceRoot[];
}

export interface ProjectFile {
  name: string;
  /** On the host. */
  path: string;
  size: number;
  isExecutable: boolean;
}

export interface ResourceRoot {
  name: string;
  /** On the host. */
  path: string;
  /** That of the archives that were made of it. */
  label: string;
}

/** Undefined if the file has been removed since it was listed, as an editor's temporary one is. */
export function unlessGone<Result>(use: () => Result): Result | undefined {
  try {
    return use();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}
