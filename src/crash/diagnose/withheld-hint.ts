import { posix } from 'node:path';
import { labelOf } from '../../build/files.js';
import type { Failure } from '../../core/failure.js';
import type { ModuleFiles } from '../../core/project-files.js';
import { hostCommand } from '../../core/shell-quote.js';

const DENIED = /EACCES|Permission denied|AccessDeniedException/;

/** For a test that has met the placeholder of a file that stays on the host. */
export function withheldHint({ trace }: Failure, { project, workingFolder }: ModuleFiles): string | undefined {
  const lines = trace.split('\n').filter((line) => DENIED.test(line));
  if (lines.length === 0) return undefined;
  const named = project.withheld
    .map((file) => ({ ...file, near: posix.relative(`/${workingFolder}`, `/${file.name}`) }))
    .filter(({ name, near }) => lines.some((line) => line.includes(name) || line.includes(near)));
  const [file] = named.sort((a, b) => b.name.length - a.name.length);
  if (file === undefined) return undefined;
  const flag = hostCommand(['--push', `${labelOf(file.path)}:${file.near}`]);
  return `${file.name} stays on this machine, since ${file.reason}; to send it, add ${flag}`;
}
