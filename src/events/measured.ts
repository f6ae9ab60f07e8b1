// What a run measured besides its verdicts. It travels in `run-finished`.

export type Ratio = [covered: number, total: number];

export interface CoverageCounts {
  lines: Ratio;
  branches: Ratio;
  methods: Ratio;
}

export interface Coverage {
  total: CoverageCounts;
  /** The packages, or the source files if there is only one package. */
  parts: (CoverageCounts & { name: string })[];
  /** Where the reports are. */
  folder: string;
  /** One sentence for each `--coverage-min` that is not met. Any of them fails the run. */
  shortfalls: string[];
  /** The `--coverage-min` of a shard, which is judged once the shards are merged. */
  pendingMinimums?: string[];
}

/** Times are microseconds of CPU, summed over all threads. */
export interface Profile {
  totalMicroseconds: number;
  /** By their own time, the most first. `total` takes in what they call. */
  hottest: { method: string; self: number; total: number }[];
  /** The call tree, each caller before what it calls. Depth 0 has the threads. Small calls count as their caller's. */
  calls: [depth: number, name: string, total: number][];
  /** The `.trace` files. */
  traces: string[];
}

export interface Measured {
  coverage?: Coverage;
  profile?: Profile;
}

/** Rounded down, so that 100% means all, and a figure under a minimum never reads as equal to it. */
export function percentOf([covered, total]: Ratio): string {
  return total === 0 ? '-' : `${(Math.floor((1000 * covered) / total) / 10).toFixed(1)}%`;
}
