// The virtual device as an archive. test/long/bare-linux.long.ts runs one on a system that has only Node.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import { virtualDeviceHome } from '../../src/core/virtual-home.js';
import { smallApk } from '../fixtures/workflow/apks.js';
import { artrun, project } from '../support/cli.js';
import { hasVirtualDevice } from '../support/device.js';

async function pack(home) {
  const archive = join(project(), 'device.tar.gz');
  await execa('bash', [packageFile('virtual-device', 'build'), '--pack', archive], {
    env: { VIRTUAL_DEVICE_HOME: home },
  });
  return archive;
}

/** Serves the file as /device, and half of it as /cut. */
async function serve(file) {
  const bytes = readFileSync(file);
  const server = createServer(({ url }, response) => {
    if (url === '/device') return void response.end(bytes);
    if (url !== '/cut') return void response.writeHead(404).end();
    response.writeHead(200, { 'content-length': bytes.length });
    response.write(bytes.subarray(0, bytes.length / 2), () => response.destroy());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

const runIn = async (home, words, cwd = project()) =>
  artrun(['test', '--virtual', '--apk', await smallApk(), '-Dmood=happy', ...words], {
    cwd,
    env: { VIRTUAL_DEVICE_HOME: home },
  });

/** A small archive of this recipe, whose folder `change` alters before it is packed again. */
async function altered(change) {
  const recipe = readFileSync(join(virtualDeviceHome(), 'recipe'));
  const archive = await pack(project({ recipe, 'root/a': 'a', 'sdk/a': '', 'linux/a': '', 'licenses/a': '' }));
  const cwd = project();
  await execa('tar', ['-xf', archive], { cwd });
  writeFiles(cwd, change);
  await execa('tar', ['-czf', archive, '.'], { cwd });
  return archive;
}

describe.runIf(hasVirtualDevice)('--virtual-archive', () => {
  test(
    'from a URL in the config, the device runs, has its notices, and can be moved',
    { timeout: 600_000 },
    async () => {
      const archive = await pack(virtualDeviceHome());
      const sum = createHash('sha256').update(readFileSync(archive)).digest('hex');
      const cwd = project({
        'artrun.config.json': JSON.stringify({ virtualArchive: `${await serve(archive)}/device#sha256=${sum}` }),
      });
      const [home, moved] = [join(project(), 'home'), join(project(), "it's: $a folder")];
      const first = await runIn(home, [], cwd);
      expect([first.exitCode, first.stderr]).toEqual([0, expect.stringContaining('downloading')]);

      const sources = readFileSync(join(home, 'licenses/debian-sources.txt'), 'utf8');
      for (const name of ['android-platform-art', 'bubblewrap', 'glibc', 'socat'])
        expect(sources).toMatch(new RegExp(`^${name} \\S+$`, 'm'));

      renameSync(home, moved);
      const second = await runIn(moved, [], cwd);
      expect([second.exitCode, second.stderr]).toEqual([0, expect.not.stringContaining('downloading')]);
      const adb = await execa(join(moved, 'sdk/platform-tools/adb'), ['version'], { env: { LD_DEBUG: 'libs' } });
      expect(adb.stdout).toContain(`Installed as ${moved}/linux/bin/adb`);
      expect(adb.stderr).toMatch(/calling init: .*a folder\/linux\/.*libusb/);
    },
  );

  const cut = async () => {
    const archive = await altered({});
    writeFileSync(archive, readFileSync(archive).subarray(0, -6));
    return archive;
  };
  const foreign = async () => {
    const cwd = project({ notes: '' });
    await execa('tar', ['-czf', 'notes.tar.gz', 'notes'], { cwd });
    return join(cwd, 'notes.tar.gz');
  };
  const served = (path) => async () => (await serve(await altered({}))) + path;

  test.for([
    ['cannot read the archive', () => 'gone.tar.gz'],
    ['cut short', cut],
    ['no .tar.gz', smallApk],
    ['holds no virtual device', foreign],
    ['another version of artrun', () => altered({ recipe: 'other' })],
    ['do not match its checksum', () => altered({ 'root/a': 'b' })],
    ['/gone (status 404)', served('/gone?token=secret')],
    ['cannot download', served('/cut')],
    ['another checksum than its URL names', served(`/device#sha256=${'0'.repeat(64)}`)],
    ['URL is not valid', served('/device#sha256=abc')],
  ])('"%s" is an error that leaves the older device', async ([message, archive]) => {
    const home = project({ recipe: 'older', 'root/a': '', 'build.lock': '' });
    const { exitCode, stderr } = await runIn(home, ['--virtual-archive', await archive()]);
    expect([exitCode, stderr]).toEqual([3, expect.stringContaining(message)]);
    expect(stderr).not.toContain('secret');
    expect(readdirSync(home, { recursive: true }).sort()).toEqual(['build.lock', 'recipe', 'root', 'root/a']);
  });
});
