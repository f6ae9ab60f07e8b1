import { UserError } from '../../core/errors.js';
import { unlessAborted } from '../../core/time.js';
import type { Transfer } from '../../device/transfer.js';
import type { FromBuild } from '../build-settings.js';
import { loadCode, needsBuild, type Code } from '../code.js';
import { dataFilesOf } from '../data-files.js';
import type { Fleet } from '../fleet.js';
import type { RunOptions } from '../options.js';
import type { RunContext } from './context.js';

export interface Built {
  code: Code;
  /** What the rest of the run goes by. */
  options: RunOptions & FromBuild;
  pushes: Transfer[];
  pulls: Transfer[];
}

export async function build(options: RunOptions, fleet: Fleet, context: RunContext): Promise<Built> {
  const dataFiles = await dataFilesOf(options);
  const apiLevel = needsBuild(options) ? await unlessAborted(context.signal, fleet.lowestApiLevel()) : undefined;
  const code = await loadCode(options, options.runner === 'console' ? 'console' : 'test', context, apiLevel);
  if (options.compareJvm && !code.jvmClassPath) {
    throw new UserError(
      '--compare-jvm needs class files, and an input has only DEX',
      'use --src, --classpath, --maven, or --gradle on a JVM module',
    );
  }
  return { code, options: code.options, ...dataFiles };
}
