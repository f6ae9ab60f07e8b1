// JMH's JSON result, with one key of artrun's own.
import type { CaseName } from './harness.js';
import type { Runtime } from './runtime.js';

/** JMH writes `NaN`, `+INF` and `-INF` as text. */
export type JmhNumber = number | string;

export interface Metric {
  score: JmhNumber;
  scoreError: JmhNumber;
  scoreUnit: string;
  /** By fork, then by iteration. */
  rawData?: JmhNumber[][];
  /** In its place in the mode `sample`: for each iteration, the times and how often each was seen. */
  rawDataHistogram?: [time: JmhNumber, count: number][][][];
}

/** The keys that artrun reads or sets. JMH's others pass through. */
export interface JmhResult extends CaseName {
  threads: number;
  measurementBatchSize: number;
  jvm?: string;
  jvmArgs?: string[];
  primaryMetric: Metric;
  secondaryMetrics?: Record<string, Metric>;
  /** Absent from a result that JMH itself wrote. */
  artrun?: { runtime: Runtime; device: string; warnings: readonly string[] };
}

/** Viewers tell results apart by their parameters alone, so with several runtimes in a file that is one more. */
const RUNTIME_PARAMETER = 'artrun.runtime';

/** `json` is what JMH writes for one case. */
export function resultFrom(json: string): JmhResult {
  return (JSON.parse(json) as [JmhResult])[0];
}

export function runtimeOf({ artrun }: JmhResult): Runtime {
  return artrun?.runtime ?? 'jvm';
}

function parametersOf({ params = {} }: CaseName): [string, string][] {
  return Object.entries(params)
    .filter(([name]) => name !== RUNTIME_PARAMETER)
    .sort(([a], [b]) => (a < b ? -1 : 1));
}

/** The same for a case in every runtime. */
export function caseKey(name: CaseName): string {
  return JSON.stringify([name.benchmark, name.mode, parametersOf(name)]);
}

/** Such as `a.Parser.parse size=10`. The first `hidden` characters of the name are left out. */
export function titleOf(name: CaseName, hidden = 0): string {
  return [name.benchmark.slice(hidden), ...parametersOf(name).map((pair) => pair.join('='))].join(' ');
}

export function resultFileText(results: JmhResult[], hasSeveralRuntimes: boolean): string {
  const named = (result: JmhResult): JmhResult => ({
    ...result,
    params: { ...result.params, [RUNTIME_PARAMETER]: runtimeOf(result) },
  });
  return `${JSON.stringify(hasSeveralRuntimes ? results.map(named) : results, null, 2)}\n`;
}
