// Which of a project's files stay on the host.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { foldersUpFrom, isInside } from '../../build/files.js';
import { ignoredIn, isRepository } from './git.js';

export const TOOLS_FOLDER = /^(\.git|\.hg|\.svn|\.gradle|node_modules)$/;
/** At the top of a module: settings of tools, which often hold secrets. */
const SETTINGS = /^(\.|(local|gradle)\.properties$)/;
const SECRET = /\.(jks|keystore|jceks|bks|p12|pfx|env)$|^\.env\.|^keystore\.properties$/i;
const IN_RESOURCES = /[\\/]src[\\/][^\\/]+[\\/]resources[\\/]/;

export class Withholding {
  readonly #roots: string[];
  readonly #buildFolders: Set<string>;
  /** The roots, and the folders of builds and modules. */
  readonly #tops: Set<string>;
  readonly #ignored = new Set<string>();
  readonly #asked: string[] = [];

  constructor(roots: string[], moduleFolders: string[], buildFolders: string[]) {
    this.#roots = roots;
    this.#buildFolders = new Set(buildFolders);
    this.#tops = new Set([...roots, ...moduleFolders, ...buildFolders.map(dirname)]);
  }

  /** Comes before any question about what is in the folder. A submodule has rules of its own. */
  async enter(folder: string): Promise<void> {
    const isCovered = this.#asked.some((above) => isInside(above, folder));
    if (this.#asked.includes(folder) || this.#isBuilt(folder)) return;
    if (!isRepository(folder) && (isCovered || !existsSync(join(folder, '.gitignore')))) return;
    this.#asked.push(folder);
    for (const path of await ignoredIn(folder)) this.#ignored.add(path);
  }

  /** Completes "it stays on this machine, since". */
  reasonFor(path: string): string | undefined {
    const name = basename(path);
    if (TOOLS_FOLDER.test(name)) return "it is a tool's own";
    if (SECRET.test(name) && !IN_RESOURCES.test(path)) return 'it looks like a secret';
    if (this.#isBuilt(path)) return undefined;
    if (SETTINGS.test(name) && this.#tops.has(dirname(path))) return 'it holds the settings of a tool';
    return this.#ignored.has(path) ? 'git ignores it' : undefined;
  }

  /** A link gives away no more than its target would. */
  async reasonForLink(path: string): Promise<string | undefined> {
    const target = realpathSync.native(path);
    const way = foldersUpFrom(target).filter((each) => this.#roots.some((root) => isInside(root, each)));
    if (way.length === 0) return 'a link leads to it from inside the project';
    for (const each of way.toReversed()) {
      const reason = this.#roots.includes(each) ? undefined : this.reasonFor(each);
      if (reason !== undefined) return reason;
      await this.enter(each);
    }
    return undefined;
  }

  /** The build's own output is sent, though git ignores it. */
  #isBuilt(path: string): boolean {
    return foldersUpFrom(path).some((folder) => this.#buildFolders.has(folder));
  }
}
