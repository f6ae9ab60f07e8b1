// The measures that a run's options ask for. Each loads only then.
import { UserError } from '../../core/errors.js';
import type { Measured } from '../../events/measured.js';
import type { Code } from '../../inputs/load-modules.js';
import type { Measure } from '../measures/measure.js';
import type { MeasureOptions, RunOptions } from '../options.js';
import type { RunContext } from './context.js';

/** A minimum that nothing measured would pass in silence. */
export function requireCoverageForMinimum({ coverage, coverageMin }: MeasureOptions): void {
  if (coverage !== undefined || coverageMin.length === 0) return;
  throw new UserError('--coverage-min needs --coverage', 'name a folder for the reports, as in --coverage coverage');
}

/** Before the build, so that a run that fails there leaves no earlier report. */
export async function claimOutputs(options: MeasureOptions): Promise<void> {
  requireCoverageForMinimum(options);
  if (options.coverage === undefined) return;
  (await import('../../features/coverage/reports.js')).claimCoverageFolder(options.coverage);
}

export async function startMeasures(code: Code, options: RunOptions, context: RunContext): Promise<Measure[]> {
  const measures: Measure[] = [];
  if (options.heapDump) measures.push((await import('../../features/heap-dump/heap-dump.js')).heapDumps(context));
  if (options.profile) measures.push((await import('../../features/profile/profile.js')).profiler(context));
  if (options.coverage !== undefined) {
    const { coverage } = await import('../../features/coverage/coverage.js');
    measures.push(await coverage(options.coverage, { code, options }, context));
  }
  return measures;
}

/** One that fails ends the run with its error, and the others are kept. */
export async function concludeMeasures(measures: Measure[], { stop }: RunContext): Promise<Measured> {
  const measured: Measured = {};
  for (const measure of measures) Object.assign(measured, await Promise.resolve(measure.conclude()).catch(stop));
  return measured;
}
