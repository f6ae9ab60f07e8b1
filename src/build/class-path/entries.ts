// From what stands on a class path to jars.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { cachedFolder } from '../../core/cache.js';
import { UserError } from '../../core/errors.js';
import { hashValue } from '../../core/hash.js';
import { withZip } from '../../core/zip.js';
import { pathOfClass } from '../class-file.js';
import { isFile, isFolder, isInside, labelOf } from '../files.js';
import { packEntries, packFolder } from './folder-jars.js';
import { cachedJar, checkUnchanged, jarAt, type Jar } from '../jar.js';
import { factsOf } from '../jar-facts.js';
import type { ClassPathEntry } from '../request.js';
import type { ZipEntries } from '../zip-writer.js';

/** Splits lists and expands `dir/*` as `java -cp` does. */
export function expandClassPath(values: string[], outputs: string[] = []): { paths: string[]; watchPaths: string[] } {
  const separator = process.platform === 'win32' ? ';' : /[:;]/;
  const parts = values
    .flatMap((value) => (existsSync(value) ? [value] : value.split(separator)))
    .filter((part) => part !== '')
    .map((part) => resolve(part));
  const watchPaths = parts.map((part) => (basename(part) === '*' ? dirname(part) : part));
  const missing = watchPaths.find((path) => !isFile(path) && !isFolder(path));
  if (missing !== undefined) {
    throw new UserError(`no file or folder ${labelOf(missing)} for --classpath`, 'check the path, or build it first');
  }
  const expand = (part: string): string[] => jarsIn(dirname(part)).filter((jar) => !outputs.includes(jar));
  return { paths: parts.flatMap((part) => (basename(part) === '*' ? expand(part) : [part])), watchPaths };
}

function jarsIn(folder: string): string[] {
  const names = isFolder(folder) ? readdirSync(folder).filter((name) => /\.[ja]ar$/i.test(name)) : [];
  return names.sort().map((name) => join(folder, name));
}

/** The jars of each entry that has been opened, by its path and role. */
export type OpenedEntries = Map<string, Jar[]>;

export async function openEntries(
  entries: ClassPathEntry[],
  outputs?: string[],
  opened: OpenedEntries = new Map(),
): Promise<Jar[]> {
  const jarsByPath = new Map<string, Jar[]>();
  for (const entry of entries) {
    if (jarsByPath.has(entry.path)) continue;
    const key = `${entry.holdsTests} ${entry.path}`;
    const jars = opened.get(key) ?? (await openEntry(entry, outputs));
    opened.set(key, jars);
    jarsByPath.set(entry.path, jars);
  }
  return [...jarsByPath.values()].flat();
}

async function openEntry({ path, holdsTests, edited }: ClassPathEntry, outputs?: string[]): Promise<Jar[]> {
  if (isFolder(path)) return packFolder(path, holdsTests, outputs, edited);
  const role = { label: holdsTests || isInside(process.cwd(), path) ? labelOf(path) : basename(path), holdsTests };
  if (/\.(java|kt)$/.test(path)) throw new UserError(`${role.label} is a source file`, 'pass it with --src');
  if (path.endsWith('.class')) {
    const content = readFileSync(path);
    const name = pathOfClass(content);
    if (name === undefined) throw new UserError(`${role.label} is not a class file`, 'compile it again');
    return [await packEntries(new Map([[name, content]]), role)];
  }
  const jar = jarAt(path, role);
  const { format, isJUnit, innerJars } = await factsOf(jar);
  if (format === 'aar') return unpackAar(jar, innerJars);
  return [{ ...jar, holdsTests: holdsTests && !isJUnit }];
}

/** Its jars, and one more that holds its native libraries where an APK would. */
async function unpackAar(aar: Jar, innerJars: string[]): Promise<Jar[]> {
  const role = { label: aar.label, holdsTests: aar.holdsTests };
  const jars: Jar[] = [];
  const folder = await cachedFolder('aars', aar.key, async (draft) => {
    await withZip(aar.path, aar.label, async (zip) => {
      for (const [i, name] of innerJars.entries()) writeFileSync(join(draft, `${i}.jar`), await zip.read(name));
    });
    checkUnchanged(aar);
  });
  for (const i of innerJars.keys()) jars.push(jarAt(join(folder, `${i}.jar`), role));
  const natives = await cachedJar(hashValue([aar.key, 'jni']), role, async () => {
    const entries: ZipEntries = new Map();
    await withZip(aar.path, aar.label, async (zip) => {
      for (const name of zip.names)
        if (name.startsWith('jni/')) entries.set(`lib/${name.slice(4)}`, await zip.read(name));
    });
    checkUnchanged(aar);
    return entries;
  });
  return [...jars, natives];
}
