// --virtual: the virtual device that ships with artrun, for the length of one command.
import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { createInterface } from 'node:readline/promises';
import { execa } from 'execa';
import { listDevices } from '../adb/device-list.js';
import { askServer, serverAddress, type ServerAddress } from '../adb/server.js';
import { DeviceError } from '../core/errors.js';
import { packageFile } from '../core/package-root.js';
import { sleep, within } from '../core/time.js';
import { runDeviceBuild } from './virtual-build.js';

export interface VirtualDevice {
  serial: string;
  stop: () => Promise<void>;
}

const script = (name: string): string => packageFile('virtual-device', name);

/** `mayInstall` is asked before any system package is. */
export async function buildVirtualDevice(
  mayInstall: (packages: string[], signal?: AbortSignal) => Promise<boolean>,
  signal?: AbortSignal,
): Promise<void> {
  if (process.platform !== 'linux' || process.arch !== 'x64') {
    throw new DeviceError(
      'the virtual device runs only on Debian 12 for x86-64',
      'attach a phone or start an emulator',
    );
  }
  if (!(await execa('bash', [script('build'), '--check'], { reject: false })).failed) return;
  const missing = await execa('bash', [script('build'), '--missing-packages'], { reject: false, lines: true });
  signal?.throwIfAborted();
  if (missing.failed) throw scriptError(missing.stderr.join('\n'));
  if (missing.stdout.length > 0 && !(await mayInstall(missing.stdout, signal))) {
    signal?.throwIfAborted();
    throw new DeviceError(
      `the virtual device needs these Debian packages: ${missing.stdout.join(' ')}`,
      'install them, or let artrun do so with --yes',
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
    const question = `The virtual device needs these Debian packages:\n  ${packages.join(' ')}\nInstall them? [y/N] `;
    return /^y/i.test(await Promise.race([terminal.question(question, { signal }).catch(() => ''), closed]));
  } finally {
    terminal.close();
  }
}

export async function startVirtualDevice(flags: string[] = [], port = 0): Promise<VirtualDevice> {
  // In a group of its own, so that Ctrl-C leaves it up while the run winds down; it still ends if artrun is killed.
  const command = ['--pdeathsig', 'TERM', 'bash', script('start'), ...flags, String(port)];
  const env = { DISCONNECT_FROM: socatAddress(serverAddress()) };
  const device = execa('setpriv', command, { env, stdin: 'ignore', reject: false, detached: true });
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
  const [cause = 'the virtual device failed', ...advice] = stderr.trim().split('\n');
  return new DeviceError(cause.replace(/^error: /, ''), advice.join('\n').trim() || undefined);
}
