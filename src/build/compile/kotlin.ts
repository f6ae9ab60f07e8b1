// Compiles Kotlin sources with kotlinc, and finds the libraries that they run on.
import { readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cachedFolder } from '../../core/cache.js';
import { UserError } from '../../core/errors.js';
import { hashFile, hashValue } from '../../core/hash.js';
import { changedWhileBuilding, isFile, stampOf, withScratchFolder } from '../files.js';
import { packFolder } from '../class-path/folder-jars.js';
import type { Jar } from '../jar.js';
import { factsOfAll } from '../jar-facts.js';
import { javaLevel, missingPlatformHint, platformJars } from './javac.js';
import { findJdk, javaEnvironment } from '../tools/jdk.js';
import type { JUnitPart } from '../class-path/junit-parts.js';
import { resolveDependencies } from '../class-path/maven-resolver.js';
import type { Build } from '../request.js';
import { runTool } from '../tools/run-tool.js';
import type { D8 } from '../tools/d8.js';
import type { SourceTree } from './sources.js';
import { findKotlinc, type Kotlinc } from '../tools/tools.js';

/** The jars that the tree's Kotlin needs and the class path lacks, and the JUnit that `kotlin.test` then stands on. */
export async function kotlinLibraries(
  build: Build,
  tree: SourceTree,
  classPath: Jar[],
  junitUsed: JUnitPart[],
): Promise<{ paths: string[]; uses: JUnitPart[] }> {
  if (tree.kotlin.length === 0) return { paths: [], uses: [] };
  const compiler = findKotlinc();
  const facts = await factsOfAll(classPath);
  const names = facts.some(({ hasKotlinLibrary }) => hasKotlinLibrary) ? [] : ['kotlin-stdlib'];
  const uses: JUnitPart[] = [];
  if (tree.kotlin.some(({ text }) => text.includes('kotlin.test.'))) {
    const junit = [...junitUsed, ...facts.flatMap(({ holds }) => holds)];
    const isOld = junit.includes('junit4') && !junit.includes('jupiterApi');
    names.push('kotlin-test', isOld ? 'kotlin-test-junit' : 'kotlin-test-junit5');
    uses.push(isOld ? 'junit4' : 'jupiterApi');
  }
  const shipped = names.map((name) => join(compiler.lib ?? '', `${name}.jar`));
  if (names.length === 0 || (compiler.lib !== undefined && shipped.every(isFile))) return { paths: shipped, uses };
  const version = compiler.version ?? (await askVersion(build, compiler));
  const coordinates = names.map((name) => `org.jetbrains.kotlin:${name}:${version}`);
  return { paths: await resolveDependencies(build, coordinates), uses };
}

function identityOf({ kotlinc, lib }: Kotlinc): unknown {
  return [realpathSync(kotlinc), stampOf(kotlinc), lib && stampOf(join(lib, 'kotlin-stdlib.jar'))];
}

async function askVersion(build: Build, compiler: Kotlinc): Promise<string> {
  const folder = await cachedFolder('kotlin-version', hashValue(identityOf(compiler)), async (draft) => {
    const env = javaEnvironment(await findJdk());
    const { output } = await runTool(build, compiler.kotlinc, ['-version'], { env });
    const version = /kotlinc-jvm (\S+)/.exec(output)?.[1];
    if (version === undefined) throw new UserError(`${compiler.kotlinc} does not work:\n${output}`, 'install it again');
    writeFileSync(join(draft, 'version'), version);
  });
  return readFileSync(join(folder, 'version'), 'utf8');
}

/** kotlinc reads the Java sources too, for their declarations. */
export async function compileKotlin(build: Build, d8: D8, tree: SourceTree, classPath: Jar[]): Promise<Jar[]> {
  const [compiler, jdk] = [findKotlinc(), await findJdk()];
  const sources = [...tree.kotlin, ...tree.java];
  // For Java 21, kotlinc would turn `when` into a call site that only the newest d8 can translate.
  const level = Math.min(javaLevel(jdk, d8), 17);
  const inputs = [sources.map(({ path, hash }) => [path, hash]), classPath.map(({ key }) => key)];
  const platform = platformJars();
  const key = hashValue([identityOf(compiler), jdk, level, platform.map(hashFile), inputs]);
  const classes = await cachedFolder('kotlin', key, (draft) =>
    withScratchFolder(async (folder) => {
      build.onProgress(`compiling ${tree.kotlin.length} Kotlin ${tree.kotlin.length === 1 ? 'file' : 'files'}`);
      const args = [
        ...['-no-stdlib', '-no-reflect', '-java-parameters', '-jvm-target', level === 8 ? '1.8' : String(level)],
        ...['-classpath', [...classPath.map(({ path }) => path), ...platform].join(delimiter)],
        ...['-d', draft, ...sources.map(({ path }) => path)],
      ];
      const argumentFile = join(folder, 'arguments');
      writeFileSync(argumentFile, args.map((arg) => `"${arg.replace(/["\\]/g, '\\$&')}"`).join('\n'));
      const env = javaEnvironment(jdk);
      const { ok, output } = await runTool(build, compiler.kotlinc, [`@${argumentFile}`], { env });
      if (!ok) throw new UserError(`compilation failed:\n${output}`, missingPlatformHint(output));
      const edited = sources.find(({ path, hash }) => !isFile(path) || hashFile(path) !== hash);
      if (edited !== undefined) throw changedWhileBuilding(edited.path);
    }),
  );
  return (await packFolder(classes, true)).map((jar) => ({ ...jar, label: tree.label, folder: undefined }));
}
