// Compiles only the sources that an edit can affect, to the same classes as compiling them all.
import { basename } from 'node:path';
import { topLevelClass } from '../class-file.js';
import { CompileError, type Unit, type Units } from './javac.js';
import type { Source } from './sources.js';
import type { ZipEntries } from '../zip-writer.js';

/** Each round reads every remaining source. Past this many, compiling them all is the better bet. */
const MAX_ROUNDS = 30;
/** So few dependents are compiled at once, rather than after finding out whether they must be. */
const FEW_DEPENDENTS = 3;

export type Compile = (sources: Source[], earlier: ZipEntries) => Promise<Units>;

export function isUpToDate(sources: Source[], before: Units): boolean {
  const count = before.size - (before.has('') ? 1 : 0);
  return count === sources.length && sources.every(({ path, hash }) => before.get(path)?.sourceHash === hash);
}

export function filesOf(units: Iterable<Unit>): ZipEntries {
  return new Map([...units].flatMap((unit) => [...unit.files]));
}

export async function recompile(sources: Source[], before: Units, compile: Compile): Promise<Units> {
  const paths = new Set(sources.map(({ path }) => path));
  const changed = sources.filter(({ path, hash }) => before.get(path)?.sourceHash !== hash);
  const removed = [...before.keys()].filter((path) => path !== '' && !paths.has(path));
  const compileOnly = async (some: Source[]): Promise<Units> => {
    const kept = new Map([...before].filter(([path]) => paths.has(path)));
    for (const { path } of some) kept.delete(path);
    return some.length === 0 ? kept : new Map([...kept, ...(await compile(some, filesOf(kept.values())))]);
  };

  const affected = affectedBy([...changed.map(({ path }) => path), ...removed], sources, before);
  const onlyEdits = removed.length === 0 && changed.every(({ path }) => before.has(path));
  if (onlyEdits && affected.length > changed.length + FEW_DEPENDENTS) {
    // An error here may come from a class that is out of date, so the wider run below decides.
    const after = await compileOnly(changed).catch((error: unknown) => {
      if (!(error instanceof CompileError)) throw error;
    });
    if (after && changed.every(({ path }) => after.get(path)?.outline === before.get(path)?.outline)) return after;
  }
  if (affected.length === sources.length) return compileOnly(sources);

  const after = await compileOnly(affected);
  const isAsForeseen = affected.every(({ path }) => {
    const foreseen = namesDeclaredBy(path, before);
    return !after.get(path)?.shadows && namesDeclaredBy(path, after).every((name) => foreseen.includes(name));
  });
  return isAsForeseen ? after : compileOnly(sources);
}

/**
 * A source can depend on a class only if it spells that class's name, or the name of one that does, and so on. The
 * exception is a class that libraries know too.
 */
function affectedBy(edited: string[], sources: Source[], before: Units): Source[] {
  const affected = new Set(edited);
  for (let latest = edited, round = 0; latest.length > 0; round++) {
    if (round > MAX_ROUNDS || latest.some((path) => before.get(path)?.shadows)) return sources;
    const names = new Set(latest.flatMap((path) => namesDeclaredBy(path, before)));
    const mentions = mentionsAnyOf(names);
    latest = sources.filter(({ path, text }) => !affected.has(path) && mentions(text)).map(({ path }) => path);
    for (const path of latest) affected.add(path);
  }
  return sources.filter(({ path }) => affected.has(path));
}

function namesDeclaredBy(path: string, units: Units): string[] {
  const classes = [...(units.get(path)?.files.keys() ?? [])];
  return [basename(path, '.java'), ...classes.map((name) => basename(topLevelClass(name)))];
}

function mentionsAnyOf(names: Set<string>): (text: string) => boolean {
  const spellings = [...names].map((name) => name.replace(/[^\w\u0080-\uffff]/g, '\\$&'));
  const pattern = new RegExp(`(?<!\\w)(?:${spellings.join('|')})(?!\\w)`);
  const unescape = (_: string, hex: string): string => String.fromCharCode(parseInt(hex, 16));
  return (text) => pattern.test(text.replace(/\\u+([\da-fA-F]{4})/g, unescape));
}
