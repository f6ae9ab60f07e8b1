// Runs JMH's generator for the benchmarks that the project's own build has not run it for.
import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { hashValue } from '../../core/hash.js';
import { filesOf } from '../compile/incremental-javac.js';
import { javaLevel, missingPlatformHint, ownOptions, platformJars, runJavac } from '../compile/javac.js';
import { listFiles, withScratchFolder } from '../files.js';
import { readSource } from '../compile/sources.js';
import { cachedJar, isUsers, readJar, type Jar } from '../jar.js';
import type { Build } from '../request.js';
import { findD8 } from '../tools/d8.js';
import { findJdk } from '../tools/jdk.js';
import { compileOwnJava, keyOfOwnJava } from '../compile/own-java.js';
import { fetchJars } from '../shims/rewrite.js';
import type { ZipEntries } from '../zip-writer.js';
import { entriesNamed, JMH_ANNOTATIONS, jmhVersionIn } from './jmh-core.js';

const LIST = 'META-INF/BenchmarkList';
const GENERATOR = 'tools/jmh-generator';
const JMH_ITSELF = /^org\.openjdk\.jmh\.(annotations|generators|infra|profile|results|runner|util)\./;
const GENERATED = /\.(jmh_)?generated\.[^.]*_jmh(Test|Type)/;

interface Unlisted {
  /** Those that use any of JMH's annotations. */
  annotated: string[];
  others: string[];
  hasBenchmark: boolean;
}

/** Nothing, or one jar with the generated classes and their list. JMH reads every list on the class path. */
export async function generateBenchmarks(build: Build, classPath: Jar[]): Promise<Jar[]> {
  const version = await jmhVersionIn(classPath);
  if (version === undefined) return [];
  const lists = await entriesNamed(LIST, classPath);
  const unlisted = await unlistedClasses(classPath, lists);
  // With no list at all, every benchmark may be inherited from a library.
  if (!unlisted.hasBenchmark && lists.length > 0) return [];
  const key = hashValue([keyOfOwnJava(GENERATOR), await findJdk(), classPath.map((jar) => jar.key)]);
  const role = { label: "JMH's generated code", holdsTests: true };
  return [await cachedJar(key, role, () => generate(build, classPath, version, unlisted))];
}

async function unlistedClasses(classPath: Jar[], lists: string[]): Promise<Unlisted> {
  // A line starts with its class, as in `JMH S 10 a.b.Parser S …`. A nested class has its name from the sources.
  const listed = new Set([...lists.join('\n').matchAll(/^JMH S \d+ (\S+)/gm)].map(([, name]) => name));
  const unlisted: Unlisted = { annotated: [], others: [], hasBenchmark: false };
  for (const jar of classPath.filter(isUsers)) {
    for (const [path, bytes] of (await readJar(jar)).classes) {
      const name = path.slice(0, -'.class'.length).replaceAll('/', '.');
      if (JMH_ITSELF.test(name) || GENERATED.test(name)) continue;
      if (listed.has(name) || listed.has(name.replaceAll('$', '.'))) continue;
      (bytes.includes(JMH_ANNOTATIONS) ? unlisted.annotated : unlisted.others).push(name);
      unlisted.hasBenchmark ||= bytes.includes(`${JMH_ANNOTATIONS}Benchmark;`);
    }
  }
  return unlisted;
}

async function generate(build: Build, classPath: Jar[], version: string, unlisted: Unlisted): Promise<ZipEntries> {
  // The generated code works only with the JMH of its own release.
  const tools = await fetchJars(build, `org.openjdk.jmh:jmh-generator-reflection:${version}`);
  build.onProgress("generating JMH's code");
  const driver = await compileOwnJava(build, GENERATOR, "artrun's call of JMH's generator", tools);
  const paths = [...classPath.map(({ path }) => path), ...platformJars()];
  const jdk = await findJdk();
  return withScratchFolder(async (folder) => {
    const [resources, sources] = [join(folder, 'resources'), join(folder, 'sources')];
    for (const output of [resources, sources]) mkdirSync(output);
    const loaded = [...[driver, ...tools].map(({ path }) => path), ...paths].join(delimiter);
    const request = [[resources, sources], unlisted.annotated, unlisted.others];
    const { ok, output, rows } = await build.compiler.run(jdk, 'class', [loaded, 'GenerateBenchmarks'], request, build);
    const errors = ok ? (rows[0] ?? []).join('\n') : output;
    if (!ok || errors !== '') {
      const hint = missingPlatformHint(
        /NoClassDefFoundError: (android|dalvik)\//.test(errors) ? 'import android.' : '',
      );
      throw new UserError(`JMH's generator refuses the benchmarks:\n${errors}`, hint);
    }
    const made = await Promise.all([...listFiles(sources).values()].map((path) => readSource(path, false)));
    if (made.length === 0) return new Map<string, Buffer>();
    const options = ownOptions(jdk, javaLevel(jdk, await findD8(build)));
    const units = await runJavac(build, { jdk, options, classPath: paths, hasProcessors: false }, made, new Map());
    const lists = [...listFiles(resources)].map(([name, path]) => [name, readFileSync(path)] as const);
    return new Map([...filesOf(units.values()), ...lists]);
  });
}
