// From a source tree to jars, remembering the last compilation of each tree.
import { deserialize, serialize } from 'node:v8';
import { readCached, writeCached } from '../../core/cache.js';
import { hashFile, hashValue } from '../../core/hash.js';
import { packClasses, packEntries } from '../class-path/folder-jars.js';
import { filesOf, isUpToDate, recompile, type Compile } from './incremental-javac.js';
import type { Jar } from '../jar.js';
import { factsOfAll } from '../jar-facts.js';
import { javaLevel, ownOptions, platformJars, runJavac, type Units } from './javac.js';
import { findJdk } from '../tools/jdk.js';
import { compileKotlin } from './kotlin.js';
import type { Build } from '../request.js';
import type { D8 } from '../tools/d8.js';
import type { SourceTree } from './sources.js';

/** Raise it when the same sources would compile differently, or `Memo` changes. */
const REVISION = 1;

interface Memo {
  /** Stands for everything but the sources. */
  setupKey: string;
  units: Units;
}

export async function compileSources(build: Build, d8: D8, tree: SourceTree, classPath: Jar[]): Promise<Jar[]> {
  const kotlinJars = tree.kotlin.length > 0 ? await compileKotlin(build, d8, tree, classPath) : [];
  const javaJars = tree.java.length > 0 ? await compileJava(build, d8, tree, [...kotlinJars, ...classPath]) : [];
  return [...javaJars, ...kotlinJars, ...tree.resources];
}

async function compileJava(build: Build, d8: D8, tree: SourceTree, classPath: Jar[]): Promise<Jar[]> {
  const jdk = await findJdk();
  const hasProcessors = (await factsOfAll(classPath)).some((facts) => facts.hasProcessor);
  const level = javaLevel(jdk, d8);
  const platform = platformJars();
  const setup = {
    jdk,
    options: ownOptions(jdk, level),
    classPath: [...classPath.map(({ path }) => path), ...platform],
    hasProcessors,
  };
  const compile: Compile = (sources, earlier) => {
    build.onProgress(`compiling ${sources.length} Java ${sources.length === 1 ? 'file' : 'files'}`);
    return runJavac(build, setup, sources, earlier);
  };

  const labels = [...new Set(classPath.map(({ label }) => label))];
  const memoKey = hashValue([REVISION, process.versions.v8, build.src, labels]);
  const setupKey = hashValue([jdk, level, platform.map(hashFile), classPath.map(({ key }) => key)]);
  const stored = readCached('compiled', memoKey);
  const memo = stored && (deserialize(stored) as Memo);
  let units = memo?.setupKey === setupKey ? memo.units : undefined;
  if (units === undefined || !isUpToDate(tree.java, units)) {
    // An annotation processor may read any source, and write anything.
    units = units && !hasProcessors ? await recompile(tree.java, units, compile) : await compile(tree.java, new Map());
    writeCached('compiled', memoKey, serialize({ setupKey, units } satisfies Memo));
  }

  const role = { label: tree.label, holdsTests: true };
  const files = [...filesOf(units.values())];
  const generatedResources = new Map(files.filter(([name]) => !name.endsWith('.class')));
  const jars = await packClasses(new Map(files.filter(([name]) => name.endsWith('.class'))), role);
  return generatedResources.size > 0 ? [...jars, await packEntries(generatedResources, role)] : jars;
}
