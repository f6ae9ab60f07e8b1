// Builds every input but the APKs into archives for the VM's class path.
import { codeOf, messageOf, UserError } from '../core/errors.js';
import type { BuiltProject, ClassPathEntry } from './built-project.js';
import { expandClassPath, openEntries } from './class-path/entries.js';
import { compileSources } from './compile/compile.js';
import { Dexer } from './dex/dexer.js';
import { isUsers, type Jar } from './jar.js';
import { factsOfAll } from './jar-facts.js';
import { withJUnit } from './class-path/junit.js';
import { partsUsedBy } from './class-path/junit-parts.js';
import { kotlinLibraries } from './compile/kotlin.js';
import { resolveDependencies } from './class-path/maven-resolver.js';
import type { Build, BuildRequest, BuiltInputs } from './request.js';
import { findD8 } from './tools/d8.js';
import { readSourceTree } from './compile/sources.js';
import { hasAssertions } from '../inputs/test-settings.js';
import { WarmCompiler } from './tools/warm-compiler.js';
import { transformClassPath } from './shims/transform.js';
import { warmUp } from '../features/watch/warm-up.js';

export type { BuildRequest, BuiltInputs } from './request.js';

const FILE_ERRORS = ['ENOENT', 'EACCES', 'EPERM', 'ENOSPC', 'EROFS', 'EBUSY'];

export async function buildInputs(request: BuildRequest): Promise<BuiltInputs> {
  const build = { ...request, compiler: request.compiler ?? new WarmCompiler() };
  try {
    const inputs = await buildAll(build);
    if (request.compiler?.isCold && inputs.jvmClassPath?.length) {
      warmUp(build).catch(() => {}); // Whatever is wrong, the next build will say.
    }
    request.editCompilers?.prepare(build);
    return inputs;
  } catch (error) {
    if (!FILE_ERRORS.includes(codeOf(error) ?? '')) throw error;
    throw new UserError(`the build failed: ${messageOf(error)}`, 'check the file, its permissions and the free space');
  } finally {
    if (request.compiler === undefined) await build.compiler.close();
  }
}

async function buildAll(build: Build): Promise<BuiltInputs> {
  const tree = await readSourceTree(build);
  const given = expandClassPath(build.classpath, build.outputs);
  const projects = await buildProjects(build);
  const tests = projects.flatMap((project) => project.tests ?? []);
  const entries = [
    ...given.paths.map((path) => ({ path, holdsTests: true })),
    ...projects.flatMap(({ entries }) => entries),
    ...(await resolveDependencies(build, build.dependency)).map(asLibrary),
  ];
  const edited = new Map(projects.flatMap((project) => [...(project.edited ?? [])]));
  const opened = await factsOfAll(await openEntries(entries, build.outputs, edited));
  const dexed = new Set(opened.filter(({ format }) => format === 'dex').map(({ jar }) => jar));

  let jars = opened.map(({ jar }) => jar);
  const junitUsed = [...tree.java, ...tree.kotlin].flatMap(({ text }) => partsUsedBy(text));
  const kotlin = await kotlinLibraries(build, tree, jars, junitUsed);
  jars.push(...(await openEntries(kotlin.paths.map(asLibrary))));
  jars = withoutRepeats(await withJUnit(build, jars, [...junitUsed, ...kotlin.uses], tests));
  if (build.purpose === 'bench') jars = await (await import('./jmh/jmh-core.js')).withJmhCore(build, jars, tree);
  const withClasses = (): Jar[] => jars.filter((jar) => !dexed.has(jar));
  const compiled = build.src.length > 0 ? await compileSources(build, await findD8(build), tree, withClasses()) : [];
  jars.unshift(...compiled);
  if (build.purpose === 'bench')
    jars.push(...(await (await import('./jmh/generate.js')).generateBenchmarks(build, withClasses())));

  await build.editReach?.update(withClasses().filter(isUsers));
  const origins = { sources: build.src, compiled, given: given.paths, tests };
  const probed =
    build.probes &&
    (await (
      await import('../features/coverage/instrument.js')
    ).instrument(build, withClasses(), origins, build.probes));
  const classPath = await transformClassPath(build, probed?.jars ?? withClasses());
  // DEX inputs keep their places among the transformed jars, and what the transforms added comes last.
  const waiting = [...classPath];
  const onDevice = [...jars.map((jar) => (dexed.has(jar) ? jar : (waiting.shift() ?? jar))), ...waiting];
  const toDex = onDevice.filter((jar) => !dexed.has(jar));
  const dexer =
    toDex.length > 0 ? new Dexer(build, await findD8(build), { assertions: hasAssertions(tests) }) : undefined;
  const made = await dexer?.archivesOf(toDex, classPath);
  const archives = onDevice.flatMap((jar) =>
    dexed.has(jar)
      ? { path: jar.path, hash: jar.key, label: jar.label, holdsTests: jar.holdsTests }
      : (made?.get(jar) ?? []),
  );
  const hasDexOnly = dexed.size > 0 || build.apk.length > 0;
  return {
    archives,
    jvmClassPath:
      hasDexOnly || edited.size > 0 ? undefined : [...new Set(jars.map(({ folder, path }) => folder ?? path))],
    instrumented: probed?.classes,
    prebuilt: [...dexed].map(({ path }) => path),
    watchPaths: [...new Set([...build.src, ...given.watchPaths, ...projects.flatMap(({ watchPaths }) => watchPaths)])],
    tests,
    deviceTests: projects.flatMap((project) => project.deviceTests ?? []),
    debugFiles: projects.flatMap((project) => project.debugFiles ?? []),
  };
}

async function buildProjects(build: Build): Promise<BuiltProject[]> {
  const projects: BuiltProject[] = [];
  for (const folder of build.maven)
    projects.push(await (await import('../inputs/maven/maven.js')).buildMaven(build, folder));
  for (const module of build.gradle)
    projects.push(await (await import('../inputs/gradle/gradle.js')).buildGradle(build, module));
  return projects;
}

function asLibrary(path: string): ClassPathEntry {
  return { path, holdsTests: false };
}

function withoutRepeats(jars: Jar[]): Jar[] {
  const firstByKey = new Map<string, Jar>();
  for (const jar of jars) if (!firstByKey.has(jar.key)) firstByKey.set(jar.key, jar);
  return [...firstByKey.values()];
}
