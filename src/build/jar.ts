// Every input becomes jars of class files and resources, which are then examined, compiled against and dexed alike.
import { join } from 'node:path';
import { cachedFolder } from '../core/cache.js';
import { hashFile } from '../core/hash.js';
import { withZip } from '../core/zip.js';
import { isIgnoredClass, pathOfClass } from './class-file.js';
import { changedWhileBuilding } from './files.js';
import { oldestVariants } from './multi-release.js';
import { writeZip, type ZipEntries } from './zip-writer.js';

export interface Jar {
  path: string;
  /** Stands for its content. */
  key: string;
  label: string;
  holdsTests: boolean;
  /** The class folder that it is a part of. */
  folder?: string;
  /** Set if artrun wrote it, so that it cannot change. */
  isCached?: boolean;
}

export type JarRole = Pick<Jar, 'label' | 'holdsTests' | 'folder'>;

export const DEX_ENTRY = /^classes(\d*)\.dex$/;
const MANIFEST = 'META-INF/MANIFEST.MF';
const SIGNATURE = /^META-INF\/([^/]+\.(SF|RSA|DSA|EC)|SIG-[^/]*)$/i;

export function isSignature(name: string): boolean {
  return SIGNATURE.test(name);
}

export function isUsers(jar: Jar): boolean {
  return jar.holdsTests || jar.folder !== undefined;
}

export function jarAt(path: string, role: JarRole): Jar {
  return { ...role, path, key: hashFile(path) };
}

export async function cachedJar(
  key: string,
  role: JarRole,
  entries: () => Promise<ZipEntries> | ZipEntries,
): Promise<Jar> {
  const folder = await cachedFolder('jars', key, async (draft) => {
    await writeZip(join(draft, 'classes.jar'), await entries(), { compress: false });
  });
  return { ...role, path: join(folder, 'classes.jar'), key, isCached: true };
}

/** As on the JVM, a class file that is not where its name says is only data. */
export async function readJar(jar: Jar): Promise<{ classes: ZipEntries; resources: ZipEntries }> {
  const classes: ZipEntries = new Map();
  const resources: ZipEntries = new Map();
  await withZip(jar.path, jar.label, async (zip) => {
    const manifest = zip.has(MANIFEST) ? (await zip.read(MANIFEST)).toString() : '';
    for (const [name, entry] of oldestVariants(zip.names, manifest)) {
      if (isIgnoredClass(name) || isSignature(name) || DEX_ENTRY.test(name)) continue;
      const content = await zip.read(entry);
      (name.endsWith('.class') && pathOfClass(content) === name ? classes : resources).set(name, content);
    }
  });
  checkUnchanged(jar);
  return { classes, resources };
}

export function checkUnchanged(jar: Jar): void {
  if (!jar.isCached && hashFile(jar.path) !== jar.key) throw changedWhileBuilding(jar.path);
}
