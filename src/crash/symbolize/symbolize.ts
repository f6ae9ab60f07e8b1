// Gives native frames their source file and line, but only from a library that is shown to be the one that crashed.
import { withScratchFolder } from '../../build/files.js';
import { messageOf } from '../../core/errors.js';
import type { CrashFacts, Frame } from '../../events/crash.js';
import { demangle } from './demangle.js';
import { isManaged, isUsers, nameOf } from '../diagnose/frame-roles.js';
import { stacksOf } from '../diagnose/stacks.js';
import { findLibraries, type Library } from './libraries.js';
import { findSymbolizer, lookUp, type Place } from './llvm-symbolizer.js';

/** The frames that are in one library. */
interface Module {
  name: string;
  abi: string | undefined;
  buildId: string | undefined;
  frames: Frame[];
}

const DEPLOYED = '/data/local/tmp/artrun/';

/**
 * Fills in `source` on frames, and returns warnings. `deployedArchives` are those of the run that crashed: a phone's
 * dumper may not read their libraries, so the build ids are taken from them.
 */
export async function symbolize(
  crashes: CrashFacts[],
  symbolPaths: string[],
  deployedArchives: string[] = [],
): Promise<string[]> {
  if (symbolPaths.length === 0) return [];
  const modules = modulesOf(crashes);
  const libraries = await findLibraries(symbolPaths, new Set(modules.map(({ name }) => name)));
  await addDeployedBuildIds(modules, deployedArchives);
  const warnings = new Set<string>();
  const symbolizer = modules.length > 0 ? await findSymbolizer() : undefined;
  for (const module of modules) {
    const candidates = libraries.filter((library) => canBe(library, module));
    let warning: string | undefined;
    if (candidates.length === 0) warning = whyUnmatched(module, libraries);
    else if (symbolizer) warning = await fillIn(module, candidates, symbolizer);
    else warning = 'no llvm-symbolizer, so no source lines: install the NDK or LLVM, or set ANDROID_NDK_HOME';
    if (warning !== undefined) warnings.add(warning);
  }
  return [...warnings];
}

function modulesOf(crashes: CrashFacts[]): Module[] {
  const modules = new Map<string, Module>();
  for (const crash of crashes) {
    const { abi } = crash;
    for (const frame of stacksOf(crash).flatMap(({ frames = [] }) => frames)) {
      if (frame.pc === undefined) continue;
      const { file, buildId } = frame;
      if (file === undefined || isManaged(frame) || /\.(?:[ov]?dex|oat|jar)$|^[[<]/.test(file)) continue;
      const name = file.split(/[/!]/).at(-1) ?? file;
      const key = JSON.stringify([file, abi, buildId]);
      const module = modules.get(key) ?? { name, abi, buildId, frames: [] };
      modules.set(key, module);
      module.frames.push(frame);
    }
  }
  return [...modules.values()];
}

async function addDeployedBuildIds(modules: Module[], archives: string[]): Promise<void> {
  const unnamed = modules.filter(({ buildId, frames }) => !buildId && frames[0]?.file?.startsWith(DEPLOYED));
  if (unnamed.length === 0) return;
  const deployed = await findLibraries(
    archives.filter((path) => !path.endsWith('.dex')),
    new Set(),
  );
  for (const module of unnamed) module.buildId = deployed.find((library) => canBe(library, module))?.buildId;
}

function canBe(library: Library, { name, abi, buildId }: Module): boolean {
  if (abi !== undefined && library.abi !== abi) return false;
  // Before Android 11, a library that is loaded straight from an APK goes by the APK's name.
  return buildId ? library.buildId === buildId : library.name === name || name.endsWith('.apk');
}

function whyUnmatched({ name, abi, buildId, frames }: Module, libraries: Library[]): string | undefined {
  const namesakes = libraries.filter((library) => library.name === name);
  const [first] = namesakes;
  if (first === undefined) {
    return frames.some(isUsers)
      ? `no library under --symbols matches ${name}${buildId ? ` (build id ${buildId})` : ''}`
      : undefined;
  }
  const other = namesakes.find((library) => abi === undefined || library.abi === abi);
  if (other === undefined) return `${first.label} is for ${first.abi ?? 'another ABI'}, but the crash was on ${abi}`;
  return `${other.label} is another build: its build id is ${other.buildId ?? 'missing'}, and the crash has ${buildId}`;
}

/** Tries each candidate, as a build folder holds stripped copies too. Returns a warning if none gave a line. */
async function fillIn(module: Module, candidates: Library[], symbolizer: string): Promise<string | undefined> {
  const addresses = [...new Set(module.frames.map(({ pc = '0x0' }) => pc))];
  let warning: string | undefined;
  for (const library of candidates) {
    const places = await withScratchFolder(async (scratch) =>
      lookUp(symbolizer, await library.unpack(scratch), addresses).catch(messageOf),
    );
    if (typeof places === 'string') {
      warning = `llvm-symbolizer (13 or later is needed) failed on ${library.label}: ${places.split('\n')[0]}`;
    } else if (!module.buildId && !symbolsAgree(module.frames, places)) {
      warning ??= `the crash has no build id for ${module.name}, and its symbols do not confirm ${library.label}, so no lines are shown`;
    } else {
      for (const frame of module.frames) setSource(frame, places.get(frame.pc ?? '') ?? []);
      if (module.frames.some((frame) => frame.source)) return undefined;
      warning = `${library.label} has no line information for the crash: give the unstripped library, built with -g`;
    }
  }
  return warning;
}

/** Without a build id, every function that the report names must start where the library has it. */
function symbolsAgree(frames: Frame[], places: Map<string, Place[]>): boolean {
  const named = frames.filter(({ symbolOffset }) => symbolOffset !== undefined);
  const agrees = (frame: Frame): boolean => {
    const { FunctionName = '', StartAddress } = places.get(frame.pc ?? '')?.at(-1) ?? {};
    const start = BigInt(frame.pc ?? 0) - BigInt(frame.symbolOffset ?? 0);
    // Demanglers differ in how they spell parameters, and the lowest bit of a Thumb address is a flag.
    const [ours, theirs] = [demangle(FunctionName) ?? FunctionName, nameOf(frame) ?? ''].map(
      (name) => name.split(/[(<]/)[0],
    );
    return ours === theirs && !!StartAddress && BigInt(StartAddress) >> 1n === start >> 1n;
  };
  return named.length > 0 && named.every(agrees);
}

function setSource(frame: Frame, places: Place[]): void {
  // Line 0 marks code that belongs to no one line.
  if (!places.at(-1)?.Line) return;
  frame.source = places
    .filter(({ Line }) => Line > 0)
    .map(({ FunctionName, FileName, Line }) => ({
      ...(FunctionName ? { function: demangle(FunctionName) ?? FunctionName } : {}),
      file: FileName,
      line: Line,
    }));
}
