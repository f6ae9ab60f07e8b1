// The `-e` arguments of AndroidJUnitRunner: the user's, and those with which artrun selects tests.
import { UserError } from '../../core/errors.js';
import { runnerArguments, SELECTING_ARGUMENTS } from '../../plan/android/runner-arguments.js';
import type { Request } from './choice.js';

/** With these the runner would run other tests than the plan has, or report passes without running any. */
const RESERVED = new Map([
  ['testFile', 'select tests with --class or --filter'],
  ['notTestFile', 'leave tests out with --exclude'],
  ...['numShards', 'shardIndex'].map((key) => [key, 'use --shard'] as const),
  ...['log', 'listTestsForOrchestrator', 'suiteAssignment'].map((key) => [key, 'use artrun list'] as const),
]);
/** The runner splits its lists at commas, but not inside the first brackets of a name. */
const FITS_IN_LIST = /^[^,[\]()]*(\[[^\]]*\])?$/;
const MAX_LIST_CHARS = 1500;

export type RunnerArguments = ReadonlyMap<string, string>;

export function readRunnerArguments(pairs: string[]): RunnerArguments {
  const given = runnerArguments(pairs);
  for (const [key, hint] of RESERVED) {
    if (given.has(key)) throw new UserError(`-e ${key} cannot be used with --instrument`, hint);
  }
  // The plan has applied these, and some versions of the runner refuse a package beside a class.
  for (const key of SELECTING_ARGUMENTS) given.delete(key);
  return given;
}

/** `save` puts a text in a file on the device, and returns its path. */
export async function withRequest(
  given: RunnerArguments,
  { roots, only, leftOut }: Request,
  save: (text: string) => Promise<string>,
): Promise<Map<string, string>> {
  const all = new Map([...given, ['class', roots.join(',')]]);
  const [names, listKey, fileKey] =
    only.length > 0 ? [only, 'class', 'testFile'] : [leftOut, 'notClass', 'notTestFile'];
  if (names.length === 0) return all;
  const list = names.join(',');
  if (list.length <= MAX_LIST_CHARS && names.every((name) => FITS_IN_LIST.test(name))) return all.set(listKey, list);
  return all.set(fileKey, await save(`${names.join('\n')}\n`));
}
