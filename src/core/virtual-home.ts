import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where `virtual-device/build` puts the device; that script has the same rule. */
export function virtualDeviceHome(): string {
  const { VIRTUAL_DEVICE_HOME, XDG_CACHE_HOME } = process.env;
  return resolve(VIRTUAL_DEVICE_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'artrun-virtual-device'));
}

export function canRunVirtualDevice(): boolean {
  return process.platform === 'linux' && process.arch === 'x64';
}

/** `advice`, and the offer of the virtual device where it runs. */
export function orVirtual(advice: string): string {
  return canRunVirtualDevice() ? `${advice}; or add --virtual, which needs no phone, emulator or adb` : advice;
}
