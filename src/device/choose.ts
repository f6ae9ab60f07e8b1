// Which of the attached devices a command uses.
import { listDevices, serialOf, type ListedDevice } from '../adb/device-list.js';
import { runShell } from '../adb/shell.js';
import { DeviceError } from '../core/errors.js';
import { sleep } from '../core/time.js';
import { orVirtual } from '../core/virtual-home.js';
import type { DeviceChoice } from './options.js';

export interface ChosenDevices {
  ready: ListedDevice[];
  /** Why each of the other attached devices is left out of --all-devices. */
  leftOut: string[];
}

const POLL_MS = 250;

export async function chooseDevices(
  choice: DeviceChoice,
  signal: AbortSignal,
  onProgress: (message: string) => void,
): Promise<ChosenDevices> {
  if (choice.waitForDevice === 0) return pickDevices(await listDevices(), choice);
  const deadline = Date.now() + choice.waitForDevice * 1000;
  for (let attempt = 0; ; attempt++) {
    const listed = await listDevices();
    const isLast = Date.now() >= deadline;
    try {
      const chosen = await pickDevices(listed, choice);
      for (const { serial } of chosen.ready) await requireBooted(serial);
      if (chosen.leftOut.length === 0 || isLast) return chosen;
    } catch (error) {
      if (!(error instanceof DeviceError) || error instanceof SeveralDevicesError) throw error;
      if (isLast) throw new DeviceError(`${error.message}, after waiting ${choice.waitForDevice} s`, error.hint);
    }
    if (attempt === 0) onProgress('waiting for a device to boot');
    await sleep(POLL_MS);
    signal.throwIfAborted();
  }
}

class SeveralDevicesError extends DeviceError {}

/** The serials of the devices that the flags or `ANDROID_SERIAL` name. A name that fits none stays as it is. */
export async function namedSerials(listed: ListedDevice[], { serial, allDevices }: DeviceChoice): Promise<string[]> {
  const fromEnvironment = allDevices ? undefined : process.env.ANDROID_SERIAL;
  const names = serial.length > 0 ? serial : fromEnvironment ? [fromEnvironment] : [];
  return [...new Set(await Promise.all(names.map((name) => serialOf(name, listed))))];
}

async function pickDevices(listed: ListedDevice[], choice: DeviceChoice): Promise<ChosenDevices> {
  const { allDevices } = choice;
  const named = await namedSerials(listed, choice);
  if (named.length > 0) return { ready: await onceEach(named.map((name) => namedDevice(listed, name))), leftOut: [] };

  const ready = await onceEach(listed.filter((device) => device.state === 'device'));
  const others = listed.filter((device) => device.state !== 'device');
  if (ready.length === 0) throw others[0] ? unusable(others[0]) : noDevice();
  if (ready.length > 1 && !allDevices) {
    throw new SeveralDevicesError(
      `several devices are attached: ${ready.map((device) => device.serial).join(', ')}`,
      'choose with --serial or ANDROID_SERIAL, or use --all-devices',
    );
  }
  return { ready, leftOut: allDevices ? others.map((device) => unusable(device).message) : [] };
}

/**
 * adb connects to a paired phone over Wi-Fi by itself, so with a cable it is listed twice. The cable's entry bears the
 * phone's own serial, and is the one to keep. Cheap phones share a serial, and emulators from one snapshot a boot too.
 */
async function onceEach(devices: ListedDevice[]): Promise<ListedDevice[]> {
  if (devices.length < 2) return devices;
  const identify = async (device: ListedDevice): Promise<{ device: ListedDevice; own: string; identity: string }> => {
    const script = 'getprop ro.serialno; cat /proc/sys/kernel/random/boot_id';
    // A device that does not answer gets its error when it is put to work.
    const answer = await runShell({ serial: device.serial, trace: () => {} }, script, 2000).catch(() => undefined);
    const own = answer?.output.split('\n', 1).join().trim() ?? '';
    const isTelling = answer?.status === 0 && own !== '' && !own.startsWith('EMULATOR');
    return { device, own, identity: isTelling ? answer.output : device.serial };
  };
  const all = await Promise.all(devices.map(identify));
  return all.flatMap((each) => {
    const entries = all.filter(({ identity }) => identity === each.identity);
    return each === (entries.find(({ device, own }) => device.serial === own) ?? entries[0]) ? each.device : [];
  });
}

function namedDevice(listed: ListedDevice[], serial: string): ListedDevice {
  const device = listed.find((candidate) => candidate.serial === serial);
  if (device?.state === 'device') return device;
  throw device ? unusable(device) : unknownSerial(serial, listed);
}

export function noDevice(): DeviceError {
  return new DeviceError(
    'no device is attached',
    orVirtual('connect a phone with USB debugging on, or start an emulator'),
  );
}

export function unknownSerial(serial: string, listed: ListedDevice[]): DeviceError {
  const attached = listed.map((device) => device.serial).join(', ');
  return new DeviceError(
    `no device has the serial ${serial}`,
    attached ? `attached: ${attached}` : 'none is attached; for one on the network, run adb connect first',
  );
}

export function unusable({ serial, state }: ListedDevice): DeviceError {
  const hints = new Map([
    ['unauthorized', 'unlock it and accept the prompt to allow USB debugging'],
    ['no permissions', 'give this user access to it with a udev rule, then plug it in again'],
    ['offline', 'reconnect it (adb reconnect offline), or let it boot with --wait-for-device SECONDS'],
  ]);
  const problem = state === 'no permissions' ? 'gives adb no permissions' : `is ${state}`;
  return new DeviceError(`the device ${serial} ${problem}`, hints.get(state) ?? 'let it boot into Android');
}

/** An emulator takes shell commands long before its runtime is ready. */
async function requireBooted(serial: string): Promise<void> {
  const { output } = await runShell({ serial, trace: () => {} }, 'getprop sys.boot_completed', 5000);
  if (output.trim() !== '1') throw new DeviceError(`the device ${serial} has not finished booting`, 'wait longer');
}
