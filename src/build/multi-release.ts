// Which entries of a multi-release jar suit ART.
import { topLevelClass } from './class-file.js';

const VERSIONED = /^META-INF\/versions\/(\d+)\/(?!META-INF\/)(.+)$/;

/**
 * From the name that an entry gets to the name that it has. The variants for newer Javas exist to use APIs that Android
 * lacks, so the oldest variant of each class is taken, and a later one only where the jar has no other.
 */
export function oldestVariants(names: string[], manifest: string): Map<string, string> {
  if (!/^Multi-Release: *true\s*$/im.test(manifest)) return new Map(names.map((name) => [name, name]));
  const entries = names.map((entry) => {
    const [, release = 0, name = entry] = VERSIONED.exec(entry) ?? [];
    // A class and its inner classes only work as they were compiled together.
    return {
      entry,
      name,
      release: Number(release),
      nest: name.endsWith('.class') ? `${topLevelClass(name)}.class` : name,
    };
  });
  const oldest = new Map<string, number>();
  for (const { nest, release } of entries) oldest.set(nest, Math.min(release, oldest.get(nest) ?? release));
  return new Map(entries.filter((it) => it.release === oldest.get(it.nest)).map(({ name, entry }) => [name, entry]));
}
