// --update-known: the entries that a run's results call for.
import { groupBy, unique } from '../../core/collections.js';
import { fullTestName } from '../../core/test-id.js';
import { EVERY_LEVEL, hasLevel, withoutLevel, type ApiRange } from './api-ranges.js';
import { entriesFor, excuses, type Failed, type KnownEntry } from './entry.js';
import { hasRunWhole, type Observations } from './observations.js';

export interface Update {
  /** For each entry: itself, a narrower or more complete one, or nothing. */
  kept: (KnownEntry | undefined)[];
  added: KnownEntry[];
}

export function updateFor(
  entries: KnownEntry[],
  seen: Observations[],
  wholeClasses: ReadonlySet<string>,
  reasonFor: (failed: Failed) => string,
): Update {
  const byTest = groupBy(entries, ({ test }) => test);
  const added = new Map<string, KnownEntry & { api: ApiRange[] }>();
  for (const { platform, failures } of seen) {
    const level = platform.apiLevel;
    for (const failed of failures) {
      const { test, text, row } = failed;
      if (entriesFor(test, platform, byTest).some((entry) => excuses(entry, failed))) continue;
      const hasPassed = (other: Observations): boolean => other.hasPassed(fullTestName(test));
      const dependsOnAbi = seen.some((other) => other.platform.apiLevel === level && hasPassed(other));
      const fresh = {
        test: `${test.className}#${test.name}`,
        module: test.module,
        row,
        failure: [text],
        ...(dependsOnAbi && { abi: platform.abi }),
      };
      const key = JSON.stringify(fresh);
      const { api = [], reason = reasonFor(failed) } = added.get(key) ?? {};
      added.set(key, { ...fresh, reason, api: hasLevel(api, level) ? api : [...api, [level, level]] });
    }
  }
  return {
    kept: entries.map((entry) => narrowed(completed(entry, seen, wholeClasses), seen, wholeClasses)),
    added: [...added.keys()].sort().flatMap((key) => added.get(key) ?? []),
  };
}

function completed(entry: KnownEntry, seen: Observations[], wholeClasses: ReadonlySet<string>): KnownEntry {
  const excused = entry.failure || !hasRunWhole(entry, wholeClasses) ? [] : seen.flatMap((it) => it.excusedBy(entry));
  const [first] = excused;
  if (first === undefined) return entry;
  const isOneRow = entry.test.endsWith(`#${first.test.name}`) && excused.every(({ row }) => row === first.row);
  return { ...entry, ...(isOneRow && { row: first.row }), failure: unique(excused.map(({ text }) => text)).sort() };
}

function narrowed(entry: KnownEntry, seen: Observations[], wholeClasses: ReadonlySet<string>): KnownEntry | undefined {
  const levelsThat = (...verdicts: string[]): number[] =>
    seen.filter((it) => verdicts.includes(it.verdictOn(entry, wholeClasses) ?? '')).map((it) => it.platform.apiLevel);
  const failing = levelsThat('fails');
  const mended = levelsThat('passes', 'differs').filter((level) => !failing.includes(level));
  if (mended.length === 0) return entry;
  // An entry that names no level claims nothing about any other device in particular.
  if (entry.api === undefined && failing.length === 0) return undefined;
  const api = mended.reduce(withoutLevel, entry.api ?? EVERY_LEVEL);
  return api.length === 0 ? undefined : { ...entry, api };
}
