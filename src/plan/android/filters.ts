// Decides which tests AndroidJUnitRunner's default filters leave out on a device.
import type { DeviceTraits } from '../../core/device-traits.js';
import type { TestId } from '../../core/test-id.js';

export interface Condition {
  isSuppressed?: true;
  needsRealDevice?: true;
  levels?: { min?: number; max?: number; excluded: number[]; codeName?: string };
}

/** An empty name stands for the tests of its class that only the run can tell. */
export interface ConditionalTest extends TestId {
  condition: Condition;
}

export interface FilteredTest extends TestId {
  reason: string;
}

/** The values of `Build.HARDWARE` that AndroidJUnitRunner takes for an emulator. */
export const EMULATORS = ['goldfish', 'ranchu', 'gce_x86'];

export function filteredOn(device: DeviceTraits, tests: ConditionalTest[]): FilteredTest[] {
  return tests.flatMap(({ className, name, condition }) => {
    const reason = reasonToSkip(condition, device);
    return reason === undefined ? [] : { className, name, reason };
  });
}

function reasonToSkip(condition: Condition, { apiLevel, codeName, hardware }: DeviceTraits): string | undefined {
  const { isSuppressed, needsRealDevice, levels } = condition;
  if (isSuppressed) return '@Suppress';
  if (needsRealDevice && EMULATORS.includes(hardware)) return '@RequiresDevice, and this is an emulator';
  if (levels === undefined || levels.codeName === codeName) return undefined;
  const { min = 1, max = Infinity, excluded } = levels;
  const unmet = (element: string): string => `@SdkSuppress(${element}), and the device has API ${apiLevel}`;
  if (apiLevel < min) return unmet(`minSdkVersion = ${min}`);
  if (apiLevel > max) return unmet(`maxSdkVersion = ${max}`);
  return excluded.includes(apiLevel) ? unmet(`excludedSdks = ${excluded.join(', ')}`) : undefined;
}
