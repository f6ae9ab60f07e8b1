// --virtual: the virtual device that ships with artrun, for the length of one command.
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline/promises';
import { execa } from 'execa';
import { listDevices } from '../adb/device-list.js';
import { askServer, serverAddress, type ServerAddress } from '../adb/server.js';
import { DeviceError } from '../core/errors.js';
import { isWebAddress } from '../core/option-spec.js';
import { packageFile } from '../core/package-root.js';
import { sleep, within } from '../core/time.js';
import { virtualDeviceHome } from '../core/virtual-home.js';
import { downloadArchive } from './virtual-archive.js';
import { runDeviceBuild } from './virtual-build.js';

export interface VirtualDevice {
  serial: string;
  stop: () => Promise<void>;
}

const script = (name: string): string => packageFile('virtual-device', name);

/** Does nothing where this artrun's device is already in place. */
export async function unpackVirtualDevice(archive: string, signal?: AbortSignal): Promise<void> {
  const recipe = await execa('bash', [script('build'), '--recipe']);
  const present = await readFile(join(virtualDeviceHome(), 'recipe'), 'utf8').catch(() => '');
  if (present.trim() === recipe.stdout) return;
  const folder = await mkdtemp(join(tmpdir(), 'artrun-archive-'));
  try {
    const file = isWebAddress(archive) ? join(folder, 'device.tar.gz') : archive;
    if (file !== archive) await downloadArchive(archive, file, signal);
    const unpacked = await execa('bash', [script('build'), '--unpack', file], { reject: false, cancelSignal: signal });
    signal?.throwIfAborted();
    if (unpacked.failed) throw scriptError(unpacked.stderr);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** `mayInstall` is asked before any system package is. */
export async function buildVirtualDevice(
  mayInstall: (packages: string[], signal?: AbortSignal) => Promise<boolean>,
  signal?: AbortSignal,
): Promise<void> {
  if (!(await execa('bash', [script('build'), '--check'], { reject: false })).failed) return;
  const missing = await execa('bash', [script('build'), '--missing-packages'], { reject: false, lines: true });
  signal?.throwIfAborted();
  if (missing.failed) throw scriptError(missing.stderr.join('\n'));
  if (missing.stdout.length > 0 && !(await mayInstall(missing.stdout, signal))) {
    signal?.throwIfAborted();
    throw new DeviceError(
      `building the virtual device needs these packages: ${missing.stdout.join(' ')}`,
      'install them, let artrun do so with --yes, or name a built device with --virtual-archive',
    );
  }
  const isBuilt = await runDeviceBuild(signal);
  signal?.throwIfAborted();
  if (!isBuilt) throw new DeviceError('the virtual device did not build', 'see the messages above');
}

export async function askOnTerminal(packages: string[], signal?: AbortSignal): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // The terminal is raw meanwhile, so Ctrl-C is a key, and no signal unless it is made one.
  terminal.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
  const closed = once(terminal, 'close').then(() => '');
  try {
    const question = `Building the virtual device needs these packages:\n  ${packages.join(' ')}\nInstall them? [y/N] `;
    return /^y/i.test(await Promise.race([terminal.question(question, { signal }).catch(() => ''), closed]));
  } finally {
    terminal.close();
  }
}

export async function startVirtualDevice(flags: string[] = [], port = 0): Promise<VirtualDevice> {
  // In a group of its own, so that Ctrl-C leaves it up while the run winds down; it still ends if artrun is killed.
  const command = ['--pdeathsig', 'TERM', 'bash', script('start'), ...flags, String(port)];
  const env = { DISCONNECT_FROM: socatAddress(serverAddress()) };
  const setpriv = join(virtualDeviceHome(), 'linux', 'bin', 'setpriv');
  const device = execa(setpriv, command, { env, stdin: 'ignore', reject: false, detached: true });
  const announced = once(device.stdout, 'data').then(([line]) => String(line).trim());
  const serial = await Promise.race([announced, device.then(() => undefined)]);
  if (serial === undefined) throw scriptError((await device).stderr);
  const stop = async (): Promise<void> => {
    device.kill();
    await within(5000, device);
  };
  try {
    await askServer(`host:connect:${serial}`);
    for (let tries = 0; tries < 200; tries++) {
      if ((await listDevices()).some((listed) => listed.serial === serial && listed.state === 'device')) {
        return { serial, stop };
      }
      await sleep(25);
    }
    throw new DeviceError(
      `the adb server cannot reach the virtual device at ${serial}`,
      'use a server on this machine',
    );
  } catch (error) {
    await stop();
    throw error;
  }
}

function socatAddress(server: ServerAddress): string {
  if ('path' in server) return `UNIX-CONNECT:${server.path}`;
  return `TCP:${isIPv6(server.host) ? `[${server.host}]` : server.host}:${server.port}`;
}

function scriptError(stderr: string): DeviceError {
  const [cause, ...advice] = stderr
    .replace(/^[^]*?^error: /m, '')
    .trim()
    .split('\n');
  return new DeviceError(cause || 'the virtual device failed', advice.join('\n').trim() || undefined);
}
