import { listDevices, type ListedDevice } from '../../adb/device-list.js';
import { runShell } from '../../adb/shell.js';
import { parseProbe, PROBE_SCRIPT } from '../../device/probe.js';
import { aligned } from '../../report/terminal/table.js';
import type { Arguments } from '../settings.js';

const PROBE_TIMEOUT_MS = 5000;

interface DescribedDevice extends ListedDevice {
  apiLevel?: number;
  abis?: string[];
}

export async function devicesCommand(argv: Arguments): Promise<number> {
  const devices = await Promise.all((await listDevices()).map(describe));
  if (argv.json) process.stdout.write(`${JSON.stringify({ devices }, null, 2)}\n`);
  else if (devices.length === 0) process.stderr.write('no device is attached\n');
  else process.stdout.write(table(devices));
  return 0;
}

async function describe(device: ListedDevice): Promise<DescribedDevice> {
  if (device.state !== 'device') return device;
  const probe = await runShell({ serial: device.serial, trace: () => {} }, PROBE_SCRIPT, PROBE_TIMEOUT_MS).catch(
    () => undefined,
  );
  if (probe === undefined) return device;
  const { apiLevel, abis } = parseProbe(probe.output);
  return { ...device, apiLevel, abis };
}

function table(devices: DescribedDevice[]): string {
  const heading = ['SERIAL', 'STATE', 'MODEL', 'API', 'ABIS'];
  const cells = devices.map(({ serial, state, model = '', apiLevel, abis = [] }) => [
    serial,
    state,
    model,
    String(apiLevel ?? ''),
    abis.join(','),
  ]);
  return `${aligned([heading, ...cells], () => false).join('\n')}\n`;
}
