// What keeps a set of saved runs from being one whole run.
import { groupBy } from '../../core/collections.js';
import { FINGERPRINT_PARTS } from '../../events/log-format.js';
import type { SavedRun } from './saved-run.js';

const MAX_NAMED_SHARDS = 100;

export interface Gaps {
  /** The runs to report, shards in order. Of a doubled shard only the latest counts, so no test is reported twice. */
  runs: SavedRun[];
  /** What is wrong with the set of shards, each of which may have run to its end. */
  problems: string[];
  earlyEnds: string[];
}

export function findGaps(found: SavedRun[]): Gaps {
  const problems: string[] = [];
  const shardsByCount = new Map<number, Map<number, SavedRun>>();
  const others: SavedRun[] = [];
  for (const run of found) {
    const shard = run.started?.shard;
    if (shard === undefined) {
      others.push(run);
      continue;
    }
    const shards = shardsByCount.get(shard.count) ?? new Map<number, SavedRun>();
    shardsByCount.set(shard.count, shards);
    const twin = shards.get(shard.index);
    const [earlier, later] = twin && startOf(twin) > startOf(run) ? [run, twin] : [twin, run];
    shards.set(shard.index, later);
    if (earlier !== undefined) {
      problems.push(
        `shard ${shard.index}/${shard.count} is there twice: ${later.folder} is reported, and ${earlier.folder} is left out`,
      );
    }
  }
  if (shardsByCount.size > 1) {
    problems.push(`these shards are of different splits, into ${[...shardsByCount.keys()].join(' and ')}`);
  }
  for (const [count, shards] of shardsByCount) problems.push(...missingShards(count, shards), ...mixedCode(shards));
  const sharded = [...shardsByCount.values()].flatMap((shards) =>
    [...shards].sort(([a], [b]) => a - b).map(([, run]) => run),
  );
  const runs = [...sharded, ...others];
  return { runs, problems, earlyEnds: runs.flatMap(earlyEnd) };
}

function startOf(run: SavedRun): string {
  return run.started?.startedAt ?? '';
}

function missingShards(count: number, present: Map<number, SavedRun>): string[] {
  const missing: string[] = [];
  for (let index = 1; index <= count && missing.length < MAX_NAMED_SHARDS; index++) {
    if (!present.has(index)) missing.push(`${index}/${count}`);
  }
  const unnamed = count - present.size - missing.length;
  if (missing.length <= 1) return missing.map((shard) => `shard ${shard} is missing`);
  return [`shards ${missing.join(', ')}${unnamed > 0 ? ` and ${unnamed} more` : ''} are missing`];
}

/** The oldest logs have no fingerprint, and so nothing to compare. */
function mixedCode(shards: Map<number, SavedRun>): string[] {
  const fingerprintOf = (index: number): string | undefined => shards.get(index)?.started?.fingerprint;
  const indexes = [...shards.keys()].sort((a, b) => a - b).filter((index) => fingerprintOf(index) !== undefined);
  const indexesByFingerprint = groupBy(indexes, (index) => fingerprintOf(index) ?? '');
  if (indexesByFingerprint.size <= 1) return [];
  const groups = [...indexesByFingerprint.values()].map((alike) => alike.join(', '));
  const split = [...indexesByFingerprint.keys()].map((fingerprint) => fingerprint.split('-'));
  const parts = FINGERPRINT_PARTS.filter((_, index) => new Set(split.map((hashes) => hashes[index])).size > 1);
  const what = split.every(({ length }) => length > 1) ? parts.join(' and ') : 'code or selection';
  return [`these shards are not one run, as they differ in ${what}: ${groups.join(' against ')}`];
}

function earlyEnd({ folder, started, finished, results, unfinished }: SavedRun): string[] {
  const name = started?.shard
    ? `shard ${started.shard.index}/${started.shard.count} in ${folder}`
    : `the run in ${folder}`;
  if (finished?.stopped !== undefined) return [`${name} was cut short: ${finished.stopped}`];
  if (started === undefined) return [`${name} was cut short before its first test`];
  if (finished !== undefined) return [];
  const running = [...unfinished.values()].map(({ className }) => className).join(', ');
  return [
    `${name} was cut short${running && ` in ${running}`}, with results for ${results} of ${started.tests} planned tests`,
  ];
}
