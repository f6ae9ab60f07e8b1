// The JVM gets a copy of the project's files, as a device does, so that no test can change the user's own.
import { copyFileSync, cpSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { unlessGone, type ProjectFiles } from '../../core/project-files.js';

/** Returns the class path with the copies in the place of the module's class folders. */
export function copyProject(
  { files, folders, resourceRoots }: ProjectFiles,
  to: string,
  classPath: string[],
): string[] {
  const copies = new Map(resourceRoots.map(({ path, name }) => [path, join(to, name)]));
  // Whole, since on a JVM the classes lie beside their resources.
  for (const [path, copy] of copies) cpSync(path, copy, { recursive: true, dereference: true });
  for (const name of folders) mkdirSync(join(to, name), { recursive: true });
  const isCopied = (name: string): boolean => resourceRoots.some((root) => name.startsWith(`${root.name}/`));
  for (const { path, name } of files) if (!isCopied(name)) unlessGone(() => copyFileSync(path, join(to, name)));
  return classPath.map((path) => copies.get(path) ?? path);
}
