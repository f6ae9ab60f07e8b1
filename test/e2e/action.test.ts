// The Action's own steps, really run. GitHub's runner, and the actions that those steps use, are stand-ins.
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../scripts/support/toolchain.js';
import { packageVersion } from '../../src/core/package-root.js';
import { virtualDeviceHome } from '../../src/core/virtual-home.js';
import { launchChromium } from '../bench/html-report.js';
import { smallApk } from '../fixtures/workflow/apks.js';
import { project } from '../support/cli.js';
import { runAction } from '../support/composite-action.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';

const device = useDevice();
const FOLDER = "it's $a project";

async function job(env = {}, isCached = false) {
  const workspace = project({ [`${FOLDER}/tests.apk`]: readFileSync(await smallApk()) });
  const [artifacts, caches, dexCaches] = [project(), [], []];
  const note = (step, inputs) => void (inputs.path.endsWith('/entries') ? dexCaches : caches).push([step, inputs]);
  const actions = {
    'actions/upload-artifact': ({ name, path }) => cpSync(path, join(artifacts, name), { recursive: true }),
    'actions/cache/restore': (inputs) => {
      note('restore', inputs);
      return { 'cache-hit': String(isCached), 'cache-primary-key': inputs.key };
    },
    'actions/cache/save': (inputs) => note('save', inputs),
    'ReactiveCircus/android-emulator-runner': async ({ script }, env) => {
      for (const line of script.trim().split('\n'))
        await execa('sh', ['-c', line], { cwd: workspace, env: { ...env, ANDROID_SERIAL: device.serial } });
    },
  };
  const run = (inputs) => runAction({ 'working-directory': FOLDER, ...inputs }, { workspace, actions, env });
  return { run, workspace, artifacts, caches, dexCaches };
}

/** A PATH that starts with programs which only note their calls, and print what is given. */
function standIns(programs) {
  const folder = project({ calls: '' });
  for (const [name, body] of Object.entries(programs)) {
    const script = `#!/bin/sh\necho "${name} $*" >>'${folder}/calls'\n${body}\n`;
    chmodSync(writeFiles(folder, { [name]: script })[0], 0o755);
  }
  return { PATH: folder + delimiter + process.env.PATH, calls: () => readFileSync(join(folder, 'calls'), 'utf8') };
}

test.runIf(hasVirtualDevice)(
  'on the virtual device, a failure fails the job, and all is uploaded and cached',
  async () => {
    const { run, workspace, artifacts, caches } = await job();
    writeFiles(join(workspace, FOLDER), { 'artrun-reports/coverage/lcov.info': '' });
    const { hasFailed, log, outputs, summary } = await run({ device: 'virtual', args: '--apk tests.apk' });
    expect([hasFailed, outputs], log).toEqual([
      true,
      { status: '1', reports: join(workspace, FOLDER, 'artrun-reports') },
    ]);
    expect(log).toMatch(/^::error .*isHappy/m);
    expect(summary).toContain('isHappy');

    const recipe = readFileSync(join(virtualDeviceHome(), 'recipe'), 'utf8').trim();
    const entry = { path: virtualDeviceHome(), key: `artrun-virtual-device-${recipe}` };
    expect(caches).toEqual([
      ['restore', entry],
      ['save', entry],
    ]);

    const uploaded = join(artifacts, 'artrun-test-0');
    expect(readdirSync(uploaded).sort()).toEqual(['coverage', 'index.html', 'junit.xml', 'run']);
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(uploaded, 'index.html')).href);
    await page.getByText('isHappy').first().waitFor();
  },
);

test.runIf(hasVirtualDevice)('a cached device is not saved again, and later steps have artrun', async () => {
  const { run, artifacts, caches } = await job({}, true);
  const inputs = { device: 'virtual', args: '--apk tests.apk\n-Dmood=happy\n', 'artifact-name': '' };
  const { hasFailed, log, outputs, laterEnv } = await run(inputs);
  expect([hasFailed, outputs.status, caches.length, readdirSync(artifacts)], log).toEqual([false, '0', 1, []]);
  expect((await execa('artrun', ['--version'], { env: laterEnv })).stdout).toBe(packageVersion());
});

test.runIf(hasVirtualDevice)(
  "on GitHub's Ubuntu it allows namespaces, and with an archive it builds nothing",
  async () => {
    const { PATH, calls } = standIns({ sysctl: 'echo 1', sudo: '' });
    const { run, caches } = await job({ PATH, RUNNER_ENVIRONMENT: 'github-hosted', VIRTUAL_DEVICE_HOME: project() });
    const { log, outputs } = await run({ device: 'virtual', 'virtual-archive': 'tests.apk', args: '--apk tests.apk' });
    expect([outputs.status, caches], log).toEqual(['3', []]);
    expect(log).toContain('no .tar.gz');
    expect(calls()).toContain('sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0');
  },
);

test("artrun's cache is restored from an earlier commit's, and saved even after a failure", async () => {
  const { run, dexCaches } = await job({ ANDROID_SERIAL: device.serial, ARTRUN_CACHE_DIR: project() });
  const { hasFailed, log } = await run({ device: 'attached', args: '--apk tests.apk' });
  const [[, restored], [, saved]] = dexCaches;
  expect([hasFailed, saved], log).toEqual([true, { path: restored.path, key: 'artrun-dex-test-0-c0ffee' }]);
  expect(restored['restore-keys']).toMatch(/^artrun-dex-test-0-\n/);
  expect(readdirSync(saved.path)).toContain('plans');
});

test("for a level with a dot, the SDK's tools are replaced in place", async () => {
  const ANDROID_HOME = project();
  const update = '#!/bin/sh\nmkdir -p "$ANDROID_HOME/cmdline-tools/latest-2/new"';
  chmodSync(writeFiles(ANDROID_HOME, { 'cmdline-tools/latest/bin/sdkmanager': update })[0], 0o755);
  const { PATH } = standIns({ df: 'echo; echo disk 0 0 99999999', sudo: '[ "$1" != tee ] || cat', killall: '' });
  const { run } = await job({ PATH, ANDROID_HOME, RUNNER_ENVIRONMENT: 'github-hosted' });
  const { hasFailed, log } = await run({ 'api-level': '37.0', args: '--apk tests.apk -Dmood=happy' });
  const tools = readdirSync(join(ANDROID_HOME, 'cmdline-tools'), { recursive: true });
  expect([hasFailed, tools], log).toEqual([false, ['latest', 'latest/new']]);
});

test('arguments stay text, and a run that cannot start uploads no older report', async () => {
  const { run, workspace, artifacts } = await job({ ANDROID_SERIAL: device.serial });
  const mood = '$HOME `id` $(id); * ${{ github.job }} "é"';
  const first = await run({ device: 'attached', args: `--apk tests.apk '-Dmood=${mood}'`, 'artifact-name': 'first' });
  expect(first.log).toContain(mood);
  expect(existsSync(join(workspace, FOLDER, 'artrun-reports', 'junit.xml'))).toBe(true);

  const second = await run({ device: 'attached', args: '--no-such-flag', 'artifact-name': 'second' });
  expect([second.hasFailed, second.outputs.status]).toEqual([true, '2']);
  expect(readdirSync(join(artifacts, 'second'), { recursive: true }).join()).not.toMatch(/junit|html/);
  expect(readFileSync(join(artifacts, 'second', 'run', 'events.jsonl'), 'utf8')).not.toContain('run-started');
});

test.for([
  ['github-hosted', 1, /^df .*\nsudo rm .*\nsudo tee .*\nsudo udevadm .*\nsudo udevadm .*\nkillall .*\n$/],
  ['github-hosted', 99, /^df .*\nsudo tee .*\nsudo udevadm .*\nsudo udevadm .*\nkillall .*\n$/],
  ['self-hosted', 1, /^$/],
])("the emulator's steps on a %s runner with %i GB free", async ([kind, gigabytes, expected]) => {
  const df = `echo; echo disk 0 0 ${gigabytes << 20}`;
  const { PATH, calls } = standIns({ df, sudo: '[ "$1" != tee ] || cat', killall: 'exit 1' });
  const { run } = await job({ PATH, RUNNER_ENVIRONMENT: kind });
  const isHappy = gigabytes > 1;
  const { hasFailed, log, outputs } = await run({ args: `--apk tests.apk -Dmood=${isHappy ? 'happy' : 'sad'}` });
  expect([hasFailed, outputs.status, calls()], log).toEqual([
    !isHappy,
    isHappy ? '0' : '1',
    expect.stringMatching(expected),
  ]);
});

test.for([
  [{ device: 'phone' }, 'device must be'],
  [{ 'api-level': '30 31' }, 'api-level must be'],
  [{ target: "it's" }, 'target must be'],
  [{ args: "--class 'A" }, 'quote that is not closed'],
  [{ 'working-directory': 'gone' }, 'names no folder'],
  [{ reports: '..' }, 'a folder of its own'],
  [{ reports: 'a\nb' }, 'a line break'],
  [{ reports: 'tests.apk' }, 'cannot be made'],
])('%j is refused before anything starts', async ([inputs, message]) => {
  const { run, artifacts } = await job();
  const { hasFailed, log, outputs } = await run(inputs);
  expect([hasFailed, outputs.status, readdirSync(artifacts)]).toEqual([true, '', []]);
  expect(log.trim()).toMatch(new RegExp(`^::error title=artrun::.*${message}.*$`));
});

test('an old Node is a clear error', async () => {
  const { PATH } = standIns({ node: '[ "$1" = --version ] && echo v18.0.0' });
  const { log } = await (await job({ PATH })).run({ device: 'attached' });
  expect(log).toContain('needs Node 20.19 or later, and this is v18.0.0');
});
