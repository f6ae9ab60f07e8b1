// `init` without --from: where this copy of artrun came from, if a job could get it there too.
import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { isInside } from '../../build/files.js';
import { UserError } from '../../core/errors.js';
import { installSource, type InstallSource } from './install-source.js';

interface Lock {
  packages?: Record<string, { resolved?: unknown } | undefined>;
}

/** A query may hold a token, and a loopback address means another machine in a job. */
const NOT_TO_COMMIT = /\?|^git\+file:|[/@](localhost|127(\.\d+){3}|\[::1\])[:/]/i;
const GITHUB_BY_SSH = /^(?:git\+)?(?:ssh:\/\/)?git@github\.com[:/](.+?)(?:\.git)?(?=#)/;

export function ownSource(packageFolder: string, repository: string): InstallSource | undefined {
  for (const find of [fromLock, fromBuild, fromCheckout]) {
    const origin = find(resolve(packageFolder));
    const source = origin === undefined ? undefined : fitForJob(origin, repository);
    if (source === undefined) continue;
    const note = `the job installs ${source.spec}, where this artrun came from; --from names another place`;
    return { ...source, notes: [note, ...source.notes] };
  }
  return undefined;
}

function fitForJob(origin: string, repository: string): InstallSource | undefined {
  if (NOT_TO_COMMIT.test(origin)) return undefined;
  if (origin.startsWith('file:') && !isInside(repository, origin.slice('file:'.length))) return undefined;
  // npm records any GitHub URL as SSH, for which a job has no key. The short form tries HTTPS first.
  const spec = origin.replace(/^((?:git\+)?https?:\/\/)[^/]*@/i, '$1').replace(GITHUB_BY_SSH, 'github:$1');
  if (/:\/\/[^/@]*:[^/]*@/.test(spec)) return undefined;
  try {
    return installSource(spec, repository, repository);
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** npm's record of a project's dependencies. */
function fromLock(packageFolder: string): string | undefined {
  const modules = dirname(packageFolder);
  let resolved: unknown;
  try {
    const lock = JSON.parse(readFileSync(join(modules, '.package-lock.json'), 'utf8')) as Lock;
    resolved = lock.packages?.[`node_modules/${basename(packageFolder)}`]?.resolved;
  } catch {
    return undefined; // A global install has none, nor has that of another package manager.
  }
  if (typeof resolved !== 'string') return undefined;
  return resolved.replace(/^file:(.*)/s, (_, path: string) => `file:${resolve(dirname(modules), path)}`);
}

/** What scripts/prepare.mjs noted when npm built the package from a git URL. */
function fromBuild(packageFolder: string): string | undefined {
  const file = join(packageFolder, 'dist', 'origin.txt');
  return existsSync(file) ? readFileSync(file, 'utf8') : undefined;
}

/** A clone, at a commit that its remote has. */
function fromCheckout(packageFolder: string): string | undefined {
  // Otherwise git would answer for the user's project, in whose node_modules the package lies.
  if (!existsSync(join(packageFolder, '.git'))) return undefined;
  const git = (...words: string[]): string => {
    const { failed, stdout } = execaSync('git', words, { cwd: packageFolder, reject: false, timeout: 10_000 });
    return failed ? '' : stdout;
  };
  const url = git('config', '--get', 'remote.origin.url');
  if (url === '' || git('for-each-ref', '--count=1', '--contains=HEAD', 'refs/remotes/origin') === '') return undefined;
  return `${url.replace(/^(?=(https?|file):)/, 'git+')}#${git('rev-parse', 'HEAD')}`;
}
