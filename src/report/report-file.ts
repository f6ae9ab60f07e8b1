// Writing a file that the user named.
import { mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ifPossible } from '../core/cache/disk.js';
import { messageOf, UserError } from '../core/errors.js';
import { FORMATS, inTheWay, isOfFormat } from '../events/own-files.js';

const FORMAT_BY_FLAG = {
  '--junit': FORMATS.junit,
  '--html': FORMATS.html,
  '--result': FORMATS.jmhResult,
  '-rff': FORMATS.jmhResult,
  '-o': FORMATS.jmhLog,
};
/** What these lead to is the user's to redirect. */
const STREAM = /^\/(dev\/(std(out|err)$|fd\/)|proc\/self\/fd\/)/;

export type ReportFlag = keyof typeof FORMAT_BY_FLAG;

export function writeReportFile(file: string, flag: ReportFlag, content: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  } catch (error) {
    throw new UserError(`cannot write ${file} (${messageOf(error)})`, `give ${flag} a file in a writable folder`);
  }
}

/** Fails before the tests run rather than after, and leaves no earlier report to be taken for a killed run's. */
export function claimReportFile(file: string, flag: ReportFlag): void {
  const stats = STREAM.test(file) ? undefined : ifPossible(() => statSync(file));
  const isFree = !stats?.isFile() || stats.size === 0;
  if (!isFree && !ifPossible(() => isOfFormat(realpathSync(file), FORMAT_BY_FLAG[flag]))) {
    throw inTheWay(file, flag, 'file');
  }
  writeReportFile(file, flag, '');
}

export function isSameFile(a: string, b: string): boolean {
  const real = (path: string): string => ifPossible(() => realpathSync.native(path)) ?? resolve(path);
  return real(a) === real(b);
}
