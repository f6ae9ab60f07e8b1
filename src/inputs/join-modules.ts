// A program and a run of benchmarks have one class path, which several modules can share only if they agree.
import { isFolder, labelOf, listFiles } from '../build/files.js';
import { isIgnoredClass } from '../build/class-file.js';
import { UserError } from '../core/errors.js';
import { withZip } from '../core/zip.js';
import type { BuildModule } from './build-answer.js';

export async function joinModules(modules: BuildModule[]): Promise<BuildModule> {
  const all = modules.flatMap(({ entries }) => entries);
  const entries = [...all.filter(({ holdsTests }) => holdsTests), ...all.filter(({ holdsTests }) => !holdsTests)];
  const classesByPath = new Map<string, string[]>();
  for (const { path } of entries) classesByPath.set(path, classesByPath.get(path) ?? (await classesIn(path)));
  const providersOf = (some: BuildModule['entries']): Map<string, string> =>
    new Map(some.toReversed().flatMap(({ path }) => classesByPath.get(path)?.map((name) => [name, path]) ?? []));
  const joined = providersOf(entries);
  // Gradle gives a module its own classes as a folder, and its siblings' as jars.
  const ownerOf = (path: string): unknown => modules.find((it) => path.startsWith(it.buildFolder)) ?? path;
  for (const module of modules) {
    for (const [name, path] of providersOf(module.entries)) {
      const winner = joined.get(name) ?? path;
      if (winner === path || ownerOf(winner) === ownerOf(path)) continue;
      throw new UserError(
        `${module.id} takes ${name} from ${labelOf(path)}, and another module from ${labelOf(winner)}`,
        `choose one with --module: ${modules.map(({ id }) => id).join(', ')}`,
      );
    }
  }
  return { ...(modules[0] as BuildModule), entries };
}

async function classesIn(path: string): Promise<string[]> {
  const names = isFolder(path) ? [...listFiles(path).keys()] : await withZip(path, labelOf(path), (zip) => zip.names);
  return names.filter((name) => name.endsWith('.class') && !isIgnoredClass(name) && !name.endsWith('-info.class'));
}
