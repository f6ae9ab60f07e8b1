// Under the Gradle plugin each module and variant is a run of its own, and must not replace another's coverage.
import { basename, join, relative } from 'node:path';
import { isInside } from '../build/files.js';
import { handoverFor } from '../inputs/gradle/handover.js';

/** The task starts artrun in its module's folder. */
export function coverageFolderOfTask(folder: string, projectFolder: string): string {
  const module = process.cwd();
  const handed = handoverFor(module);
  if (handed === undefined) return folder;
  const own = isInside(module, folder) ? '' : relative(projectFolder, module) || basename(module);
  return join(folder, own, 'variant' in handed ? handed.variant : '');
}
