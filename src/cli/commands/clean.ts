import { clearCache } from '../../core/cache/eviction.js';
import { DeviceError } from '../../core/errors.js';
import { megabytes } from '../../core/words.js';
import { chooseDevices } from '../../device/choose.js';
import { trimDeviceCache } from '../../device/device-cache.js';
import { DEVICE_CACHE, DEVICE_HOME, DEVICE_RUNS, DeviceSession } from '../../device/session.js';
import { adbDevice } from '../one-device.js';
import { printMessage } from '../output.js';
import { readSettings, type Arguments } from '../settings.js';

export async function cleanCommand(argv: Arguments): Promise<number> {
  const { options } = await readSettings(argv);
  const { freedBytes, keptBytes } = clearCache();
  printMessage(`freed ${megabytes(freedBytes)} on this machine`, process.stdout);
  if (keptBytes > 0)
    printMessage(`note: ${megabytes(keptBytes)} stay, which a build is using or which cannot be removed`);
  const isNamed = options.serial.length > 0 || (Boolean(process.env.ANDROID_SERIAL) && !options.allDevices);
  const choice = { serial: options.serial, allDevices: !isNamed, waitForDevice: 0 };
  const choosing = chooseDevices(choice, new AbortController().signal, () => {});
  const chosen = await choosing.catch((error: unknown) => {
    if (isNamed || !(error instanceof DeviceError)) throw error;
    printMessage(`no device was cleaned: ${error.message}`);
  });
  for (const { serial } of chosen?.ready ?? []) {
    const session = await DeviceSession.open(adbDevice(serial, options));
    try {
      const kilobytes = await trimDeviceCache(session, -1);
      await session.ask(`cd /; rmdir ${DEVICE_CACHE} ${DEVICE_RUNS} ${DEVICE_HOME}`); // Unless a run is using them.
      printMessage(`freed ${megabytes(kilobytes * 1024)} on ${serial}`, process.stdout);
    } finally {
      await session.close();
    }
  }
  return 0;
}
