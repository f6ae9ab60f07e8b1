// From a result to what a comparison goes by: one time for each fork.
import type { JmhResult, Metric } from './result.js';

const SECONDS = new Map(Object.entries({ ns: 1e-9, us: 1e-6, ms: 1e-3, s: 1, min: 60, hr: 3600, day: 86_400 }));

/** The seconds for an operation in each fork, whatever the mode and unit. Undefined if the result does not have them. */
export function forkTimes({ primaryMetric }: Pick<JmhResult, 'primaryMetric'>): number[] | undefined {
  const [, perUnit, unitPer] = /^(?:ops\/(\w+)|(\w+)\/op)$/.exec(primaryMetric.scoreUnit) ?? [];
  const unit = SECONDS.get(perUnit ?? unitPer ?? '') ?? NaN;
  const times = forkScores(primaryMetric).map((score) => (perUnit ? unit / score : unit * score));
  return times.length > 0 && times.every((time) => Number.isFinite(time) && time > 0) ? times : undefined;
}

function forkScores({ rawData, rawDataHistogram = [] }: Metric): number[] {
  const forks =
    rawData?.map((fork) => fork.map((score) => [score, 1] as const)) ?? rawDataHistogram.map((f) => f.flat());
  return forks.map((samples) => {
    const total = samples.reduce((sum, [score, count]) => sum + Number(score) * count, 0);
    return total / samples.reduce((sum, [, count]) => sum + count, 0);
  });
}
