// The flags as users look for them, for --help and the manual. An option's `group` says which commands take it.
import type { Group } from '../core/option-spec.js';
import { OPTIONS, type OptionKey } from './option-table.js';

/** In order. A topic has the options that it names, and what no topic names of its group. */
const TOPICS: [title: string, group: Group | undefined, named?: OptionKey[]][] = [
  [
    'Most runs',
    undefined,
    [
      'apk',
      'src',
      'module',
      'suite',
      'class',
      'serial',
      'virtual',
      'watch',
      'compareJvm',
      'instrument',
      'junit',
      'html',
    ],
  ],
  ['Choosing tests', 'Selection'],
  ['Code and builds', 'Inputs'],
  ['Devices and speed', 'Device', ['jobs', 'eachDevice']],
  ['Time limits, retries and order', 'Schedule'],
  ['Known failures', undefined, ['updateKnown', 'known', 'knownFile']],
  ['The VM', 'VM'],
  ['JUnit', undefined, ['runner', 'replay', 'junitShortcuts', 'junitVersion', 'consoleArg']],
  ['Instrumentation', 'Android'],
  ['Output', 'Output'],
  ['Coverage', undefined, (Object.keys(OPTIONS) as OptionKey[]).filter((key) => key.startsWith('coverage'))],
  ['Debugging and profiling', 'Debugging', ['symbols', 'mapping', 'profile', 'heapDump']],
];

export function optionsByTopic(): [title: string, keys: OptionKey[]][] {
  const named = new Set(TOPICS.flatMap(([, , keys = []]) => keys));
  const rest = (Object.keys(OPTIONS) as OptionKey[]).filter((key) => !named.has(key));
  return TOPICS.map(([title, group, keys = []]) => [
    title,
    [...rest.filter((key) => OPTIONS[key].group === group), ...keys],
  ]);
}
