// Devices for the end-to-end tests.
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { afterAll, beforeAll, inject, vi } from 'vitest';
import { startVirtualDevice } from '../../src/device/virtual.js';

/** False where the tests run on an attached device or emulator, of which there is one and no control. */
export const hasVirtualDevice = inject('attachedSerial') === undefined;

/** A fresh virtual device; the caller stops it. The files under `overlay` replace the device's. */
export function startDevice({ locked = false, port = 0, overlay = '' } = {}) {
  return startVirtualDevice([...(locked ? ['--locked'] : []), ...(overlay ? ['--overlay', overlay] : [])], port);
}

/** A device for the tests of one file or one `describe`: a fresh virtual one, or else the attached one. */
export function useDevice({ locked = false } = {}) {
  const device = { serial: '', shell: (command: string) => adbShell(device.serial, command) };
  let stop = async () => {};
  beforeAll(async () => {
    if (hasVirtualDevice) ({ serial: device.serial, stop } = await startDevice({ locked }));
    else device.serial = inject('attachedSerial')!;
  });
  afterAll(() => stop());
  return device;
}

export async function adbShell(serial: string, command: string) {
  return (await execa(inject('adb'), ['-s', serial, 'shell', command], { timeout: 30_000, reject: false })).stdout;
}

/** The VMs, log readers, children of tests and run folders that are on a device. */
export async function leftovers(serial: string) {
  const listing = await adbShell(serial, 'ps -A -o S,ARGS; find /data/local/tmp/artrun/runs -mindepth 1 2>/dev/null');
  return listing.split('\n').filter((line) => /^[^Z] +(\S*(dalvikvm|app_process)|logcat|sleep 30)|^\/data/.test(line));
}

/** Waits for the script that a run leaves to prepare the next one, which pauses between its calls of dex2oat. */
export function untilCompiled(serial: string) {
  const isIdle = async () => (await adbShell(serial, "grep -l 'compiler-filte[r]' /proc/*/cmdline 2>/dev/null")) === '';
  const staysIdle = async () => (await isIdle()) && (await setTimeout(200, true)) && isIdle();
  return vi.waitUntil(staysIdle, { timeout: 130_000, interval: 200 });
}
