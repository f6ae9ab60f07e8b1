// Sets a machine up for the demo or the tests, and says what it installs before it does.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { listDevices } from '../../src/adb/device-list.js';
import { DeviceError, messageOf, UserError } from '../../src/core/errors.js';
import { packageFile } from '../../src/core/package-root.js';
import { canRunVirtualDevice } from '../../src/core/virtual-home.js';
import { runDeviceBuild } from '../../src/device/virtual-build.js';

/** Debian's packages, by the program that shows whether they are there. */
export type Tools = Record<string, string>;

export const BUILD_TOOLS: Tools = { javac: 'default-jdk-headless', mvn: 'maven' };
export const TEST_TOOLS: Tools = {
  ...BUILD_TOOLS,
  adb: 'adb',
  bwrap: 'bubblewrap',
  mmdebstrap: 'mmdebstrap',
  cc: 'gcc libc6-dev',
  readelf: 'binutils',
  'llvm-symbolizer': 'llvm',
  chromium: 'chromium',
  xmllint: 'libxml2-utils',
  git: 'git',
  wast2json: 'wabt',
  // Debian's plain cargo is too old for the crate of the Wasm spec tests.
  cargo: 'cargo-web',
};

const DEVICE_BUILD = packageFile('virtual-device', 'build');
const OWN_PROGRAMS = join(homedir(), '.cache', 'artrun-development', 'bin');
const MICROMAMBA = 'https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64';

process.env.PATH = `${process.env.PATH}${delimiter}${OWN_PROGRAMS}`;

export function isDebian12(): boolean {
  const release = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  return process.arch === 'x64' && /^VERSION_CODENAME=bookworm$/m.test(release);
}

/** `ANDROID_SERIAL`, else the first usable device. Having no adb counts as having no device. */
export async function attachedSerial(): Promise<string | undefined> {
  const devices = await listDevices().catch((error: unknown) => {
    if (canRunVirtualDevice()) return [];
    throw error;
  });
  return process.env.ANDROID_SERIAL || devices.find(({ state }) => state === 'device')?.serial;
}

export async function requireAttachedSerial(): Promise<string> {
  const serial = await attachedSerial();
  if (serial !== undefined) return serial;
  throw new DeviceError(
    'no device is attached, and this system cannot be set up to use the virtual one here',
    'start an emulator, or attach a phone with USB debugging on',
  );
}

/** It installs packages on Debian 12, and for the virtual device wherever there is apt. Elsewhere it names what is missing. */
export async function setUp(tools: Tools, needsVirtualDevice: boolean): Promise<void> {
  const missing = Object.entries(tools).filter(([program]) => isMissing(program));
  const mayInstall = isDebian12() || (needsVirtualDevice && !isMissing('apt-get'));
  if (!mayInstall && missing.length > 0) {
    const programs = missing.map(([program]) => program).join(', ');
    throw new UserError(`these programs are not on the PATH: ${programs}`, 'install them, and run this again');
  }
  const ofDevice = needsVirtualDevice ? (await execa('bash', [DEVICE_BUILD, '--missing-packages'])).stdout : '';
  const packages = [...new Set([...missing.map(([, names]) => names), ofDevice].join(' ').match(/\S+/g))];
  const needsMicromamba = needsVirtualDevice && isMissing('micromamba');
  const needsBuild = needsVirtualDevice && (await execa('bash', [DEVICE_BUILD, '--check'], { reject: false })).failed;
  const steps = [
    packages.length > 0 && `packages, with apt-get as root: ${packages.join(' ')}`,
    needsMicromamba && `micromamba, from its makers into ${OWN_PROGRAMS}; it fetches the debugging agent`,
    (needsBuild || needsMicromamba) && "the virtual device, with a debugging agent from conda-forge's OpenJDK 8",
  ].filter(Boolean);
  if (steps.length === 0) return;
  console.error(`Setting up. This installs:\n${steps.map((step) => `  - ${step}`).join('\n')}`);
  if (packages.length > 0) await installPackages(packages);
  if (needsMicromamba) await installMicromamba();
  if (needsVirtualDevice && !(await runDeviceBuild()))
    throw new UserError('the virtual device did not build', 'see the messages above');
}

function isMissing(program: string): boolean {
  return which.sync(program, { nothrow: true }) === null;
}

async function installPackages(packages: string[]): Promise<void> {
  const install = ['install', '-y', '--no-install-recommends', ...packages];
  const isRoot = process.getuid?.() === 0;
  if (!isRoot && isMissing('sudo')) {
    throw new UserError('there is no sudo to install packages with', `as root, run: apt-get ${install.join(' ')}`);
  }
  const aptGet = ['DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', '-o', 'DPkg::Lock::Timeout=300'];
  for (const words of [['update'], install]) {
    await execa(isRoot ? 'env' : 'sudo', [...(isRoot ? [] : ['env']), ...aptGet, ...words], { stdio: 'inherit' });
  }
}

async function installMicromamba(): Promise<void> {
  try {
    const response = await fetch(MICROMAMBA, { signal: AbortSignal.timeout(120_000) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    const program = Buffer.from(await response.arrayBuffer());
    mkdirSync(OWN_PROGRAMS, { recursive: true });
    writeFileSync(join(OWN_PROGRAMS, 'micromamba'), program, { mode: 0o755 });
  } catch (error) {
    console.error(`warning: micromamba did not download (${messageOf(error)}); debugging needs it on the PATH`);
  }
}
