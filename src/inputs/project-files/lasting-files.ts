// The project's files that every checkout has alike: not the logs, reports and caches that a job leaves among them.
import { basename, dirname } from 'node:path';
import { foldersUpFrom } from '../../build/files.js';
import type { ModuleFiles, ProjectFile } from '../../core/project-files.js';
import { EVENT_LOG_FILE } from '../../events/log-format.js';
import { FORMATS, isOfFormat } from '../../events/own-files.js';
import { isRepository, untrackedIn } from './git.js';

export async function lastingFiles(modules: ModuleFiles[]): Promise<ProjectFile[]> {
  const { roots = [], files = [], unwatched = [] } = modules[0]?.project ?? {};
  const resources = modules.flatMap(({ resourceRoots }) => [...resourceRoots.values()]);
  const untracked = await Promise.all(roots.flatMap(({ path }) => (isRepository(path) ? untrackedIn(path) : [])));
  const ofRuns = files.filter(({ path }) => [EVENT_LOG_FILE, 'jacoco.exec'].includes(basename(path)));
  const passing = new Set([...unwatched, ...untracked.flat(), ...ofRuns.map(({ path }) => dirname(path))]);
  for (const { path } of roots) passing.delete(path);
  const isReport = (path: string): boolean =>
    path.endsWith('.log') ||
    (/\.(xml|html)$/.test(path) && [FORMATS.junit, FORMATS.html].some((it) => isOfFormat(path, it)));
  const isPassing = (path: string): boolean => foldersUpFrom(path).some((it) => passing.has(it)) || isReport(path);
  return files.filter(({ name, path }) => resources.some((top) => name.startsWith(`${top}/`)) || !isPassing(path));
}
