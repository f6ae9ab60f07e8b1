// artrun as users get it: installed outside the checkout, and run with no JDK or SDK.
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFiles } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { smallApk } from '../fixtures/workflow/apks.js';
import { withoutTools } from '../fixtures/workflow/bare-machine.js';
import { copyOfCheckout, gitUrl } from '../fixtures/workflow/checkout.js';
import { project } from '../support/cli.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';

const device = useDevice();
// Each test builds the package, and packs its dependencies.
vi.setConfig({ testTimeout: 600_000 });

const NPM_SETTINGS = {
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_allow_git: 'all',
};
const npm = (cwd, ...words) => execa('npm', words, { cwd, env: NPM_SETTINGS });
const OUTSIDE_ACTIONS = { GITHUB_ACTIONS: undefined };

const API_USER = `import { runTests, type Verdict } from 'artrun';
const verdicts: Verdict[] = [];
// @ts-expect-error: the options have types.
export const wrong = () => runTests({ retries: 'two' });
export const timed = () => runTests({ timeout: '2m', globalTimeout: 600 });
for await (const event of runTests({ apk: 'tests.apk', serial: 'SERIAL', class: ['MathTest'] })) {
  if (event.type === 'test-finished') verdicts.push(event.result.verdict);
}
console.log(verdicts.join());`;

async function install(source) {
  const cwd = project({ 'package.json': '{ "private": true }', 'tests.apk': readFileSync(await smallApk()) });
  await npm(cwd, 'install', source);
  const artrun = (words, options = { env: OUTSIDE_ACTIONS }) =>
    execa(join(cwd, 'node_modules/.bin/artrun'), words, { cwd, reject: false, ...options });
  return { cwd, artrun };
}

async function expectMainJob({ cwd, artrun }) {
  const words = ['test', '-s', device.serial, '--apk', 'tests.apk', '--junit', 'junit.xml', '--html', 'index.html'];
  const { exitCode, stdout } = await artrun(words, withoutTools());
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/MoodTest#isHappy[^]*\n3 passed, 1 failed/)]);
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8').match(/<testcase /g)).toHaveLength(4);
  expect(readFileSync(join(cwd, 'index.html'), 'utf8')).toMatch(/^<!doctype html>/i);
}

test('from `npm pack`: the main job, the typed API and --virtual', async () => {
  const [checkout, folder] = [copyOfCheckout(), project()];
  symlinkSync(packageFile('node_modules'), join(checkout, 'node_modules'), 'junction');
  const tarball = (await npm(checkout, 'pack', '--pack-destination', folder)).stdout.split('\n').at(-1);
  rmSync(checkout, { recursive: true });
  const installed = await install(join(folder, tarball));
  await expectMainJob(installed);

  const { cwd, artrun } = installed;
  writeFiles(cwd, { 'user.mts': API_USER.replace('SERIAL', device.serial) });
  const compiler = [packageFile('node_modules/typescript/bin/tsc'), '--strict', '--module', 'nodenext', 'user.mts'];
  expect((await execa(process.execPath, compiler, { cwd, reject: false })).stdout).toBe('');
  expect((await execa(process.execPath, ['user.mjs'], { cwd, ...withoutTools() })).stdout).toBe('passed');

  if (!hasVirtualDevice) return;
  // Packing must keep the device's sources as they are, or this would build it anew.
  await execa('bash', [join(cwd, 'node_modules/artrun/virtual-device/build'), '--check']);
  const virtual = await artrun(['test', '--virtual', '--apk', 'tests.apk', '-Dmood=happy']);
  expect([virtual.exitCode, virtual.stdout]).toEqual([0, expect.stringMatching(/^4 passed/)]);
});

test('from a git URL: the main job', async () => {
  await expectMainJob(await install(await gitUrl()));
});

test('from a git URL with --global: the main job, and a job from that URL', async () => {
  const [prefix, cwd] = [project(), project({ 'tests.apk': readFileSync(await smallApk()) })];
  // A job could use this URL, and here git reads a local folder in its place.
  const url = 'https://example.com/artrun.git';
  vi.stubEnv('GIT_CONFIG_KEY_0', `url.${(await gitUrl()).replace('git+', '')}.insteadOf`);
  vi.stubEnv('GIT_CONFIG_VALUE_0', url);
  vi.stubEnv('GIT_CONFIG_COUNT', '1');
  onTestFinished(() => void vi.unstubAllEnvs());
  await npm(cwd, 'install', '--global', '--prefix', prefix, `git+${url}`);
  const artrun = (words, options) => execa(join(prefix, 'bin/artrun'), words, { cwd, reject: false, ...options });
  await expectMainJob({ cwd, artrun });

  await artrun(['init'], {});
  const workflow = readFileSync(join(cwd, '.github/workflows/artrun.yml'), 'utf8');
  expect(workflow).toMatch(/ARTRUN_SOURCE: "git\+https:\/\/example.com\/artrun.git#[0-9a-f]{40}"/);
});
