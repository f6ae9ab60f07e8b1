// Which classes of a build are measured: the user's own, less the tests.
import { dirname, posix, relative, sep } from 'node:path';
import { withZip } from '../../core/zip.js';
import { topLevelClass } from '../class-file.js';
import { looksLikeTest, partsUsedBy } from '../inputs/junit-parts.js';
import type { TestSettings } from '../inputs/test-settings.js';
import { readJar, type Jar } from '../jar.js';
import type { CoverageRequest } from '../request.js';
import type { ZipEntries } from '../zip-writer.js';
import { classFilter } from './class-filter.js';
import { SourceIndex } from './source-index.js';

/** Such as `tests`, `test-classes`, `androidTest`, `testFixtures` and `core-tests.jar`. */
const TEST_PLACE = /^(tests?|test[-A-Z].*|.*[-_]tests?(\.jar)?|.*[a-z]Test)$/;

export interface Origins {
  /** What `--src` names, and what it compiled to. */
  sources: string[];
  compiled: Jar[];
  /** The entries of `--classpath`. */
  given: string[];
  tests: TestSettings[];
}

/** By path, as they were before any probe. The first on the class path wins. */
export async function chooseClasses(jars: Jar[], origins: Origins, request: CoverageRequest): Promise<ZipEntries> {
  const [isWanted, hasIncludes] = [classFilter(request), request.include.length > 0];
  const index = new SourceIndex(origins.sources);
  const chosen: ZipEntries = new Map();
  for (const jar of jars) {
    const place = jar.folder ?? jar.path;
    const isCompiled = origins.compiled.includes(jar);
    const isMixed = isCompiled || origins.given.includes(place);
    if (!isMixed && jar.holdsTests) continue;
    if (!hasIncludes && !isCompiled && !isOwnFolder(jar, origins)) continue;
    if (isMixed && !isCompiled && isPlaceOfTests(place)) continue;
    if (!(await namesIn(jar)).some(isWanted)) continue;
    const { classes } = await readJar(jar);
    const isTest = ([path, bytes]: [string, Buffer]): boolean => {
      const code = bytes.toString('latin1');
      if (hasIncludes ? looksLikeTest(code) : partsUsedBy(code).length > 0) return true;
      const source = isCompiled ? index.find(path, bytes) : undefined;
      return source !== undefined && isPlaceOfTests(rootOf(source));
    };
    const tests = new Set(isMixed ? [...classes].filter(isTest).map(([path]) => topLevelClass(path)) : []);
    for (const [path, bytes] of classes) {
      if (isWanted(path) && !tests.has(topLevelClass(path)) && !chosen.has(path)) chosen.set(path, bytes);
    }
  }
  return chosen;
}

export function namesIn({ path, label }: Jar): Promise<string[]> {
  return withZip(path, label, (zip) => zip.names.filter((name) => name.endsWith('.class')));
}

/** Not that of a module which was built only because the named one needs it. */
function isOwnFolder({ folder }: Jar, { given, tests }: Origins): boolean {
  if (folder === undefined) return false;
  return given.includes(folder) || tests.length === 0 || tests.some((it) => it.classFolders.includes(folder));
}

/** The last two names tell, as in `src/test/java`. Those above are more often a project's. */
function isPlaceOfTests(root: string): boolean {
  const names = relative(process.cwd(), root).split(sep);
  return names.slice(-2).some((name) => TEST_PLACE.test(name));
}

/** The folder above the source's packages. */
function rootOf({ name, path }: { name: string; path: string }): string {
  const isInPackage = path.endsWith(name.replaceAll(posix.sep, sep));
  return isInPackage ? path.slice(0, -name.length) : dirname(path);
}
