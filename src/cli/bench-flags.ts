// The flags that are `artrun bench`'s own.
import { resolve } from 'node:path';
import { readBaseline } from '../bench/baseline.js';
import type { Baseline } from '../bench/bench-report.js';
import type { BenchRequest } from '../bench/bench-run.js';
import type { ArtMode } from '../bench/runtime.js';
import { UserError } from '../core/errors.js';
import type { Arguments, Settings } from './settings.js';

const DEFAULT_TOLERANCE = '5';

export function benchRequest(argv: Arguments, { options, flags, rest }: Settings): BenchRequest {
  return {
    modes: [...new Set((argv.mode as ArtMode[] | undefined) ?? [options.mode ?? 'jit'])],
    // Not the config's, which are there for its tests.
    compareJvm: flags.compareJvm ?? false,
    profile: flags.profile ?? false,
    // First, since some of JMH's options take every word that follows.
    jmhArguments: [...((argv.regexp as string[] | undefined) ?? []), ...rest],
  };
}

export function fileFlag(argv: Arguments, flag: string): string | undefined {
  const path = lastValue(argv, flag);
  if (path === '') throw new UserError(`--${flag} cannot be ""`, 'give a file');
  return path === undefined ? undefined : resolve(path);
}

export function baselineOf(argv: Arguments): Baseline | undefined {
  const file = fileFlag(argv, 'baseline');
  if (file === undefined) {
    const orphan = ['fail-on-regression', 'tolerance'].find((flag) => (argv[flag] ?? false) !== false);
    if (orphan) throw new UserError(`--${orphan} needs --baseline`, 'give the file that an earlier --result wrote');
    return undefined;
  }
  const tolerance = lastValue(argv, 'tolerance') ?? DEFAULT_TOLERANCE;
  if (!/^\d{1,4}(\.\d+)?%?$/.test(tolerance)) {
    throw new UserError(`--tolerance cannot be ${JSON.stringify(tolerance)}`, 'give a percentage such as 5 or 2.5');
  }
  const failsOnRegression = argv['fail-on-regression'] === true;
  return { file, results: readBaseline(file), tolerance: parseFloat(tolerance) / 100, failsOnRegression };
}

function lastValue(argv: Arguments, flag: string): string | undefined {
  return [(argv[flag] as string | string[] | undefined) ?? []].flat().at(-1);
}
