// npm's `prepare`: builds dist/ when the package is packed, or installed from a git URL. Plain JavaScript, since it
// may run before tsx is there.
import { execFileSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const { env } = process;
const node = (...words) => execFileSync(process.execPath, words, { stdio: ['ignore', 2, 2] });

// To build a git clone, npm runs `npm install` in it, and passes --global on. That installs none of the clone's tools.
if (!existsSync(join('node_modules', 'tsx'))) {
  const local = ['--global=false', '--location=project', `--prefix=${process.cwd()}`];
  node(env.npm_execpath, 'ci', ...local, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
node('--import', 'tsx', join('scripts', 'build.ts'), '--types');

// A global install keeps no record of its source, which `artrun init` wants. npm names the git URL and commit here.
const origin = env._PACOTE_NO_PREPARE_?.split('\n').at(-1);
if (origin) writeFileSync(join('dist', 'origin.txt'), origin.replace(/^(git\+https?:\/\/)[^/]*@/i, '$1'));

// It also puts a link to the clone where the outer install is about to unpack the package, and the clone is deleted.
// The outer install would be unpacking dependencies there meanwhile, which is why package.json bundles them.
if (env._PACOTE_NO_PREPARE_ && env.npm_config_global_prefix) {
  const folder = join(
    env.npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    'artrun',
  );
  if (existsSync(folder) && lstatSync(folder).isSymbolicLink() && realpathSync(folder) === realpathSync('.')) {
    rmSync(folder);
    mkdirSync(folder);
  }
}
