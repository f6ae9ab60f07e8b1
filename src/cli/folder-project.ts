// Without inputs, `artrun test` and `artrun list` take the Maven or Gradle build of their folder.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { hasInputs } from '../inputs/load-modules.js';
import type { Options } from './option-table.js';

const BUILD_FILES = ['pom.xml', 'settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'];

export async function withFolderProject(
  options: Options,
  folder: string,
  onNote: (note: string) => void,
): Promise<Options> {
  if (hasInputs(options) || !BUILD_FILES.some((name) => existsSync(join(folder, name)))) return options;
  const { detectProject } = await import('./init/detect-project.js');
  const { inputs, notes } = detectProject(folder);
  notes.forEach(onNote);
  const absolute = (paths: string[] = []): string[] => paths.map((path) => resolve(folder, path));
  return { ...options, maven: absolute(inputs.maven), gradle: absolute(inputs.gradle) };
}
