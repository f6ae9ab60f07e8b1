// A packed device in a root of Debian 13 that has only Node, with no network, for a user who is not root.
import { chmodSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/core/package-root.js';
import { smallApk } from '../fixtures/workflow/apks.js';
import { project } from '../support/cli.js';
import { hasVirtualDevice } from '../support/device.js';

const SCRIPT = `set -e
  artrun() { node /artrun/dist/artrun.cjs "$@"; }
  echo "user $(id -u), with: $(command -v adb bwrap socat java cc || true)."
  artrun test --apk /tests.apk || true
  artrun test --virtual --virtual-archive /device.tar.gz --apk /tests.apk -Dmood=happy
  read -r serial < <(exec bash /artrun/virtual-device/start 0 2>/dev/null)
  ~/.cache/artrun-virtual-device/sdk/platform-tools/adb connect "$serial"
  artrun doctor --deep --serial "$serial"`;

test.runIf(hasVirtualDevice)('the archive runs tests, and passes doctor --deep', async () => {
  const root = project();
  const mirror = process.env.VIRTUAL_DEVICE_MIRROR ?? [];
  await execa('mmdebstrap', ['--quiet', '--variant=apt', 'trixie', '-'].concat(mirror), {
    buffer: { stdout: false },
  }).pipe('tar', ['-xo', '--exclude=./dev/*', '-C', root]);
  for (const path of ['dist', 'virtual-device', 'package.json', 'src/java', 'node_modules'])
    cpSync(packageFile(path), join(root, 'artrun', path), { recursive: true, dereference: true });
  cpSync(process.execPath, join(root, 'usr/bin/node'));
  cpSync(await smallApk(), join(root, 'tests.apk'));
  await execa('bash', [packageFile('virtual-device', 'build'), '--pack', join(root, 'device.tar.gz')]);
  chmodSync(root, 0o755);

  const asUser = process.getuid() === 0 ? ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'] : [];
  const mounts = ['--ro-bind', root, '/', '--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp', '--tmpfs', '/home'];
  const settings = ['--clearenv', '--setenv', 'HOME', '/home', '--setenv', 'PATH', '/usr/bin', '--chdir', '/home'];
  const words = [
    ...asUser,
    'bwrap',
    '--unshare-all',
    '--die-with-parent',
    ...mounts,
    ...settings,
    'bash',
    '-c',
    SCRIPT,
  ];
  const { exitCode, all } = await execa('env', words, { all: true, reject: false });
  expect(exitCode, all).toBe(0);
  expect(all).toMatch(/^user [1-9]\d*, with: \.\n[^]*add --virtual[^]*\n4 passed[^]*\| debugger +\| ok/);
});
