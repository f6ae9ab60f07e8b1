// Which classes of a build are measured: the user's own, less the tests.
import { basename, dirname, join, relative, sep } from 'node:path';
import { withZip } from '../../core/zip.js';
import { topLevelClass } from '../../build/class-file.js';
import { isInside } from '../../build/files.js';
import { looksLikeTest, partsUsedBy } from '../../build/class-path/junit-parts.js';
import type { Origins as JarOrigins } from '../../build/build-archives.js';
import { readJar, type Jar } from '../../build/jar.js';
import type { ClassPatterns } from './options.js';
import type { ZipEntries } from '../../build/zip-writer.js';
import { classFilter } from './class-filter.js';
import { isInPackageFolder, SourceIndex } from './source-index.js';

/** Such as `tests`, `test-classes`, `androidTest`, `testFixtures` and `core-tests.jar`. */
const TEST_PLACE = /^(tests?|test-classes|test[A-Z][^.]*|.*[-_](tests?|test-fixtures)(\.jar)?|.*[a-z]Test)$/;
const LANGUAGE = /^(java|kotlin|groovy)$/;
const SOURCE_SET = /(?:^|[\\/])src[\\/]([^\\/]+)[\\/](?:java|kotlin|groovy)[\\/]/;

export interface Origins extends JarOrigins {
  /** What `--src` names. */
  sources: string[];
  /** The build folders of the modules that were asked for. */
  ownFolders: string[];
}

/** By path, as they were before any probe. The first on the class path wins. */
export async function chooseClasses(jars: Jar[], origins: Origins, request: ClassPatterns): Promise<ZipEntries> {
  const [isWanted, hasIncludes] = [classFilter(request), request.include.length > 0];
  const index = new SourceIndex(origins.sources);
  const chosen: ZipEntries = new Map();
  for (const jar of jars) {
    const place = jar.folder ?? jar.path;
    const isCompiled = origins.compiled.includes(jar);
    const isMixed = isCompiled || origins.given.includes(place);
    if (!isMixed && jar.holdsTests) continue;
    if (!hasIncludes && !isCompiled && !isOwn(jar, origins)) continue;
    if (isMixed && !isCompiled && isPlaceOfTests(place)) continue;
    if (!(await namesIn(jar)).some(isWanted)) continue;
    const { classes } = await readJar(jar);
    const isTest = ([path, bytes]: [string, Buffer]): boolean => {
      // A name with dots is only text, as a generator of tests has it.
      const code = bytes.toString('latin1').replaceAll('.', ' ');
      if (hasIncludes ? looksLikeTest(code) : partsUsedBy(code).length > 0) return true;
      const source = isCompiled ? index.find(path, bytes) : undefined;
      return source !== undefined && isAmongTests(source, origins.sources);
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

/**
 * Not what a module gives that was built only because the named one needs it. With `java-test-fixtures`, Gradle has a
 * module's own classes on the class path only as its jar.
 */
function isOwn({ folder, path }: Jar, { given, ownFolders }: Origins): boolean {
  if (folder === undefined) {
    return ownFolders.some((own) => dirname(path) === join(own, 'libs')) && !TEST_PLACE.test(basename(path));
  }
  return (
    given.includes(folder) || ownFolders.some((own) => isInside(own, folder) && !TEST_PLACE.test(basename(folder)))
  );
}

/** Only the input's own name tells, as in `tests` or `src/test/java`. Those above it are more often a project's. */
function isPlaceOfTests(path: string): boolean {
  const names = relative(process.cwd(), path).split(sep);
  return TEST_PLACE.test(names.findLast((name) => !LANGUAGE.test(name)) ?? '');
}

/** Kotlin's folders need not be its packages, so they tell nothing below a source set or an input. */
function isAmongTests({ name, path }: { name: string; path: string }, inputs: string[]): boolean {
  const sourceSet = SOURCE_SET.exec(relative(process.cwd(), path))?.[1];
  if (sourceSet !== undefined) return TEST_PLACE.test(sourceSet);
  const root = isInPackageFolder(path, name)
    ? path.slice(0, -name.length)
    : inputs.find((input) => isInside(input, path));
  return root !== undefined && isPlaceOfTests(root);
}
