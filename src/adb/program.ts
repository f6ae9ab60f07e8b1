// The adb program, which artrun needs only to start the server.
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { DeviceError } from '../core/errors.js';
import { sdkRoots } from '../core/sdk-roots.js';
import { orVirtual, virtualDeviceHome } from '../core/virtual-home.js';

export function findAdb(): string {
  // The virtual device's adb is old, so it is only for a machine that has no other.
  const last = join(virtualDeviceHome(), 'sdk', 'platform-tools');
  const ofSdks = sdkRoots().map((root) => join(root, 'platform-tools'));
  const path = [...ofSdks.filter((folder) => folder !== last), process.env.PATH ?? '', last].join(delimiter);
  const adb = which.sync('adb', { path, nothrow: true });
  if (adb !== null) return adb;
  throw new DeviceError(
    'no adb server is running, and adb is neither in an Android SDK nor on the PATH',
    orVirtual(
      "install the SDK's platform-tools (Debian: apt install adb; macOS: brew install android-platform-tools), or set ANDROID_HOME",
    ),
  );
}

export async function startServer(port: number): Promise<void> {
  const result = await execa(findAdb(), ['-P', String(port), 'start-server'], {
    // With a host in them, even localhost, adb takes the server for a remote one and will not start it.
    env: { ADB_SERVER_SOCKET: undefined, ANDROID_ADB_SERVER_ADDRESS: undefined },
    timeout: 30_000,
    reject: false,
  });
  if (result.failed) {
    throw new DeviceError(`adb could not start its server on port ${port}`, result.stderr || result.shortMessage);
  }
}
