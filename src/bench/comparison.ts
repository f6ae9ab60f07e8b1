// Pairs a run's results with those of a baseline.
import { UserError } from '../core/errors.js';
import { javaRegExp } from '../core/java-pattern.js';
import { changeBetween, MIN_FORKS, type Change } from './change.js';
import { forkTimes } from './fork-times.js';
import type { BenchPlan, Case, CaseName } from './harness.js';
import type { Runtime } from './runtime.js';
import { caseKey, runtimeOf, titleOf, type JmhResult } from './result.js';

export type Pairing = { result: JmhResult } & (
  | { kind: 'compared'; change: Change }
  | { kind: 'new' }
  /** In the baseline, and without a result now. */
  | { kind: 'missing' }
  | { kind: 'unlike'; reason: string }
);

export interface Comparison {
  pairings: Pairing[];
  warnings: string[];
}

export function compare(baseline: JmhResult[], results: JmhResult[], tolerance: number): Comparison {
  const unpaired = byKey(baseline);
  const warnings = new Set<string>();
  const pairings = results.map((result): Pairing => {
    const key = keyOf(result, runtimeOf(result));
    const old = unpaired.get(key);
    if (old === undefined) return { result, kind: 'new' };
    unpaired.delete(key);
    const [then, now] = [old.artrun?.device, result.artrun?.device];
    if (then !== undefined && then !== now) warnings.add(`the baseline is from ${then}, and this run from ${now}`);
    return pair(old, result, tolerance);
  });
  const missing = [...unpaired.values()].map((result): Pairing => ({ result, kind: 'missing' }));
  return { pairings: [...pairings, ...missing], warnings: [...warnings] };
}

/** For --fail-on-regression, which must not pass what it could not judge. */
export function failsGate(pairing: Pairing, plan: BenchPlan, runtimes: Runtime[]): boolean {
  if (pairing.kind === 'missing')
    return runtimes.includes(runtimeOf(pairing.result)) && isSelected(pairing.result, plan);
  if (pairing.kind !== 'compared') return pairing.kind === 'unlike';
  return pairing.change.verdict === 'slower' || pairing.change.interval === undefined;
}

/** Whether the command line would run it, if the code still had it. */
function isSelected({ benchmark, mode, params = {} }: CaseName, plan: BenchPlan): boolean {
  const { cases, includes = [], excludes = [], modes = [] } = plan;
  const isRuledOut = ([name, value]: [string, string]): boolean =>
    cases.some((it) => it.givenParams?.includes(name)) && !cases.some((it) => it.params?.[name] === value);
  return (
    (includes.length === 0 || includes.some((pattern) => javaRegExp(pattern)?.test(benchmark) ?? true)) &&
    !excludes.some((pattern) => javaRegExp(pattern)?.test(benchmark)) &&
    (modes.length === 0 || modes.includes(mode) || modes.includes('all')) &&
    !Object.entries(params).some(isRuledOut)
  );
}

/** Refuses, before anything is measured, a --fail-on-regression that could never find one. */
export function checkGate(baseline: JmhResult[], cases: Case[], runtimes: Runtime[]): void {
  const saved = byKey(baseline);
  const pairs = cases.flatMap((planned) =>
    runtimes.flatMap((runtime) => saved.get(keyOf(planned, runtime)) ?? []).map((old) => ({ planned, old })),
  );
  if (pairs.length === 0) {
    const [first] = baseline as [JmhResult];
    throw new UserError(
      "the baseline has none of this run's benchmarks, so --fail-on-regression has nothing to judge",
      `it has results such as ${titleOf(first)} (${first.mode}, ${runtimeOf(first)}): check the selection, -bm and --mode`,
    );
  }
  for (const { planned, old } of pairs) {
    if (Math.min(planned.forks, forkTimes(old)?.length ?? 0) >= MIN_FORKS) continue;
    throw new UserError(
      `${titleOf(planned)} has one fork in ${planned.forks < MIN_FORKS ? 'this run' : 'the baseline'}, ` +
        'so --fail-on-regression cannot tell a change from the difference between forks',
      'give both runs several forks, as with: -- -f 5',
    );
  }
}

function pair(old: JmhResult, result: JmhResult, tolerance: number): Pairing {
  const unlike = (reason: string): Pairing => ({ result, kind: 'unlike', reason });
  if (old.threads !== result.threads) return unlike(`threads: ${old.threads}, now ${result.threads}`);
  if (old.measurementBatchSize !== result.measurementBatchSize) {
    return unlike(`batch size: ${old.measurementBatchSize}, now ${result.measurementBatchSize}`);
  }
  const [before, after] = [forkTimes(old), forkTimes(result)];
  if (!before || !after) return unlike('a fork measured no time');
  return { result, kind: 'compared', change: changeBetween(before, after, tolerance) };
}

function keyOf(name: CaseName, runtime: Runtime): string {
  return runtime + caseKey(name);
}

function byKey(results: JmhResult[]): Map<string, JmhResult> {
  return new Map(results.map((result) => [keyOf(result, runtimeOf(result)), result]));
}
