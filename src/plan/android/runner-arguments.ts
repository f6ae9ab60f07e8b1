// The arguments of `-e`, as AndroidJUnitRunner takes them.
import type { ManifestFacts } from '../../dex/manifest.js';

/** The planner applies these, to plain tests and to those under Instrumentation alike. */
export const SELECTING_ARGUMENTS = [
  ...['size', 'annotation', 'notAnnotation', 'class', 'notClass', 'package', 'notPackage', 'tests_regex'],
];

/** The runner adds these lists to the manifest's. It overwrites the manifest's other values, even with nothing. */
const LISTS = [
  ...['annotation', 'notAnnotation', 'class', 'notClass', 'package', 'notPackage'],
  ...['filter', 'listener', 'runnerBuilder'],
];

/** Only AndroidJUnitRunner can act on these, with what artrun offers in their place. */
const FOR_INSTRUMENTATION_ALONE = new Map([
  ['numShards', '--shard'],
  ['testFile', '--class'],
  ['notTestFile', '--exclude'],
  ['timeout_msec', '--timeout'],
  ['filter', '--filter'],
  ['listener', '--reporter json'],
  ['log', 'artrun list'],
]);

/** Of two values for one key, the later counts. */
export function runnerArguments(given: string[]): Map<string, string> {
  return new Map(given.map((text) => [text.slice(0, text.indexOf('=')), text.slice(text.indexOf('=') + 1)]));
}

/** What the runner goes by: these, and those in the test APK's manifest. */
export function argumentsInEffect(given: string[], archives: ManifestFacts[]): string[] {
  const all = runnerArguments(given);
  for (const [key, value] of archives.flatMap(({ manifest }) => manifest?.instrumentation?.arguments ?? [])) {
    if (LISTS.includes(key)) all.set(key, all.get(key) ? `${value},${all.get(key)}` : value);
  }
  return [...all].map((pair) => pair.join('='));
}

export function selectingArguments(given: string[]): [key: string, value: string][] {
  return [...runnerArguments(given)].filter(([key]) => SELECTING_ARGUMENTS.includes(key));
}

export function noticesOfArguments(given: string[]): string[] {
  return [...runnerArguments(given).keys()].flatMap((key) => {
    const instead = FOR_INSTRUMENTATION_ALONE.get(key);
    return instead === undefined
      ? []
      : `-e ${key} has no effect on tests that run without Instrumentation: use ${instead}`;
  });
}
