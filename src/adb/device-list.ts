import { DeviceError } from '../core/errors.js';
import { askServer } from './server.js';

export interface ListedDevice {
  serial: string;
  /** `device` if it is usable; otherwise such as `offline`, `unauthorized` or `no permissions (...)`. */
  state: string;
  model?: string;
}

const STATES =
  'device|offline|unauthorized|authorizing|connecting|recovery|sideload|bootloader|rescue|detached|host|unknown|no permissions';
/** A serial may hold spaces, so the state is found by its words. */
const LINE = new RegExp(`^(.+?)\\s+(${STATES})(?= |$)(.*)`);

export async function listDevices(): Promise<ListedDevice[]> {
  return parseDeviceList(await askServer('host:devices-l'));
}

/** adb also knows a device by its host alone, `usb:PATH`, `model:NAME` and more, so its server is asked about those. */
export async function serialOf(name: string, listed: ListedDevice[]): Promise<string> {
  if (listed.some(({ serial }) => serial === name)) return name;
  return askServer(`host-serial:${name}:get-serialno`).catch((error: unknown) => {
    if (!(error instanceof DeviceError)) throw error;
    if (!error.message.includes('more than one')) return name;
    throw new DeviceError(`${name} fits several devices`, `attached: ${listed.map(({ serial }) => serial).join(', ')}`);
  });
}

export function parseDeviceList(text: string): ListedDevice[] {
  return text.split('\n').flatMap((line) => {
    const [, serial, state, details = ''] = LINE.exec(line.trimEnd()) ?? [];
    if (serial === undefined || state === undefined) return [];
    const model = / model:(\S+)/.exec(details)?.[1];
    return [{ serial, state, ...(model === undefined ? {} : { model }) }];
  });
}
