import type { DeviceTraits } from '../core/device-traits.js';
import type { DeviceSession } from './session.js';

/** Apart from the probe, since few runs need them. */
export async function traitsOf(session: DeviceSession): Promise<DeviceTraits> {
  const answer = await session.ask('getprop ro.build.version.codename; getprop ro.hardware');
  const [codeName = '', hardware = ''] = answer.split('\n');
  return { apiLevel: session.facts.apiLevel, codeName, hardware };
}
