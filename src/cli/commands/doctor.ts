import { listDevices } from '../../adb/device-list.js';
import { ExitStatus } from '../../core/errors.js';
import { namedSerials, noDevice, unknownSerial } from '../../device/choose.js';
import { openConsole } from '../../report/terminal/console.js';
import { visibleMessage } from '../../report/visible-text.js';
import { gapOf, type Finding } from '../doctor/finding.js';
import { checkDevice } from '../doctor/device-checks.js';
import { checkHost } from '../doctor/host-checks.js';
import { interruptSignal } from '../interrupt.js';
import { adbDevice } from '../one-device.js';
import type { Options } from '../option-table.js';
import { readSettings, type Arguments } from '../settings.js';
import { withDevice } from '../with-device.js';

/** Status 3 if no device can run tests, and 1 if a deep check fails; every other gap only limits what artrun can do. */
export async function doctorCommand(argv: Arguments): Promise<number> {
  const { options, flags } = await readSettings(argv);
  // Not the config's, since the doctor is also for a machine on which the virtual device does not start.
  return withDevice({ ...options, virtual: flags.virtual ?? false }, (placed) => examine(placed, argv.deep === true));
}

async function examine(options: Options, isDeep: boolean): Promise<number> {
  const console = await openConsole();
  const { bold, green, yellow } = console.colors;
  const print = (heading: string, findings: Finding[]): void => {
    const lines = findings.flatMap(({ subject, state, gap }) => [
      `  ${gap ? yellow('gap') : green('ok ')}  ${visibleMessage(`${subject}: ${state}`)}`,
      ...(gap ? [`         prevents: ${gap.prevents}`, `         to mend: ${gap.mend}`].map(visibleMessage) : []),
    ]);
    console.out([bold(visibleMessage(heading)), ...lines].join('\n'));
  };
  print('This machine', await checkHost());

  const attached = await listDevices().catch(() => []);
  const named = await namedSerials(attached, { ...options, allDevices: false });
  if (named.length + attached.length === 0) print('Devices', [gapOf('device', 'running any test', noDevice())]);
  const usable: string[] = [];
  const serials = new Set(named.length > 0 ? named : attached.map((device) => device.serial));
  for (const serial of serials) {
    const device = attached.find((candidate) => candidate.serial === serial);
    if (device === undefined) {
      print(`Device ${serial}`, [gapOf('connection', 'using it at all', unknownSerial(serial, attached))]);
      continue;
    }
    const { findings, isUsable } = await checkDevice(device, adbDevice(serial, options));
    print(`Device ${serial}`, findings);
    if (isUsable) usable.push(serial);
  }
  if (usable.length === 0) return ExitStatus.noDevice;
  if (!isDeep) return ExitStatus.passed;
  const { checkDeeply } = await import('../doctor/deep/deep.js');
  const signal = interruptSignal();
  let isSound = usable.length === serials.size;
  for (const serial of usable) isSound = (await checkDeeply(adbDevice(serial, options), console, signal)) && isSound;
  return isSound ? ExitStatus.passed : ExitStatus.failed;
}
