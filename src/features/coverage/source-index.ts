// Finds the source file of a class.
import { basename, posix, sep } from 'node:path';
import { groupBy, unique } from '../../core/collections.js';
import { declaredPackage } from '../../core/text.js';
import { sourceFileOf } from '../../build/class-file.js';
import { isFolder, listFiles } from '../../build/files.js';

const SOURCE = /\.(java|kt|groovy|scala)$/;
const NO_SOURCES = /^\.|^node_modules$/;

export class SourceIndex {
  readonly #pathsByFileName: Map<string, string[]>;

  /** `roots` are files, or folders with sources anywhere below them. Of two with one name, the earlier wins. */
  constructor(roots: string[]) {
    const paths = [...new Set(roots)].flatMap((root) =>
      isFolder(root) ? [...listFiles(root, (path) => NO_SOURCES.test(basename(path))).values()] : root,
    );
    const sources = unique(paths).filter((path) => SOURCE.test(path));
    this.#pathsByFileName = groupBy(sources, (path) => basename(path));
  }

  /** `name` is where JaCoCo looks for the source: in its package's folder, which is not where Kotlin's need be. */
  find(classPath: string, classFile: Buffer): { name: string; path: string } | undefined {
    const fileName = sourceFileOf(classFile) ?? '';
    const folder = posix.dirname(classPath);
    const name = folder === '.' ? fileName : `${folder}/${fileName}`;
    const candidates = this.#pathsByFileName.get(fileName) ?? [];
    const path =
      candidates.find((each) => folder !== '.' && isInPackageFolder(each, name)) ??
      candidates.find((each) => (declaredPackage(each).replaceAll('.', '/') || '.') === folder);
    return path === undefined ? undefined : { name, path };
  }
}

export function isInPackageFolder(path: string, name: string): boolean {
  return path.endsWith(`/${name}`.replaceAll('/', sep));
}
