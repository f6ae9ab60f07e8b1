// Lists the files that a project's tests may open: those of its repository, and the resources of its class folders.
import { readdirSync, readFileSync, realpathSync, type Dirent } from 'node:fs';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { isIgnoredClass, pathOfClass } from '../../build/class-file.js';
import { foldersUpFrom, isFolder, isInside, labelOf, statOf } from '../../build/files.js';
import type { Build } from '../../build/request.js';
import { ifPossible } from '../../core/cache/disk.js';
import { UserError } from '../../core/errors.js';
import type { ModuleFiles, ProjectFile, ProjectFiles, ProjectPath, Withheld } from '../../core/project-files.js';
import { grouped } from '../../core/words.js';
import type { BuildAnswer, BuildModule } from '../build-answer.js';
import { repositoryOf } from './git.js';
import { TOOLS_FOLDER, Withholding } from './withholding.js';

/** Every run unpacks them anew, and the device's cache must hold them beside the code. */
const FILE_LIMITS = { count: 50_000, bytes: 256 * 1024 ** 2 };
/** Past these, a folder that stays on the host is one placeholder, and not one for each of its files. */
const MAX_PLACEHOLDERS = { inFolder: 1000, inAll: 10_000 };
/** At the top of a build folder: what builds write for people and for themselves. */
const BY_PRODUCT =
  /^(classes|test-classes|kotlin|tmp|libs|distributions|docs|(test)?apidocs|site|reports|test-results|intermediates|outputs|jacoco.*|(surefire|failsafe)(-reports)?|maven-.*|generated(-test)?-sources|.*\.(jar|war))$/;

interface Project {
  /** What names start from. */
  base: string;
  roots: string[];
  buildFolders: Set<string>;
  outputs: Set<string>;
  withholding: Withholding;
  limits: typeof FILE_LIMITS;
}

/** Gives each module that has the settings of a test JVM its view of the files. */
export async function listProjectFiles(
  answers: BuildAnswer[],
  modules: BuildModule[],
  { outputs = [], onNotice }: Pick<Build, 'outputs' | 'onNotice'>,
  limits = FILE_LIMITS,
): Promise<(module: BuildModule) => ModuleFiles | undefined> {
  const tested = modules.filter(({ tests }) => tests);
  if (tested.length === 0) return () => undefined;
  const folders = tested.map(({ folder }) => folder);
  const tops = answers.map(({ root }) => root);
  const all = [...new Set([...(await Promise.all(tops.map(repositoryOf))), ...folders])];
  const roots = all.filter((folder) => !all.some((other) => other !== folder && isInside(other, folder)));
  const base = foldersUpFrom(roots[0] ?? '').find((above) => roots.every((root) => isInside(above, root))) ?? '';
  const buildFolders = answers.flatMap((answer) => answer.buildFolders);
  const project = {
    base,
    roots,
    limits,
    buildFolders: new Set(buildFolders),
    outputs: new Set(outputs.filter((output) => !folders.some((folder) => isInside(output, folder)))),
    withholding: new Withholding(roots, [...tops, ...folders], buildFolders),
  };
  const classFoldersOf = ({ entries }: BuildModule): string[] => entries.map(({ path }) => path).filter(isFolder);
  const tooMuch = `over ${grouped(limits.count)} files or ${limits.bytes / 1024 ** 2} MB`;
  const extents = {
    '': roots,
    'the folders of the tested modules': folders,
    'their resources and src/test': folders.map((folder) => join(folder, 'src', 'test')),
  };
  for (const [title, wanted] of Object.entries(extents)) {
    const listing = new Listing(project, wanted);
    for (const folder of tested.flatMap(classFoldersOf)) listing.addClassFolder(folder);
    for (const root of roots) await listing.addFolder(root);
    if (listing.isOverLimit) continue;
    if (title) onNotice?.(`the project has ${tooMuch}, so the device gets only ${title}; --push sends others`);
    const files = listing.result();
    return (module) =>
      module.tests && {
        project: files,
        workingFolder: listing.nameOf(module.tests.workingFolder) ?? listing.nameOf(module.folder) ?? '',
        resourceRoots: new Map(classFoldersOf(module).map((path) => [labelOf(path), listing.addClassFolder(path)])),
      };
  }
  throw new UserError(
    `the tests have ${tooMuch} of resources and files`,
    'test fewer modules at a time, or send files with --no-build-settings and --push',
  );
}

class Listing {
  readonly #project: Project;
  readonly #wanted: string[];
  readonly #files = new Map<string, ProjectFile>();
  readonly #folders = new Set<string>();
  readonly #withheld: Withheld[] = [];
  readonly #withheldTops: string[] = [];
  /** Their names, by path. */
  readonly #classFolders = new Map<string, string>();
  #bytes = 0;

  /** What lies outside the `wanted` folders stays on the host. */
  constructor(project: Project, wanted: string[]) {
    this.#project = project;
    this.#wanted = wanted;
  }

  get isOverLimit(): boolean {
    return this.#files.size > this.#project.limits.count || this.#bytes > this.#project.limits.bytes;
  }

  result(): ProjectFiles {
    const roots = this.#project.roots.map((path) => ({ path, name: this.nameOf(path) ?? '' }));
    const withheld = this.#withheld.filter(({ name }) => !this.#files.has(name) && !this.#folders.has(name));
    return {
      roots,
      files: [...this.#files.values()],
      folders: [...this.#folders],
      withheld,
      unwatched: [...this.#project.buildFolders, ...this.#withheldTops],
    };
  }

  nameOf(path: string): string | undefined {
    const { base, roots } = this.#project;
    return roots.some((root) => isInside(root, path)) ? relative(base, path).replaceAll(sep, '/') : undefined;
  }

  /** All that is on the class path is sent, but on Android no class can be read as a resource. Returns its name. */
  addClassFolder(folder: string): string {
    const known = this.#classFolders.get(folder);
    if (known !== undefined) return known;
    const top = this.nameOf(folder) ?? `.resources/${this.#classFolders.size}`;
    this.#classFolders.set(folder, top);
    this.#addName(top);
    for (const child of readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort()) {
      const [path, resource] = [join(folder, child), child.replaceAll(sep, '/')];
      if (isFolder(path)) this.#addName(posix.join(top, resource));
      else if (!isClass(path, resource)) this.#addFile({ path, name: posix.join(top, resource) });
    }
    return top;
  }

  async addFolder(folder: string, above: string[] = []): Promise<void> {
    const { withholding, outputs, buildFolders } = this.#project;
    const real = realpathSync.native(folder);
    if (above.includes(real)) return;
    await withholding.enter(real);
    const folderName = this.nameOf(folder) ?? '';
    this.#addName(folderName);
    for (const child of childrenOf(folder)) {
      const place = { path: join(folder, child.name), name: posix.join(folderName, child.name) };
      const { path } = place;
      const kind = child.isSymbolicLink() ? statOf(path) : child;
      if (this.isOverLimit) return;
      if (!kind || child.name === '.artrun' || outputs.has(path) || this.#classFolders.has(path)) continue;
      const isByProduct = buildFolders.has(folder) && BY_PRODUCT.test(child.name);
      const reason =
        (isByProduct ? 'the build made it for others than the tests' : undefined) ??
        withholding.reasonFor(join(real, child.name)) ??
        (child.isSymbolicLink() ? await withholding.reasonForLink(path) : undefined) ??
        (this.#isWanted(path) ? undefined : 'the project is too large to send whole');
      // Tests write into such folders, and read only what they wrote.
      if (isByProduct && kind.isDirectory()) this.#addName(place.name);
      else if (reason !== undefined) await this.#withhold(place, kind.isDirectory(), reason);
      else if (kind.isDirectory()) await this.addFolder(path, [...above, real]);
      else this.#addFile(place);
    }
  }

  #isWanted(path: string): boolean {
    const { roots } = this.#project;
    return this.#wanted === roots || this.#wanted.some((folder) => isInside(folder, path) || isInside(path, folder));
  }

  /** Level by level, so that a test which asks whether a file is there hears that it is. */
  async #withhold(top: ProjectPath, isTopFolder: boolean, reason: string): Promise<void> {
    this.#withheldTops.push(top.path);
    if (!isTopFolder) return void this.#withheld.push({ ...top, isFolder: false, reason });
    const [waiting, start] = [[top], this.#withheld.length];
    for (const { path, name } of waiting) {
      // Git names only the outermost folder that it ignores, and that may hold a build's output.
      if (this.#project.buildFolders.has(path) && this.#isWanted(path)) {
        await this.addFolder(path);
        continue;
      }
      const children = TOOLS_FOLDER.test(basename(dirname(path))) ? [] : childrenOf(path);
      const end = this.#withheld.length + waiting.length + children.length;
      if (end - start > MAX_PLACEHOLDERS.inFolder || end > MAX_PLACEHOLDERS.inAll) {
        this.#withheld.push({ path, name, isFolder: true, reason });
        continue;
      }
      this.#addName(name);
      for (const child of children) {
        const place = { path: join(path, child.name), name: posix.join(name, child.name) };
        if (child.isDirectory()) waiting.push(place);
        else this.#withheld.push({ ...place, isFolder: false, reason });
      }
    }
  }

  #addFile({ path, name }: ProjectPath): void {
    const stats = statOf(path);
    if (!stats?.isFile() || this.#files.has(name)) return;
    this.#files.set(name, { path, name, size: stats.size, isExecutable: (stats.mode & 0o100) > 0 });
    this.#bytes += stats.size;
  }

  #addName(folder: string): void {
    if (folder === '' || folder === '.' || this.#folders.has(folder)) return;
    this.#addName(posix.dirname(folder));
    this.#folders.add(folder);
  }
}

/** A folder that this user cannot read is as empty for the build's own tests. */
function childrenOf(folder: string): Dirent[] {
  const children = ifPossible(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return children.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function isClass(path: string, name: string): boolean {
  if (!name.endsWith('.class')) return false;
  return isIgnoredClass(name) || pathOfClass(readFileSync(path))?.normalize() === name.normalize();
}
