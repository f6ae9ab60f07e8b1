// How many VMs run at once on a device, and whether more would pay.
import { roomOn, vmsCarried } from '../../device/capacity.js';
import type { DeviceSession } from '../../device/session.js';
import type { TestModule } from '../feature.js';

/** Less is not worth a line of the summary. */
const TELLING_GAIN = { ms: 3000, share: 0.25 };

/** By module. A build's forks are for the host, so the device may get fewer. */
export async function lanesOn(session: DeviceSession, modules: TestModule[]): Promise<Map<TestModule['id'], number>> {
  const lanes = new Map<TestModule['id'], number>();
  for (const { id, options } of modules) {
    const { jobs, forks = 1, heap } = options;
    const wanted = jobs === 'auto' ? Infinity : forks;
    if (wanted > 1) lanes.set(id, Math.min(wanted, vmsCarried(await roomOn(session), heap)));
    else lanes.set(id, Number(jobs));
  }
  return lanes;
}

/** `durations` are the recorded milliseconds of the classes that one VM is about to run. */
export async function adviceOnJobs(session: DeviceSession, durations: number[], heap: string): Promise<string[]> {
  const total = durations.reduce((sum, ms) => sum + ms, 0);
  const longest = durations.reduce((most, ms) => Math.max(most, ms), 0);
  const isTelling = (gain: number): boolean => gain >= Math.max(TELLING_GAIN.ms, total * TELLING_GAIN.share);
  if (!isTelling(total - longest)) return [];
  const vms = vmsCarried(await roomOn(session), heap);
  const gain = total - Math.max(longest, total / vms);
  const [saved, all] = [gain, total].map((ms) => Math.round(ms / 1000));
  return isTelling(gain) ? [`--jobs auto would save about ${saved} of ${all} s, with ${vms} VMs at once`] : [];
}
