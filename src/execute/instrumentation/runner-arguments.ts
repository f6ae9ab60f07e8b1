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
/** Linux takes 128 KB in a word, and older kernels no more in a whole command. */
const MAX_LIST_BYTES = 50_000;
/** The runner takes any other line of a file for a package. */
const FITS_IN_FILE = /[#\p{Lu}]/u;

export type RunnerArguments = ReadonlyMap<string, string>;

export function readRunnerArguments(pairs: string[]): Map<string, string> {
  const given = runnerArguments(pairs);
  for (const [key, hint] of RESERVED) {
    if (given.has(key)) throw new UserError(`-e ${key} cannot be used with --instrument`, hint);
  }
  return given;
}

/** `save` puts a text in a file on the device, and returns its path. */
export async function withRequests(
  given: RunnerArguments,
  requests: Request[],
  save: (name: string, text: string) => Promise<string>,
): Promise<Map<string, string>> {
  // The plan has applied these, and some versions of the runner refuse a package beside a class.
  const all = new Map([...given].filter(([key]) => !SELECTING_ARGUMENTS.includes(key)));
  for (const [part, listKey, fileKey] of [
    ['included', 'class', 'testFile'],
    ['leftOut', 'notClass', 'notTestFile'],
  ] as const) {
    const listed: string[] = [];
    const filed: string[] = [];
    let room = MAX_LIST_BYTES;
    for (const name of requests.flatMap((request) => request[part])) {
      room -= Buffer.byteLength(name) + 1;
      ((room >= 0 && FITS_IN_LIST.test(name)) || !FITS_IN_FILE.test(name) ? listed : filed).push(name);
    }
    if (listed.length > 0) all.set(listKey, listed.join(','));
    if (filed.length > 0) all.set(fileKey, await save(`${fileKey}.txt`, `${filed.join('\n')}\n`));
  }
  return all;
}
