// The GitHub Actions job for a project.
import { foldersUpFrom } from '../../build/files.js';
import { ApiLevel } from '../../core/api-levels.js';
import { existsSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Project } from './detect-project.js';
import { template } from './template.js';

/** What the Android Gradle plugin needs. */
const MIN_JAVA_VERSION = 17;

const MIN_SDK = /\bminSdk(?:Version)?[ =(]+(\d+)/g;
const JAVA_VERSION =
  /(?:JavaLanguageVersion\.of\(|jvmToolchain\(|JavaVersion\.VERSION_|<(?:maven\.compiler\.)?(?:release|source)>|<java\.version>)(\d+)/g;

/** GitHub reads workflows only at the root of a repository, which the project may lie below. */
export function repositoryOf(folder: string): string {
  return foldersUpFrom(folder).find((parent) => existsSync(join(parent, '.git'))) ?? folder;
}

export function workflowText(project: Project, source: string, folder: string, repository: string): string {
  const highest = (pattern: RegExp, least: number): number =>
    Math.max(least, ...[...project.buildScripts.matchAll(pattern)].map(([, number]) => Number(number)));
  const minSdk = highest(MIN_SDK, ApiLevel.junit5);
  const oldest = minSdk === ApiLevel.lackingEmulator ? minSdk + 1 : minSdk;
  return template('workflow.yml', {
    SOURCE: source,
    FOLDER: relative(repository, folder).replaceAll(sep, '/') || '.',
    API_LEVELS: oldest < ApiLevel.newestEmulator ? [oldest, ApiLevel.newestEmulator] : [oldest],
    JAVA_VERSION: highest(JAVA_VERSION, MIN_JAVA_VERSION),
  });
}
