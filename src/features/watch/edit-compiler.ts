// Watch mode: compiles edits of a Maven project in the resident javac. It first compiles the unedited sources,
// and takes over only if that gives the build's own classes, byte for byte.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { finishHash, startHash } from '../../core/hash.js';
import { count } from '../../core/words.js';
import { withZip } from '../../core/zip.js';
import { isFile, isFolder, listFiles } from '../../build/files.js';
import type { Source } from '../../build/compile/sources.js';
import type { Build, ClassPathEntry } from '../../build/request.js';
import type { BuildAnswer, Compilation } from '../../inputs/build-answer.js';
import { findJdk } from '../../build/tools/jdk.js';
import { filesOf, isUpToDate, recompile, type Compile } from '../../build/compile/incremental-javac.js';
import { runJavac, type Units } from '../../build/compile/javac.js';

/** The trial holds the compiler, and every class stays in memory. */
const MAX_SOURCES = 3000;
const PLAIN_OPTION =
  /^(--release|-source|-target|[\d.]+|-g(:.*)?|-parameters|-Werror|-nowarn|-deprecation|-X(lint|doclint|diags|pkginfo|max).*|-proc:none)$/;
const SERVICES = ['javax.annotation.processing.Processor', 'com.sun.source.util.Plugin'].map(
  (name) => `META-INF/services/${name}`,
);
/** Builds make these in ways of their own. */
const INFO = /(^|\/)(package|module)-info\.(class|java)$/;

interface Step {
  compilation: Compilation;
  sources: Source[];
  units: Units;
}

/** It serves for as long as the builds' answers stand. */
export class EditCompiler {
  readonly #answers: BuildAnswer[];
  /** As they were when the builds ended. */
  readonly #unedited: Step[] | undefined;
  #trial: Promise<Step[] | undefined> | undefined;
  #latest: Step[] | undefined;

  constructor(answers: BuildAnswer[]) {
    this.#answers = answers;
    const isPlainJavac = answers.every(({ compilations }) => compilations.length > 0);
    this.#unedited = isPlainJavac ? readSteps(answers.flatMap(({ compilations }) => compilations)) : undefined;
  }

  /** Whatever goes wrong in it, the build itself remains. */
  trial(build: Build): Promise<Step[] | undefined> {
    const quiet = { ...build, onProgress: () => {}, onCommand: undefined, signal: undefined };
    const entries = this.#answers.flatMap(({ modules }) =>
      modules.flatMap((module) => module.entries.map(({ path }) => path)),
    );
    return (this.#trial ??= reproduce(quiet, this.#unedited ?? [], entries).catch(() => undefined));
  }

  /** `changed` is every file that differs from the build's. Undefined if only the build can deal with them. */
  async compile(build: Build, changed: string[]): Promise<BuildAnswer[] | undefined> {
    const edits = new Map<string, Source | undefined>();
    for (const { compilation, sources } of this.#unedited ?? []) {
      for (const { path } of sources.filter((it) => changed.includes(it.path) && !INFO.test(basename(it.path)))) {
        edits.set(path, isFile(path) ? readAs(path, compilation.encoding) : undefined);
      }
    }
    if (!changed.every((path) => edits.get(path))) return undefined;
    const before = this.#latest ?? (await this.trial(build));
    if (before === undefined) return undefined;
    const steps = before.map((step, index) => {
      const sources = this.#unedited?.[index]?.sources ?? [];
      return { ...step, sources: sources.map((source) => edits.get(source.path) ?? source) };
    });
    this.#latest = await compileSteps(build, steps);
    const edited = new Map(this.#latest.map(({ compilation, units }) => [compilation.output, filesOf(units.values())]));
    const withEdits = (entry: ClassPathEntry): ClassPathEntry => ({ ...entry, edited: edited.get(entry.path) });
    return this.#answers.map((answer) => ({
      ...answer,
      modules: answer.modules.map((module) => ({ ...module, entries: module.entries.map(withEdits) })),
    }));
  }
}

function readSteps(compilations: Compilation[]): Step[] | undefined {
  const steps: Step[] = [];
  let room = MAX_SOURCES;
  for (const compilation of compilations) {
    const files = compilation.sourceFolders.filter(isFolder).flatMap((folder) => [...listFiles(folder).values()]);
    const paths = [...new Set(files)].filter((path) => path.endsWith('.java') && basename(path) !== 'module-info.java');
    if ((room -= paths.length) < 0) return undefined;
    const sources = paths.map((path) => readAs(path, compilation.encoding));
    if (!sources.every((source) => source !== undefined)) return undefined;
    if (sources.length > 0) steps.push({ compilation, sources, units: new Map() });
  }
  return steps;
}

/** Undefined where the build's javac might read other characters. */
function readAs(path: string, encoding = ''): Source | undefined {
  const bytes = readFileSync(path);
  const isLatin = /^iso.?8859.?1$/i.test(encoding);
  const text = bytes.toString(isLatin ? 'latin1' : 'utf8');
  const isSure = /^utf-?8$/i.test(encoding)
    ? Buffer.from(text).equals(bytes)
    : isLatin || !/[\u0080-\uffff]/.test(text);
  return isSure ? { path, text, hash: finishHash(startHash().update(bytes)), isLoose: false } : undefined;
}

async function reproduce(build: Build, unedited: Step[], entries: string[]): Promise<Step[] | undefined> {
  for (const { compilation } of unedited) if (!(await isPlain(compilation))) return undefined;
  if (entries.filter(isFolder).some((folder) => mayHoldCopies(folder, unedited))) return undefined;
  const steps = await compileSteps(build, unedited);
  return steps.length > 0 && steps.every(matchesBuild) ? steps : undefined;
}

async function isPlain({ options, classPath, findsProcessors }: Compilation): Promise<boolean> {
  if (!options.every((option) => PLAIN_OPTION.test(option))) return false;
  for (const path of findsProcessors && !options.includes('-proc:none') ? classPath : []) {
    const hasProcessor = isFile(path)
      ? await withZip(path, path, (zip) => SERVICES.some((name) => zip.has(name)))
      : SERVICES.some((name) => isFile(join(path, name)));
    if (hasProcessor) return false;
  }
  return true;
}

/** A source or a class that the build has copied there would go stale. */
function mayHoldCopies(folder: string, steps: Step[]): boolean {
  const sourceNames = new Set(steps.flatMap(({ sources }) => sources.map(({ path }) => basename(path))));
  const isOutput = steps.some(({ compilation }) => compilation.output === folder);
  const isCopy = (name: string): boolean => sourceNames.has(basename(name)) || (!isOutput && name.endsWith('.class'));
  return [...listFiles(folder).keys()].some(isCopy);
}

function matchesBuild({ compilation, units }: Step): boolean {
  const isCompared = ([name]: [string, unknown]): boolean => name.endsWith('.class') && !INFO.test(name);
  const built = [...listFiles(compilation.output)].filter(isCompared);
  const made = new Map([...filesOf(units.values())].filter(isCompared));
  return built.length === made.size && built.every(([name, path]) => made.get(name)?.equals(readFileSync(path)));
}

/** Once anything but a body has changed, such as a constant, the later steps are compiled whole. */
async function compileSteps(build: Build, steps: Step[]): Promise<Step[]> {
  const jdk = await findJdk();
  const done: Step[] = [];
  let isReshaped = false;
  for (const { compilation, sources, units: before } of steps) {
    const upstream = done.filter((step) => compilation.classPath.includes(step.compilation.output));
    const inMemory = new Set([compilation, ...upstream.map((step) => step.compilation)].map(({ output }) => output));
    const classPath = compilation.classPath.filter((path) => !inMemory.has(path));
    const compile: Compile = (some, earlier) => {
      build.onProgress(`compiling ${count(some.length, 'Java file')}`);
      const classes = new Map([
        ...upstream.toReversed().flatMap(({ units }) => [...filesOf(units.values())]),
        ...earlier,
      ]);
      return runJavac(build, { jdk, options: compilation.options, classPath, hasProcessors: false }, some, classes);
    };
    let units = before;
    if (isReshaped || before.size === 0) units = await compile(sources, new Map());
    else if (!isUpToDate(sources, before)) units = await recompile(sources, before, compile);
    isReshaped ||= sources.some(({ path }) => units.get(path)?.outline !== before.get(path)?.outline);
    done.push({ compilation, sources, units });
  }
  return done;
}
