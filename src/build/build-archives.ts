// Builds a module's class path, with the sources and libraries that join it, into archives for the VM.
import type { CodeArchive } from '../core/code-archive.js';
import type { TestRule } from '../core/test-rule.js';
import { expandClassPath, openEntries, type OpenedEntries } from './class-path/entries.js';
import { partsUsedBy } from './class-path/junit-parts.js';
import { withJUnit } from './class-path/junit.js';
import { resolveDependencies } from './class-path/maven-resolver.js';
import { compileSources } from './compile/compile.js';
import { kotlinLibraries } from './compile/kotlin.js';
import { readSourceTree } from './compile/sources.js';
import { Dexer } from './dex/dexer.js';
import { factsOfAll } from './jar-facts.js';
import type { Jar } from './jar.js';
import type { Build, ClassPathEntry } from './request.js';
import { transformClassPath } from './shims/transform.js';
import { findD8 } from './tools/d8.js';

/** What tells the user's own jars from those of a build. */
export interface Origins {
  /** What `--src` compiled to. */
  compiled: Jar[];
  /** The entries of `--classpath`. */
  given: string[];
}

export interface ClassPathRequest {
  /** Those of a Maven or Gradle module. */
  entries: ClassPathEntry[];
  rule?: TestRule;
  assertions: boolean;
  /** Shared by a run's modules, so that none reads a sibling's classes again. */
  opened: OpenedEntries;
  /** Test libraries that count as used, though no class says so. */
  presumed?: string[];
  /** Gives each jar of class files or its replacement, and then any further ones. */
  adapt(jars: Jar[], origins: Origins): Promise<Jar[]>;
}

export interface BuiltArchives {
  /** In class path order, the user's code first. Some may hold resources only, and several may share a label. */
  archives: CodeArchive[];
  /** The same code as class files; undefined if an input exists only as DEX. */
  jvmClassPath: string[] | undefined;
  /** The archives that came as DEX. */
  prebuilt: string[];
}

export async function buildArchives(build: Build, request: ClassPathRequest): Promise<BuiltArchives> {
  const tree = await readSourceTree(build);
  const given = expandClassPath(build.classpath, build.outputs).paths;
  const entries = [
    ...given.map((path) => ({ path, holdsTests: true })),
    ...request.entries,
    ...(await resolveDependencies(build, build.dependency)).map(asLibrary),
  ];
  const opened = await factsOfAll(await openEntries(entries, build.outputs, request.opened));
  const dexed = new Set(opened.filter(({ format }) => format === 'dex').map(({ jar }) => jar));

  let jars = opened.map(({ jar }) => jar);
  const junitUsed = [...tree.java, ...tree.kotlin].flatMap(({ text }) => partsUsedBy(text));
  const kotlin = await kotlinLibraries(build, tree, jars, junitUsed);
  jars.push(...(await openEntries(kotlin.paths.map(asLibrary))));
  jars = withoutRepeats(await withJUnit(build, jars, [...junitUsed, ...kotlin.uses], request.rule));
  if (build.purpose === 'bench') jars = await (await import('./jmh/jmh-core.js')).withJmhCore(build, jars, tree);
  const withClasses = (): Jar[] => jars.filter((jar) => !dexed.has(jar));
  const compiled = build.src.length > 0 ? await compileSources(build, await findD8(build), tree, withClasses()) : [];
  jars.unshift(...compiled);
  if (build.purpose === 'bench')
    jars.push(...(await (await import('./jmh/generate.js')).generateBenchmarks(build, withClasses())));

  const testFolders = request.entries.flatMap(({ path, holdsTests }) => (holdsTests ? path : []));
  const classPath = await transformClassPath(
    build,
    await request.adapt(withClasses(), { compiled, given }),
    testFolders,
    request.presumed,
  );
  // DEX inputs keep their places among the transformed jars, and what the transforms added comes last.
  const waiting = [...classPath];
  const onDevice = [...jars.map((jar) => (dexed.has(jar) ? jar : (waiting.shift() ?? jar))), ...waiting];
  const toDex = onDevice.filter((jar) => !dexed.has(jar));
  const dexer = toDex.length > 0 ? new Dexer(build, await findD8(build), request) : undefined;
  const made = await dexer?.archivesOf(toDex, classPath);
  return {
    archives: onDevice.flatMap((jar) =>
      dexed.has(jar)
        ? { path: jar.path, hash: jar.key, label: jar.label, holdsTests: jar.holdsTests }
        : (made?.get(jar) ?? []),
    ),
    jvmClassPath: dexed.size > 0 ? undefined : [...new Set(jars.map(({ folder, path }) => folder ?? path))],
    prebuilt: [...dexed].map(({ path }) => path),
  };
}

function asLibrary(path: string): ClassPathEntry {
  return { path, holdsTests: false };
}

/** Two folders stay two, since a test may look for a resource in each. */
function withoutRepeats(jars: Jar[]): Jar[] {
  const seen = new Set<string>();
  return jars.filter(({ key, folder }) => !seen.has(`${key}${folder}`) && seen.add(`${key}${folder}`));
}
