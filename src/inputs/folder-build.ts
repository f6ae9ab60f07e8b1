// Without inputs, a command takes the Maven or Gradle build of its folder.
import { join } from 'node:path';
import { foldersUpFrom, isFile, isInside } from '../build/files.js';
import { hasInputs, type InputOptions } from './options.js';

const GRADLE_FILES = ['settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'];

/** A folder with both builds is taken for Gradle's. */
export function buildToolOf(folder: string): 'gradle' | 'maven' | undefined {
  if (GRADLE_FILES.some((name) => isFile(join(folder, name)))) return 'gradle';
  return isFile(join(folder, 'pom.xml')) ? 'maven' : undefined;
}

/** It looks as far up as `projectFolder`. */
export function withFolderBuild<Options extends InputOptions>(
  options: Options,
  projectFolder: string,
  start = process.cwd(),
): Options {
  if (hasInputs(options)) return options;
  for (const folder of [start, ...foldersUpFrom(start).filter((above) => isInside(projectFolder, above))]) {
    const tool = buildToolOf(folder);
    if (tool) return { ...options, [tool]: [folder] };
  }
  return options;
}
