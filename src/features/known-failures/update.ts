// --update-known: the entries that a run's results call for.
import { mayBeSameModule } from '../../core/test-id.js';
import type { TestResult } from '../../events/events.js';
import { groupBy } from '../../core/collections.js';
import { EVERY_LEVEL, hasLevel, withoutLevel, type ApiRange } from './api-ranges.js';
import { holdsOn, namesFor, type KnownEntry } from './entry.js';
import type { Observations } from './observations.js';

export interface Update {
  /** For each entry: itself, a narrower one, or nothing. */
  kept: (KnownEntry | undefined)[];
  added: KnownEntry[];
}

export function updateFor(
  entries: KnownEntry[],
  seen: Observations[],
  wholeClasses: ReadonlySet<string>,
  reasonFor: (result: TestResult) => string,
): Update {
  const byTest = groupBy(entries, ({ test }) => test);
  const added = new Map<string, KnownEntry & { api: ApiRange[] }>();
  for (const { platform, failures } of seen) {
    const level = platform.apiLevel;
    for (const [fullName, result] of failures) {
      const { className, name, module } = result;
      const isListed = (entry: KnownEntry): boolean => holdsOn(entry, platform) && mayBeSameModule(entry, result);
      if (namesFor(result).some((each) => byTest.get(each)?.some(isListed))) continue;
      const dependsOnAbi = seen.some((other) => other.platform.apiLevel === level && other.hasPassed(fullName));
      const fresh = {
        test: `${className}#${name}`,
        module,
        reason: reasonFor(result),
        ...(dependsOnAbi && { abi: platform.abi }),
      };
      const key = JSON.stringify(fresh);
      const api = added.get(key)?.api ?? [];
      added.set(key, { ...fresh, api: hasLevel(api, level) ? api : [...api, [level, level]] });
    }
  }
  return {
    kept: entries.map((entry) => narrowed(entry, seen, wholeClasses)),
    added: [...added.keys()].sort().flatMap((key) => added.get(key) ?? []),
  };
}

function narrowed(entry: KnownEntry, seen: Observations[], wholeClasses: ReadonlySet<string>): KnownEntry | undefined {
  const levelsThat = (verdict: 'fails' | 'passes'): number[] =>
    seen.filter((each) => each.verdictOn(entry, wholeClasses) === verdict).map(({ platform }) => platform.apiLevel);
  const failing = levelsThat('fails');
  const mended = levelsThat('passes').filter((level) => !failing.includes(level));
  if (mended.length === 0) return entry;
  // An entry that names no level claims nothing about any other device in particular.
  if (entry.api === undefined && failing.length === 0) return undefined;
  const api = mended.reduce(withoutLevel, entry.api ?? EVERY_LEVEL);
  return api.length === 0 ? undefined : { ...entry, api };
}
