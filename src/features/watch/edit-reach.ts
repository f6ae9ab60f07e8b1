// Watch mode: how closely each of the user's classes depends on what the last edit changed.
import { crc32 } from 'node:zlib';
import { classesNamedBy, topLevelClass } from '../../build/class-file.js';
import { readJar, type Jar } from '../../build/jar.js';

/** A top-level class with its nested ones. */
interface Nest {
  checksum: number;
  uses: Set<string>;
}

type Nests = Map<string, Nest>;

export class EditReach {
  #byJar = new Map<string, Nests>();
  #nests: Nests | undefined;
  #distances = new Map<string, number>();

  /** 0 for a class that changed, 1 for one that names such a class, and so on. Infinity if the edit cannot reach it. */
  distanceOf(binaryName: string): number {
    return this.#distances.get(topLevelClass(`${binaryName.replaceAll('.', '/')}.class`)) ?? Infinity;
  }

  /** Takes the user's jars after each build. One that changed no class keeps the distances. */
  async update(jars: Jar[]): Promise<void> {
    const byJar = new Map<string, Nests>();
    for (const jar of jars) byJar.set(jar.key, this.#byJar.get(jar.key) ?? (await nestsIn(jar)));
    const nests = new Map([...byJar.values()].toReversed().flatMap((some) => [...some]));
    const before = this.#nests ?? nests;
    const changed = [...nests.keys()].filter((name) => before.get(name)?.checksum !== nests.get(name)?.checksum);
    if (changed.length > 0) this.#distances = distancesFrom(changed, nests);
    [this.#byJar, this.#nests] = [byJar, nests];
  }
}

async function nestsIn(jar: Jar): Promise<Nests> {
  const nests: Nests = new Map();
  for (const [name, content] of (await readJar(jar)).classes) {
    const nest = nests.get(topLevelClass(name)) ?? { checksum: 0, uses: new Set() };
    nest.checksum = crc32(content, nest.checksum);
    for (const used of classesNamedBy(content)) nest.uses.add(topLevelClass(`${used}.class`));
    nests.set(topLevelClass(name), nest);
  }
  return nests;
}

function distancesFrom(changed: string[], nests: Nests): Map<string, number> {
  const users = new Map([...nests.keys()].map((name): [string, string[]] => [name, []]));
  for (const [name, { uses }] of nests) for (const used of uses) users.get(used)?.push(name);
  const distances = new Map(changed.map((name) => [name, 0]));
  for (const [name, distance] of distances) {
    for (const user of users.get(name) ?? []) if (!distances.has(user)) distances.set(user, distance + 1);
  }
  return distances;
}
