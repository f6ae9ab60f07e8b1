// The classes and resources of several archives, as one class loader sees them: the first definition wins.
import { UserError } from '../core/errors.js';
import { withZip } from '../core/zip.js';
import { annotationSetReader } from './annotation.js';
import { DexClass } from './dex-class.js';
import { readArchive, type ArchiveContent, type MaybeReadArchive } from './read-archive.js';

const MAX_HIERARCHY_DEPTH = 500;
const MAX_LABELS_SHOWN = 3;

export class ClassPath {
  readonly hasRenamedJUnit: boolean;
  readonly #contents: ArchiveContent[];
  readonly #classes = new Map<string, DexClass>();
  readonly #hierarchies = new Map<DexClass, DexClass[]>();

  /** `originals` has the names to read in the place of those that R8 gave. */
  static async open(archives: MaybeReadArchive[], originals = new Map<string, string>()): Promise<ClassPath> {
    const contents: ArchiveContent[] = [];
    for (const archive of archives) contents.push(archive.content ?? (await readArchive(archive)));
    return new ClassPath(contents, originals);
  }

  private constructor(contents: ArchiveContent[], originals: Map<string, string>) {
    this.hasRenamedJUnit = [...originals.values()].some((name) => /^(org\.)?junit\./.test(name));
    this.#contents = contents;
    for (const { archive, dexFiles } of contents) {
      for (const dex of dexFiles) {
        if (originals.size > 0) dex.restoreNames(originals);
        const { holdsTests, isOwn, label } = archive;
        const origin = { dex, readAnnotations: annotationSetReader(dex), holdsTests, isOwn, label };
        for (let index = 0; index < dex.header.classes.count; index++) {
          const type = new DexClass(origin, index);
          if (!this.#classes.has(type.name)) this.#classes.set(type.name, type);
        }
      }
    }
  }

  /** What to call the user's archives in a message. */
  get label(): string {
    const labels = this.#contents.filter(({ archive }) => archive.holdsTests).map(({ archive }) => archive.label);
    return labels.length > 0 && labels.length <= MAX_LABELS_SHOWN ? labels.join(' and ') : 'the class path';
  }

  get classes(): DexClass[] {
    return [...this.#classes.values()];
  }

  /** Whether any DEX file defines or refers to a class whose name starts so. */
  mentions(namePrefix: string): boolean {
    return this.#contents.some(({ dexFiles }) => dexFiles.some((dex) => dex.mentions(namePrefix)));
  }

  has(name: string): boolean {
    return this.#classes.has(name);
  }

  find(name: string | undefined): DexClass | undefined {
    return name === undefined ? undefined : this.#classes.get(name);
  }

  findAll(names: string[]): DexClass[] {
    return names.flatMap((name) => this.find(name) ?? []);
  }

  /** The class, then each of its interfaces' hierarchies, then its superclass's: those that are here, once each. */
  hierarchy(type: DexClass, depth = 0): DexClass[] {
    let hierarchy = this.#hierarchies.get(type);
    if (hierarchy !== undefined) return hierarchy;
    if (depth > MAX_HIERARCHY_DEPTH) {
      throw new UserError(
        `${type.name} inherits from itself, or from over ${MAX_HIERARCHY_DEPTH} levels of classes`,
        `build ${this.label} again`,
      );
    }
    const parents = this.findAll([...type.interfaces, type.superclass ?? '']);
    hierarchy = [...new Set([type, ...parents.flatMap((parent) => this.hierarchy(parent, depth + 1))])];
    this.#hierarchies.set(type, hierarchy);
    return hierarchy;
  }

  /** The class, then its superclasses as far as they are here. */
  lineage(type: DexClass): DexClass[] {
    this.hierarchy(type); // Refuses a cycle.
    const lineage: DexClass[] = [];
    for (let next: DexClass | undefined = type; next !== undefined; next = this.find(next.superclass))
      lineage.push(next);
    return lineage;
  }

  /** Its content in each archive that has it. */
  async readResources(name: string): Promise<Buffer[]> {
    const resources: Buffer[] = [];
    for (const { archive, entries } of this.#contents) {
      if (entries.has(name)) resources.push(await withZip(archive.path, archive.label, (zip) => zip.read(name)));
    }
    return resources;
  }
}
