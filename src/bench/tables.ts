// The tables that end a run of benchmarks.
import { groupBy } from '../core/collections.js';
import type { Colors } from '../report/terminal/console.js';
import { aligned } from '../report/terminal/table.js';
import type { Pairing } from './comparison.js';
import type { CaseName } from './harness.js';
import type { Runtime } from './runtime.js';
import { caseKey, runtimeOf, titleOf, type JmhNumber, type JmhResult, type Metric } from './result.js';

export interface Cell {
  name: CaseName;
  runtime: Runtime;
  /** Absent if the case failed there. */
  result?: JmhResult;
}

/** A row for each case and each of its secondary results, and a column for each runtime. */
export function scoreTable(cells: Cell[], runtimes: Runtime[]): string[] {
  const hidden = sharedPackageLength(cells.map(({ name }) => name));
  const byCase = groupBy(cells, ({ name }) => caseKey(name));
  const rows = [...byCase.values()].flatMap((own) => {
    const [{ name }] = own as [Cell];
    const row = (title: string, metricOf: (result: JmhResult) => Metric | undefined): string[] => {
      const metrics = own.map(({ result }) => result && metricOf(result));
      const scores = runtimes.map((runtime) => {
        const index = own.findIndex((cell) => cell.runtime === runtime);
        return index < 0 ? 'not run' : own[index]?.result ? scoreText(metrics[index]) : 'failed';
      });
      return [title, name.mode, ...scores, metrics.find(Boolean)?.scoreUnit ?? ''];
    };
    const labels = new Set(own.flatMap(({ result }) => Object.keys(result?.secondaryMetrics ?? {})));
    return [
      row(titleOf(name, hidden), (result) => result.primaryMetric),
      ...[...labels].map((label) => row(`  :${label}`, (result) => result.secondaryMetrics?.[label])),
    ];
  });
  return aligned(
    [['Benchmark', 'Mode', ...runtimes, 'Units'], ...rows],
    (column) => column >= 2 && column < 2 + runtimes.length,
  );
}

export function changeTable(pairings: Pairing[], colors: Colors): string[] {
  const hidden = sharedPackageLength(pairings.map(({ result }) => result));
  const rows = pairings.map((pairing) => {
    const { result } = pairing;
    return [titleOf(result, hidden), result.mode, runtimeOf(result), ...changeCells(pairing)];
  });
  const header = ['Benchmark', 'Mode', 'Runtime', 'Time', 'Interval', 'Verdict'];
  return aligned([header, ...rows], (column) => column === 3).map((line, index) => {
    const pairing = pairings[index - 1];
    const verdict = pairing?.kind === 'compared' ? pairing.change.verdict : undefined;
    return verdict === 'slower' ? colors.red(line) : verdict === 'faster' ? colors.green(line) : line;
  });
}

function changeCells(pairing: Pairing): string[] {
  if (pairing.kind === 'new') return ['', '', 'new'];
  if (pairing.kind === 'missing') return ['', '', 'missing from this run'];
  if (pairing.kind === 'unlike') return ['', '', `not comparable (${pairing.reason})`];
  const { ratio, interval, verdict } = pairing.change;
  return [percent(ratio), interval?.map(percent).join(' to ') ?? 'none with one fork', verdict];
}

function percent(ratio: number): string {
  return `${ratio < 1 ? '-' : '+'}${(Math.abs(ratio - 1) * 100).toFixed(1)}%`;
}

function scoreText(metric: Metric | undefined): string {
  if (metric === undefined) return '';
  // JMH gives no error for under three iterations, nor for a sum or a percentile.
  const hasError = typeof metric.scoreError === 'number';
  return numberText(metric.score) + (hasError ? ` ± ${numberText(metric.scoreError)}` : '');
}

/** With JMH's three decimals, unless those would hide it. */
function numberText(value: JmhNumber): string {
  if (typeof value === 'string') return value;
  return value !== 0 && Math.abs(value) < 0.01 ? value.toExponential(2) : value.toFixed(3);
}

/** The length of the packages that all the names start with. */
function sharedPackageLength(names: CaseName[]): number {
  const [first = [], ...others] = names.map(({ benchmark }) => benchmark.split('.').slice(0, -2));
  const differing = first.findIndex((part, index) => others.some((other) => other[index] !== part));
  return (differing < 0 ? first : first.slice(0, differing)).reduce((length, part) => length + part.length + 1, 0);
}
