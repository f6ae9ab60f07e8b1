// Splits a plan into shards that depend on the plan alone, so that every machine works out the same ones.
import { compareText, groupBy } from '../core/collections.js';
import { type Unit, unitKey, weightOf } from './plan.js';

/** Shard `index` of `count`, counted from 1. The largest classes are dealt first, each to the lightest shard. */
export function shardUnits(units: Unit[], index: number, count: number): Unit[] {
  const groups = [...groupBy(units, unitKey)]
    .map(([name, members]) => ({ name, weight: members.reduce((sum, unit) => sum + weightOf(unit), 0) }))
    .sort((a, b) => b.weight - a.weight || compareText(a.name, b.name));
  const shards = groups.slice(0, count).map((_, position) => ({ index: position + 1, weight: 0 }));
  const names = new Set<string>();
  for (const { name, weight } of groups) {
    const lightest = shards.reduce((best, shard) => (shard.weight < best.weight ? shard : best));
    lightest.weight += weight;
    if (lightest.index === index) names.add(name);
  }
  return units.filter((unit) => names.has(unitKey(unit)));
}
