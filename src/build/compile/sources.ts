// Reads what --src names: Java and Kotlin sources, and the resources beside them.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { cacheRoot } from '../../core/cache.js';
import { UserError } from '../../core/errors.js';
import { finishHash, startHash } from '../../core/hash.js';
import { isFile, isFolder, labelOf, listFiles } from '../files.js';
import { packResources } from '../class-path/folder-jars.js';
import type { Jar } from '../jar.js';
import type { Build } from '../request.js';

export interface Source {
  path: string;
  text: string;
  hash: string;
  /** Named on its own rather than found in a folder. */
  isLoose: boolean;
}

export interface SourceTree {
  label: string;
  java: Source[];
  kotlin: Source[];
  resources: Jar[];
}

const SOURCE = /\.(java|kt)$/;
/** Hidden files, editors' backups, and what a javac run by hand has left. */
const CLUTTER = /^\.|^#.*#$|~$|___jb_(tmp|old)___$|^node_modules$|\.class$/;

export async function readSourceTree(request: Build): Promise<SourceTree> {
  const { src, outputs = [] } = request;
  const written = new Set([...outputs, cacheRoot()]);
  const isLooseByPath = new Map<string, boolean>();
  const resources: Jar[] = [];
  for (const root of new Set(src)) {
    if (isFolder(root)) {
      const files = listFiles(root, (path) => CLUTTER.test(basename(path)) || written.has(path));
      for (const [name, path] of files) {
        if (SOURCE.test(name) && files.delete(name)) isLooseByPath.set(path, false);
      }
      resources.push(...(await packResources(files, { label: labelOf(root), holdsTests: true })));
    } else if (!isFile(root)) {
      throw new UserError(`no file or folder ${labelOf(root)} for --src`, 'check the path');
    } else if (SOURCE.test(root)) {
      isLooseByPath.set(root, true);
    } else {
      throw new UserError(`${labelOf(root)} is not a .java or .kt file`, 'pass jars and classes with --classpath');
    }
  }
  const sources: Source[] = [];
  for (const [path, isLoose] of isLooseByPath) {
    if (basename(path) !== 'module-info.java') sources.push(await readSource(path, isLoose));
  }
  const garbled = sources.find(({ text }) => text.includes('\uFFFD'));
  if (garbled)
    request.onProgress(`${labelOf(garbled.path)} reads as having U+FFFD in it: save it as UTF-8 if it is not`);
  const label = src.map(labelOf).join(', ');
  if (src.length > 0 && sources.length === 0 && resources.length === 0) {
    throw new UserError(`no .java or .kt file in ${label}`, 'check the path; compiled classes go with --classpath');
  }
  const endingIn = (extension: string): Source[] => sources.filter(({ path }) => path.endsWith(extension));
  return { label, java: endingIn('.java'), kotlin: endingIn('.kt'), resources };
}

export async function readSource(path: string, isLoose: boolean): Promise<Source> {
  const bytes = readFileSync(path);
  const text = (await import('../../core/text.js')).decodeText(bytes);
  return { path, text, hash: finishHash(startHash().update(bytes)), isLoose };
}
