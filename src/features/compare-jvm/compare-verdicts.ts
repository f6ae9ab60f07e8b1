// From the results of both sides to the `jvm-compared` event.
import { fullTestName } from '../../core/test-id.js';
import { isVirtualDevice } from '../../core/virtual-model.js';
import { ClassPath } from '../../dex/class-path.js';
import type { MaybeReadArchive } from '../../dex/read-archive.js';
import type { DeviceSummary, JvmCompared, TestResult } from '../../events/events.js';
import { asItRan } from '../../events/known.js';
import { isFailing } from '../../events/totals.js';
import { groupBy } from '../../core/collections.js';
import { explain, type Circumstances, type Difference } from './causes/explain.js';
import type { Evidence } from './causes/rule.js';
import { replacedClasses } from '../../run/replaced-classes.js';

export async function circumstancesOf(
  archives: MaybeReadArchive[],
  summaries: DeviceSummary[],
): Promise<Circumstances> {
  const devices = new Map<string, Evidence['device']>();
  for (const device of summaries) {
    const facts = { apiLevel: device.apiLevel, isVirtual: isVirtualDevice(device) };
    devices.set(device.serial, { ...facts, replacedClasses: await replacedClasses(archives, device) });
  }
  return { code: await ClassPath.open(archives), devices };
}

/** A known failure is compared as the failure that it is. */
export function compareVerdicts(
  reported: TestResult[],
  onJvm: TestResult[],
  circumstances: Circumstances,
): JvmCompared {
  const onArt = reported.map(asItRan);
  const jvmByName = groupBy(onJvm, fullTestName);
  const byName = new Map<string, Difference>();
  const failedOnBoth = new Set<string>();
  const seen = new Set(onArt.map(fullTestName));
  const note = ({ className, name }: TestResult, art?: TestResult, jvm?: TestResult): void =>
    void byName.set(fullTestName({ className, name }), { test: { className, name }, art, jvm });
  for (const art of onArt) {
    // Two units may each have a test of one name, as when a suite builds it by hand.
    const namesakes = jvmByName.get(fullTestName(art)) ?? [];
    const jvm = namesakes.find(({ unit }) => unit === art.unit) ?? namesakes[0];
    if (jvm?.verdict !== art.verdict) note(art, art, jvm);
    if (jvm && isFailing(jvm.verdict) && isFailing(art.verdict)) failedOnBoth.add(fullTestName(art));
  }
  for (const jvm of onJvm) if (!seen.has(fullTestName(jvm))) note(jvm, undefined, jvm);
  const differences = [...byName.values()];
  return {
    type: 'jvm-compared',
    compared: new Set([...seen, ...jvmByName.keys()]).size,
    differences,
    causes: explain(differences, { art: onArt, jvm: onJvm }, circumstances),
    failedOnBoth: failedOnBoth.size,
  };
}
