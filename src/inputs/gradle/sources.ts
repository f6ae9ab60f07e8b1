// The files of a Gradle build whose change calls for a rebuild.
import { dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { foldersUpFrom, isFile, isFolder } from '../../build/files.js';

export const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const ROOT_FILES = [...SETTINGS, 'gradle.properties', 'gradle/libs.versions.toml', 'buildSrc/src'];

/** Of every module of the build, since any of them may be a dependency. */
export interface GradleSources {
  sources: string[];
  buildFolders: string[];
  includedBuilds: string[];
}

export function sourcesOf(root: string, build: GradleSources): string[] {
  const outputs = new Set(build.buildFolders);
  const aboveOutputs = new Set([...outputs].flatMap(foldersUpFrom));
  const rootFiles = ROOT_FILES.map((name) => join(root, name));
  const all = [...build.sources, ...rootFiles, ...build.includedBuilds.flatMap(sourcesIn)];
  const sources = new Set(all.filter((path) => !aboveOutputs.has(path) && (isFile(path) || isFolder(path))));
  const isCovered = (path: string): boolean =>
    foldersUpFrom(dirname(path)).some((outer) => sources.has(outer) || outputs.has(outer));
  return [...sources].filter((path) => !isCovered(path));
}

/** Gradle does not show the modules of an included build to the build that includes it. */
function sourcesIn(build: string): string[] {
  const ignore = ['**/build/**', '**/src/**', '**/node_modules/**'];
  const buildFiles = globSync('**/build.gradle{,.kts}', { cwd: build, ignore, deep: 5, absolute: true });
  return buildFiles.flatMap((path) => [resolve(path), resolve(dirname(path), 'src')]);
}
