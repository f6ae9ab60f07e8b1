import { hashValue } from '../core/hash.js';
import { compareText } from '../core/collections.js';
import type { Unit } from '../plan/plan.js';
import { MAX_SEED, type RunOptions } from './options.js';

/** Undefined if the classes are not to be shuffled. */
export function seedFor({ shuffle, seed }: Pick<RunOptions, 'shuffle' | 'seed'>): number | undefined {
  return seed ?? (shuffle ? Math.floor(Math.random() * (MAX_SEED + 1)) : undefined);
}

/** A class's place depends only on its name and the seed, so a narrower selection keeps the order of what is left. */
export function shuffled(units: Unit[], seed: number): Unit[] {
  return units
    .map((unit) => ({ unit, rank: hashValue([seed, unit.name]) }))
    .sort((a, b) => compareText(a.rank, b.rank))
    .map(({ unit }) => unit);
}
