// What about a device spoils figures.
import { sleep, unlessAborted } from '../core/time.js';
import { isVirtualDevice } from '../core/virtual-model.js';
import { DEVICE_CACHE, DEVICE_RUNS, type DeviceSession } from '../device/session.js';
import { EMULATORS } from '../plan/android/filters.js';

/** A little over what src/device/compile.ts gives the dex2oat that a run leaves behind. */
const MAX_WAIT_FOR_DEX2OAT_MS = 130_000;
const POLL_MS = 500;
/** From `PowerManager.THERMAL_STATUS_NONE` on. */
const THERMAL_STATES = ['none', 'light', 'moderate', 'severe', 'critical', 'emergency', 'shutdown'];
const HOT_BATTERY_TENTHS = 400;
const CPU_FOLDERS = '/sys/devices/system/cpu/cpu[0-9]*/cpufreq';

/** The brackets keep the pattern from finding itself. A command line has the script's line ends in it. */
const COMPILING = `for f in $(grep -l 'compiler-filte[r]' /proc/[0-9]*/cmdline); do grep -q ${DEVICE_CACHE}/ $f && echo compiling; done`;

/** Each part may be missing or forbidden on a device, and then says nothing. */
function conditionsScript({ pid }: DeviceSession): string {
  return `{
echo "hardware $(getprop ro.hardware)"; echo "qemu $(getprop ro.kernel.qemu)$(getprop ro.boot.qemu)"
dumpsys thermalservice | grep 'Thermal Status'; dumpsys battery | grep temperature
echo "saver $(settings get global low_power)"
for c in ${CPU_FOLDERS}; do read -r now <$c/scaling_max_freq && read -r top <$c/cpuinfo_max_freq && echo "clock $now $top"; done
for r in ${DEVICE_RUNS}/[0-9]*; do [ \${r##*/} != ${pid} -a -d /proc/\${r##*/} ] && echo another run; done
${COMPILING}
} 2>/dev/null`;
}

/** The texts hold no readings, so that a condition which lasts is told once. */
export function warningsIn(answer: string, model: string): string[] {
  const numberAfter = (label: RegExp): number => Number(label.exec(answer)?.[1] ?? 0);
  const isVirtual = isVirtualDevice({ model });
  const isEmulator = EMULATORS.includes(/^hardware (\S+)/m.exec(answer)?.[1] ?? '') || /^qemu 1/m.test(answer);
  const thermal = numberAfter(/Thermal Status: (\d+)/);
  const isCapped = [...answer.matchAll(/^clock (\d+) (\d+)/gm)].some(([, now, top]) => Number(now) < Number(top));
  return [
    isVirtual && "this is the virtual device, an ART 11 on this machine's processor: a phone's figures will differ",
    isEmulator && "this is an emulator, which shares its host's processor: a phone's figures will differ",
    thermal > 0 && `the device is throttled (thermal status ${THERMAL_STATES[thermal] ?? thermal}): let it cool`,
    numberAfter(/^\s*temperature: (\d+)/m) >= HOT_BATTERY_TENTHS &&
      `the device is hot, with its battery at ${HOT_BATTERY_TENTHS / 10} °C or more: let it cool`,
    /^saver 1/m.test(answer) && 'Battery Saver is on, which slows the processor: turn it off',
    isCapped && !isVirtual && "the processor's clock is held below its top speed, by heat or to save power",
    /^another run/m.test(answer) && 'another artrun is using the device, and takes time from the benchmarks',
    /^compiling/m.test(answer) && 'dex2oat is compiling for another run, and takes time from the benchmarks',
  ].filter((warning) => warning !== false);
}

export async function warningsFor(session: DeviceSession, model: string): Promise<string[]> {
  return warningsIn(await session.ask(conditionsScript(session)), model);
}

/** A run of tests leaves dex2oat at work for the next one. */
export async function awaitQuiet(session: DeviceSession, signal: AbortSignal, onWait: () => void): Promise<void> {
  const isCompiling = async (): Promise<boolean> => (await session.ask(`{ ${COMPILING}; } 2>/dev/null`)) !== '';
  if (!(await isCompiling())) return;
  onWait();
  const deadline = Date.now() + MAX_WAIT_FOR_DEX2OAT_MS;
  do await unlessAborted(signal, sleep(POLL_MS));
  while (Date.now() < deadline && (await isCompiling()));
}
