import { UserError } from '../../core/errors.js';
import { unlessAborted } from '../../core/time.js';
import type { Transfer } from '../../device/transfer.js';
import type { FromBuild } from '../../inputs/vm-settings.js';
import { coverageRequestOf, loadCode, needsBuild, type Code } from '../../inputs/load-modules.js';
import { dataFilesOf } from '../data-files.js';
import type { Fleet } from '../../device/fleet.js';
import type { Measure } from '../measures/measure.js';
import type { RunOptions } from '../options.js';
import type { RunContext } from './context.js';
import { claimOutputs, startMeasures } from './measure.js';

export interface Built {
  code: Code;
  /** What the rest of the run goes by. */
  options: RunOptions & FromBuild;
  pushes: Transfer[];
  pulls: Transfer[];
  measures: Measure[];
}

export async function build(options: RunOptions, fleet: Fleet, context: RunContext): Promise<Built> {
  await claimOutputs(options);
  const dataFiles = await dataFilesOf(options);
  const apiLevel = needsBuild(options) ? await unlessAborted(context.signal, fleet.lowestApiLevel()) : undefined;
  const probes = options.coverage === undefined ? undefined : coverageRequestOf(options);
  const purpose = options.runner === 'console' ? 'console' : 'test';
  const code = await loadCode<RunOptions>({ ...options, probes }, purpose, context, apiLevel);
  if (options.compareJvm && !code.jvmClassPath) {
    throw new UserError(
      '--compare-jvm needs class files, and an input has only DEX',
      'use --src, --classpath, --maven, or --gradle on a JVM module',
    );
  }
  return { code, options: code.options, ...dataFiles, measures: await startMeasures(code, code.options, context) };
}
