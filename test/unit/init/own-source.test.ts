// The job that `artrun init` writes without --from. Real installs are in test/e2e/install.test.ts.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { initProject } from '../../../src/cli/init/init.js';
import { scratch } from '../report/sample-run.js';

async function sourceOfJob(files, packageFolder?: string) {
  const folder = scratch();
  writeFiles(folder, { '.git/HEAD': '', ...files });
  packageFolder ??= join(folder, 'node_modules', 'artrun');
  await initProject({ folder, force: false, ide: [], packageFolder });
  const workflow = join(folder, '.github', 'workflows', 'artrun.yml');
  return existsSync(workflow) ? parse(readFileSync(workflow, 'utf8')).env.ARTRUN_SOURCE : undefined;
}

test.each([
  ['git+https://example.com/artrun.git#abc', 'git+https://example.com/artrun.git#abc'],
  ['git+https://me:token@example.com/artrun.git#abc', 'git+https://example.com/artrun.git#abc'],
  ['git+ssh://git@github.com/team/artrun.git#abc', 'github:team/artrun#abc'],
  ['https://example.com/artrun.tgz', 'https://example.com/artrun.tgz'],
  ['file:tools/artrun.tgz', './tools/artrun.tgz'],
  ['file:../artrun.tgz', undefined],
  ['file:tools/artrun', undefined],
  ['git+file:///home/me/artrun#abc', undefined],
  ['git+ssh://me:token@example.com/artrun.git#abc', undefined],
  ['https://example.com/artrun.tgz?token=1', undefined],
  ['http://localhost:4873/artrun.tgz', undefined],
  [7, undefined],
])('a dependency that npm resolved to %j gives %j', async (resolved, spec) => {
  const lock = JSON.stringify({ packages: { 'node_modules/artrun': { resolved } } });
  expect(await sourceOfJob({ 'node_modules/.package-lock.json': lock })).toBe(spec);
});

test('a package that npm built from a git URL knows it, even beside a damaged lock file', async () => {
  const origin = 'git+https://example.com/artrun.git#abc';
  const files = { 'node_modules/.package-lock.json': '{', 'node_modules/artrun/dist/origin.txt': origin };
  expect(await sourceOfJob(files)).toBe(origin);
});

test('a clone gives its remote and commit, once the remote has that commit', async () => {
  const clone = scratch();
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  const git = async (...words) => (await execa('git', [...author, ...words], { cwd: clone })).stdout;
  await git('init');
  await git('commit', '--allow-empty', '-m', 'Start');
  await git('remote', 'add', 'origin', 'https://example.com/artrun');
  expect(await sourceOfJob({}, clone)).toBeUndefined();

  await git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  expect(await sourceOfJob({}, clone)).toBe(`git+https://example.com/artrun#${await git('rev-parse', 'HEAD')}`);
  expect(await sourceOfJob({}, join(clone, 'node_modules', 'artrun'))).toBeUndefined();

  await git('remote', 'set-url', 'origin', scratch());
  expect(await sourceOfJob({}, clone)).toBeUndefined();
});
