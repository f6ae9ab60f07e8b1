import { DeviceError, UserError } from '../core/errors.js';
import { canRunVirtualDevice } from '../core/virtual-home.js';
import type { Options } from './option-table.js';

/** Under --virtual, `use` gets the serial of a virtual device that lasts as long as it does. */
export async function withDevice<T>(
  options: Options,
  use: (options: Options) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  if (!options.virtual) return use({ ...options, allDevices: options.allDevices || options.eachDevice });
  if (options.serial.length > 0 || options.allDevices) {
    throw new UserError('--virtual starts a device of its own', 'leave out --serial and --all-devices');
  }
  if (!canRunVirtualDevice()) {
    throw new DeviceError('the virtual device runs only on Linux for x86-64', 'attach a phone or start an emulator');
  }
  const { askOnTerminal, buildVirtualDevice, startVirtualDevice, unpackVirtualDevice } =
    await import('../device/virtual.js');
  if (options.virtualArchive) await unpackVirtualDevice(options.virtualArchive, signal);
  else await buildVirtualDevice(options.yes ? () => Promise.resolve(true) : askOnTerminal, signal);
  const device = await startVirtualDevice();
  try {
    return await use({ ...options, serial: [device.serial] });
  } finally {
    await device.stop();
  }
}
