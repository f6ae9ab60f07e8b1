// The README's install command, under the oldest and the newest Node, and each npm that they can run.
import { readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { builtOnce } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { smallApk } from '../fixtures/workflow/apks.js';
import { copyOfCheckout, gitUrl } from '../fixtures/workflow/checkout.js';
import { project } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();

async function pathWith(node, npm) {
  const nodes = await builtOnce(['node', node], async (draft) => {
    await execa('micromamba', ['create', '-qy', '-p', join(draft, 'env'), '-c', 'conda-forge', `nodejs=${node}`]);
  });
  const npms = await builtOnce(['npm', npm], async (draft) => {
    await execa('npm', ['install', '--prefix', draft, `npm@${npm}`]);
  });
  return [join(npms, 'node_modules', '.bin'), join(nodes, 'env', 'bin'), process.env.PATH].join(delimiter);
}

test.for([
  ['20.19', '10'],
  ['20.19', '11'],
  ['26', '12'],
])('Node %s with npm %s installs it from a git URL and from a tarball', async ([node, npm]) => {
  const cwd = project({ 'tests.apk': readFileSync(await smallApk()) });
  // npm's own settings for a running script would choose the outer npm and Node.
  const outer = Object.entries(process.env).filter(([name]) => !/^(npm_|NODE$|GITHUB_ACTIONS$)/.test(name));
  const env = { ...Object.fromEntries(outer), PATH: await pathWith(node, npm), npm_config_prefer_offline: 'true' };
  const run = async (program, words, folder = cwd) =>
    (await execa(program, words, { cwd: folder, env, extendEnv: false })).stdout;
  expect(await run('sh', ['-c', 'node -v; npm -v'])).toMatch(new RegExp(`^v${node}\\..*\\n${npm}\\.`));

  const checkout = copyOfCheckout();
  symlinkSync(packageFile('node_modules'), join(checkout, 'node_modules'));
  const tarball = (await run('npm', ['pack', '--pack-destination', cwd], checkout)).split('\n').at(-1);
  for (const source of [await gitUrl(), `./${tarball}`]) {
    const prefix = project();
    await run('npm', ['install', '--global', '--allow-git=all', '--prefix', prefix, source]);
    const words = ['test', '-s', device.serial, '--apk', 'tests.apk', '-Dmood=happy'];
    expect(await run(join(prefix, 'bin', 'artrun'), words)).toMatch(/^4 passed/);
  }
});
