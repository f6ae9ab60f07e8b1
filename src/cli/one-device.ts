import type { AdbDevice } from '../adb/device.js';
import { UserError } from '../core/errors.js';
import { chooseDevices } from '../device/choose.js';
import type { Options } from './option-table.js';
import { printMessage } from './output.js';

export function adbDevice(serial: string, { verbose }: Options): AdbDevice {
  return { serial, trace: (command) => void (verbose && printMessage(`${serial}$ ${command}`)) };
}

/** The device of a command that reads from one. */
export async function oneDevice(options: Options): Promise<AdbDevice> {
  const { ready } = await chooseDevices({ ...options, allDevices: false }, new AbortController().signal, printMessage);
  if (ready[0] === undefined || ready.length > 1)
    throw new UserError('this command takes one device', 'give one --serial');
  return adbDevice(ready[0].serial, options);
}
