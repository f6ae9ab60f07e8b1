import { existsSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';

export const DEVELOPMENT_CACHE = join(homedir(), '.cache', 'artrun-development');

/** The folder of a conda-forge package, installed on first use; undefined where micromamba is missing. */
export async function condaPackage(name: string, version: string) {
  const prefix = join(DEVELOPMENT_CACHE, `${name}-${version}`);
  if (existsSync(prefix)) return prefix;
  if (which.sync('micromamba', { nothrow: true }) === null) return undefined;
  const draft = `${prefix}.${process.pid}`;
  await execa('micromamba', ['create', '-y', '--no-deps', '-p', draft, '-c', 'conda-forge', `${name}=${version}`]);
  if (!existsSync(prefix)) renameSync(draft, prefix);
  return prefix;
}
