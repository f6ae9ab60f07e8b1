// Lists the files that a project's tests may open: those of their module, and the resources of its class folders.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { hashFile } from '../../core/hash.js';
import type { ProjectFile, ProjectFiles, ResourceRoot } from '../../core/project-files.js';
import { grouped } from '../../core/words.js';
import { isIgnoredClass, pathOfClass } from '../../build/class-file.js';
import { isFolder, isInside, labelOf, statOf } from '../../build/files.js';
import { activeIn, type TestSettings } from '../test-settings.js';

/** Every run unpacks them anew, and the device's cache must hold them beside the code. */
export const FILE_LIMITS = { count: 50_000, bytes: 256 * 1024 ** 2 };

const NEVER_SENT = /^(\.git|\.hg|\.svn|\.artrun|\.gradle|node_modules)$/;
/** At the top of a module: settings of tools, which often hold secrets. */
const PRIVATE = /^(\.|(local|gradle)\.properties$)/;
/** At the top of a build folder: what builds write for people and for themselves. */
const BY_PRODUCTS =
  /^(classes|test-classes|kotlin|tmp|libs|distributions|docs|(test)?apidocs|site|reports|test-results|jacoco.*|(surefire|failsafe)(-reports)?|maven-.*|generated(-test)?-sources|.*\.(jar|war))$/;

interface Limits {
  count: number;
  bytes: number;
}

/** Past the limits it settles for less, since most tests need none of these files. */
export function listProjectFiles(
  tests: TestSettings[],
  outputs: string[],
  limits: Limits = FILE_LIMITS,
): { files?: ProjectFiles; notices: string[] } {
  const tooMuch = `the project has over ${grouped(limits.count)} files or ${limits.bytes / 1024 ** 2} MB`;
  for (const isWhole of [true, false]) {
    const listing = new Listing(tests, outputs, limits);
    for (const settings of tests) listing.addResources(settings);
    for (const settings of activeIn(tests)) listing.addModule(settings, isWhole);
    if (listing.isOverLimit) continue;
    const notices = isWhole ? [] : [`${tooMuch}, so only its resources and src/test are sent; --push sends others`];
    if (listing.clashes.length > 0) {
      const names = listing.clashes.slice(0, 3).join(', ') + (listing.clashes.length > 3 ? ' and others' : '');
      notices.push(`the modules share a working folder, which has the first one's ${names}; test one at a time`);
    }
    return { files: listing.result(), notices };
  }
  return { notices: [`${tooMuch} of resources and test files, so none is sent as a file; --push sends some`] };
}

class Listing {
  /** The names that modules have different data under. */
  readonly clashes: string[] = [];
  readonly #files = new Map<string, ProjectFile>();
  readonly #folders = new Set<string>();
  readonly #roots = new Map<string, ResourceRoot>();
  readonly #buildFolders: Set<string>;
  readonly #outputs: string[];
  readonly #limits: Limits;
  #bytes = 0;

  constructor(tests: TestSettings[], outputs: string[], limits: Limits) {
    this.#buildFolders = new Set(tests.map(({ buildFolder }) => buildFolder));
    this.#outputs = outputs;
    this.#limits = limits;
  }

  get isOverLimit(): boolean {
    return this.#files.size + this.#folders.size > this.#limits.count || this.#bytes > this.#limits.bytes;
  }

  result(): ProjectFiles {
    return { files: [...this.#files.values()], folders: [...this.#folders], resourceRoots: [...this.#roots.values()] };
  }

  addResources({ classFolders, workingFolder, runsTests }: TestSettings): void {
    for (const path of classFolders.filter((folder) => !this.#roots.has(folder))) {
      const own = runsTests && isInside(workingFolder, path) ? nameIn(workingFolder, path) : '';
      const name = own !== '' && !this.#folders.has(own) ? own : `.resources/${this.#roots.size}`;
      this.#roots.set(path, { name, path, label: labelOf(path) });
      // On Android no class can be read as a resource.
      this.#add(path, name, (child, childName) => isClass(child, childName.slice(name.length + 1)));
    }
  }

  addModule({ workingFolder, module, buildFolder }: TestSettings, isWhole: boolean): void {
    const start = isWhole ? workingFolder : join(module, 'src', 'test');
    if (isInside(workingFolder, buildFolder)) this.#addFolder(nameIn(workingFolder, buildFolder));
    if (!isInside(workingFolder, start) || !isFolder(start)) return;
    this.#add(start, nameIn(workingFolder, start), (path, name) => {
      const [parent, base] = [join(path, '..'), posix.basename(name)];
      if (this.#roots.has(path) || (this.#buildFolders.has(path) && path !== buildFolder)) return true;
      if (parent === buildFolder) return BY_PRODUCTS.test(base);
      return (parent === workingFolder || parent === module) && PRIVATE.test(base);
    });
  }

  #add(folder: string, name: string, skips: (path: string, name: string) => boolean, above: string[] = []): void {
    const real = realpathSync.native(folder);
    if (above.includes(real)) return;
    this.#addFolder(name);
    for (const base of readdirSync(folder).sort()) {
      if (this.isOverLimit) return;
      const [path, childName] = [join(folder, base), posix.join(name, base)];
      if (NEVER_SENT.test(base) || this.#outputs.includes(path) || skips(path, childName)) continue;
      const stats = statOf(path);
      if (stats?.isDirectory() && !this.#files.has(childName)) this.#add(path, childName, skips, [...above, real]);
      else if (stats?.isFile())
        this.#addFile({ name: childName, path, size: stats.size, isExecutable: (stats.mode & 0o100) > 0 });
    }
  }

  #addFile(file: ProjectFile): void {
    const first = this.#files.get(file.name);
    if (first === undefined && !this.#folders.has(file.name)) {
      this.#files.set(file.name, file);
      this.#bytes += file.size;
    } else if (first && isTestData(file.name) && hashFile(first.path) !== hashFile(file.path)) {
      this.clashes.push(file.name);
    }
  }

  #addFolder(name: string): void {
    if (name === '' || name === '.' || this.#folders.has(name)) return;
    this.#addFolder(posix.dirname(name));
    this.#folders.add(name);
  }
}

function nameIn(folder: string, path: string): string {
  return relative(folder, path).replaceAll(sep, '/');
}

function isClass(path: string, name: string): boolean {
  if (!name.endsWith('.class') || isFolder(path)) return false;
  return isIgnoredClass(name) || pathOfClass(readFileSync(path))?.normalize() === name.normalize();
}

/** Every module has a build file and a README of its own, and no test minds. */
function isTestData(name: string): boolean {
  return name.includes('/') && !/\.(java|kt)$|\/META-INF\//.test(name);
}
