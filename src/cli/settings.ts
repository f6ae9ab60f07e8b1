// A command's options: its flags over the config over the defaults.
import { dirname, resolve } from 'node:path';
import { UserError } from '../core/errors.js';
import { shortPath } from '../report/terminal/problem.js';
import { loadConfig } from './config.js';
import { flagName, keysOf, OPTIONS, type OptionKey, type Options } from './option-table.js';
import { checkedOptions, withDefaults } from './option-values.js';

/** What yargs has parsed. */
export type Arguments = Record<string, unknown>;

export interface Settings {
  options: Options;
  /** Those that the command line gave. */
  flags: Partial<Options>;
  configFile: string | undefined;
  projectFolder: string;
  /** The words after `--`. */
  rest: string[];
  /** The start of a command that reruns a test. */
  rerun: string[];
}

/** They add up, so a test named on the command line would otherwise run with all that the config names. */
const NAMES_OF_TESTS = ['suite', 'class', 'filter'] as const;
export const RERUN_KEYS: OptionKey[] = [
  ...keysOf('Inputs', 'VM', 'Android'),
  ...([
    'serial',
    'allDevices',
    'virtual',
    'runner',
    'replay',
    'junitShortcuts',
    'timeout',
    'symbols',
    'mapping',
  ] as const),
];

export async function readSettings(argv: Arguments): Promise<Settings> {
  const given: Arguments = {};
  for (const [key, spec] of Object.entries(OPTIONS)) {
    const raw = argv[flagName(key)];
    const value: unknown = !spec.list && Array.isArray(raw) ? raw.at(-1) : raw;
    const isNumeric = typeof value === 'string' && spec.range && value.trim() !== '' && !Number.isNaN(Number(value));
    if (value !== undefined) given[key] = isNumeric ? Number(value) : value;
  }
  const flags = checkedOptions(given, { folder: process.cwd(), nameOf: (key) => `--${flagName(key)}` });
  if (Array.isArray(argv.config)) throw new UserError('--config is given twice', 'give one');
  const named = typeof argv.config === 'string' ? argv.config : undefined;
  const config = await loadConfig(named);
  const fromConfig = { ...config?.options };
  if (NAMES_OF_TESTS.some((key) => flags[key])) for (const key of NAMES_OF_TESTS) delete fromConfig[key];
  if (flags.serial ?? flags.allDevices ?? flags.virtual) {
    for (const key of ['serial', 'allDevices', 'virtual'] as const) delete fromConfig[key];
  }
  if (flags.instrument !== undefined) delete fromConfig.instrumentNeeded;
  if (flags.instrumentNeeded) delete fromConfig.instrument;
  return {
    options: withDefaults({ ...fromConfig, ...flags }),
    flags,
    configFile: config?.file,
    projectFolder: config ? dirname(config.file) : process.cwd(),
    rest: ((argv['--'] ?? []) as unknown[]).map(String),
    rerun: [
      'artrun',
      'test',
      ...(named ? ['--config', shortPath(resolve(named))] : []),
      ...flagWords(given, RERUN_KEYS),
    ],
  };
}

/** The command line that gives these options. */
export function flagWords(given: Arguments, keys: OptionKey[]): string[] {
  return keys.flatMap((key) =>
    [given[key] ?? []].flat().flatMap((value) => {
      const name = flagName(key);
      if (typeof value === 'boolean') return [value ? `--${name}` : `--no-${name}`];
      const word = `${value as string | number}`;
      return word.startsWith('-') ? [`--${name}=${word}`] : [`--${name}`, word];
    }),
  );
}
