// Tells the files that artrun wrote from the user's, by how they start. Nothing else is ever replaced or deleted.
import { lstatSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ifPossible } from '../core/cache/disk.js';
import { UserError } from '../core/errors.js';
import { headOf } from '../core/file-blocks.js';
import { literalPattern } from '../core/literal-pattern.js';
import { CRASH_MARK, EVENT_LOG_MARK, LOGCAT_MARK } from './log-format.js';

const HEAD_BYTES = 1024;
const startingWith = (mark: string): RegExp => new RegExp(`^${literalPattern(mark)}`);

export const FORMATS = {
  events: startingWith(EVENT_LOG_MARK),
  logcat: startingWith(LOGCAT_MARK),
  crash: startingWith(CRASH_MARK),
  /** Coverage data, a trace or a heap dump. A run that is killed may leave it empty. */
  measured: /^(PK.{28}(sources\.json|classes-0\/|data\/)|\*version|SLOW|JAVA PROFILE|$)/s,
  junit: /^(<\?xml[^>]*>)?\s*<testsuites\b/,
  html: /<title>artrun (report|profile)</,
  jmhResult: /^\s*\[\s*(\]\s*$|\{.*"(jmhVersion|benchmark)")/s,
  jmhLog: /^# JMH version/m,
};

/** Whether `path` is a plain file that starts so, after any byte order mark. */
export function isOfFormat(path: string, format: RegExp): boolean {
  if (ifPossible(() => lstatSync(path))?.isFile() !== true) return false;
  return format.test(
    headOf(path, HEAD_BYTES)
      .toString('latin1')
      .replace(/^\xef\xbb\xbf/, ''),
  );
}

export function inTheWay(path: string, flag: string, kind: 'file' | 'folder'): UserError {
  return new UserError(
    `artrun did not write ${path}, and will not replace it`,
    kind === 'file'
      ? `${flag} names the file to write: give another, or delete this one`
      : `move it away, or give ${flag} another folder`,
  );
}

/** `names` are relative to `folder`. The folders that this leaves empty go too. */
export function removeFiles(folder: string, names: string[]): void {
  for (const name of names.map((each) => relative(folder, join(folder, each)))) {
    if (name.startsWith('..')) continue;
    rmSync(join(folder, name), { force: true });
    for (let rest = name; rest !== '.';) {
      rest = dirname(rest);
      if (!ifPossible(() => (rmdirSync(join(folder, rest)), true))) break;
    }
  }
}
