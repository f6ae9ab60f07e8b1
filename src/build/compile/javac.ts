// One run of javac over some sources.
import { mkdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { finishHash, startHash } from '../../core/hash.js';
import { hostCommand } from '../../core/shell-quote.js';
import { labelOf, listFiles, withScratchFolder } from '../files.js';
import type { D8 } from '../tools/d8.js';
import type { Jdk } from '../tools/jdk.js';
import type { JavaRequest } from '../request.js';
import { findSdk } from '../tools/sdk.js';
import type { Source } from './sources.js';
import type { ZipEntries } from '../zip-writer.js';

export interface JavacSetup {
  jdk: Jdk;
  /** Those that shape the classes. */
  options: string[];
  classPath: string[];
  hasProcessors: boolean;
}

/** What one source compiled to. */
export interface Unit {
  sourceHash: string;
  /** A hash of all in the source that can affect others. */
  outline: string;
  /** The class path has one of its classes too, so libraries may refer to it. */
  shadows: boolean;
  files: ZipEntries;
}

/** By source path. The empty path has what annotation processors made. */
export type Units = Map<string, Unit>;

export class CompileError extends UserError {}

/** `android.jar`, where there is one. */
export function platformJars(): string[] {
  const { androidJar } = findSdk();
  return androidJar === undefined ? [] : [androidJar];
}

/** For a compiler's complaint that shows an import of Android's own classes. */
export function missingPlatformHint(output: string): string | undefined {
  if (!/\bimport (static )?(android|dalvik)\./.test(output) || platformJars().length > 0) return undefined;
  return 'Android\'s own classes need an SDK: run sdkmanager "platforms;android-35", and set ANDROID_HOME';
}

/** The newest Java that both the JDK and d8 know. */
export function javaLevel(jdk: Jdk, d8: D8): number {
  return Math.min(jdk.major, d8.newestJava);
}

/** `earlier` are the classes of the other sources. */
export function runJavac(
  build: JavaRequest,
  setup: JavacSetup,
  sources: Source[],
  earlier: ZipEntries,
): Promise<Units> {
  return withScratchFolder(async (folder) => {
    const [made, generatedSources] = [join(folder, 'classes'), join(folder, 'sources')];
    for (const output of [made, generatedSources]) mkdirSync(output);
    const options = [...optionsOf(setup), '-d', made, '-s', generatedSources];
    build.onCommand?.(hostCommand([setup.jdk.javac, ...options, ...sources.map(({ path }) => labelOf(path))]));
    const sourceCells = sources.flatMap(({ path, text, isLoose }) => [labelOf(path), text, isLoose ? 'loose' : '']);
    const request = [options, sourceCells, [...earlier].flat()];
    const { ok, output, rows } = await build.compiler.run(setup.jdk, 'javac', [], request, build);
    if (!ok) throw new CompileError(`compilation failed:\n${output}`, missingPlatformHint(output));
    const units: Units = new Map(rows.map((row, i) => [sources[i]?.path ?? '', unitOf(row, sources[i]?.hash ?? '')]));
    for (const [name, path] of listFiles(made)) units.get('')?.files.set(name, readFileSync(path));
    return units;
  });
}

/** For `--src`. `level` is the Java version to compile for. */
export function ownOptions(jdk: Jdk, level: number): string[] {
  // Not --release, which hides sun.misc.Unsafe.
  const older = ['-source', String(level), '-target', String(level), '-Xlint:-options'];
  return ['-g', '-parameters', ...(level < jdk.major ? older : [])];
}

function optionsOf({ jdk, options: given, classPath, hasProcessors }: JavacSetup): string[] {
  const options = [...given, '-encoding', 'UTF-8', '-classpath', classPath.join(delimiter)];
  if (!hasProcessors) options.push('-proc:none');
  else if (jdk.major >= 21) options.push('-proc:full');
  return options;
}

function unitOf([outline, shadows, ...cells]: Buffer[], sourceHash: string): Unit {
  const files: ZipEntries = new Map();
  for (const [i, cell] of cells.entries()) if (i % 2 === 1) files.set(String(cells[i - 1]), cell);
  return { sourceHash, outline: finishHash(startHash().update(outline ?? '')), shadows: String(shadows) !== '', files };
}
