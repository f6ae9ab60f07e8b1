// Brings the events of a log that an earlier release wrote into today's form.
import { groupBy } from '../core/collections.js';
import type { JvmCause, JvmCompared, JvmDifference, RunEvent } from './events.js';

export function migrated(event: RunEvent): RunEvent {
  if (event.type !== 'jvm-compared') return event;
  // The first release named no causes.
  const { causes = byVerdicts(event.differences), failedOnBoth = 0 } = event as Partial<JvmCompared>;
  return { ...event, causes, failedOnBoth };
}

function byVerdicts(differences: JvmDifference[]): JvmCause[] {
  const titles = differences.map(
    ({ art, jvm }) => `${art?.verdict ?? 'absent'} on ART, ${jvm?.verdict ?? 'absent'} on the JVM`,
  );
  const groups = groupBy([...titles.keys()], (index) => titles[index] ?? '');
  return [...groups].map(([title, indexes]) => ({ kind: 'unknown', title, differences: indexes }));
}
