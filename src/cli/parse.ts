// Reads a command line with yargs's parser. The rest of yargs takes longer to load than a short run, so only help does.
import type { Options as FlagSpec } from 'yargs';
import parser from 'yargs-parser';
import { UserError } from '../core/errors.js';
import { nearest } from '../core/nearest.js';
import { COMMANDS, type CommandSpec } from './command-table.js';
import { flagsOf, nameOf } from './flags.js';
import type { Arguments } from './settings.js';
import { filterFor } from './test-words.js';

const HELP_COMMANDS = ['help', 'completion', '--get-yargs-completions'];
const HELP_FLAGS = ['--help', '-h', '--version'];
const CONFIGURATION = {
  'camel-case-expansion': false,
  'dot-notation': false,
  'parse-numbers': false,
  'parse-positional-numbers': false,
  'strip-aliased': true,
};

export function isHelpFlag(word: string): boolean {
  return HELP_FLAGS.includes(word);
}

/** Undefined if the words ask for help, the version or completion. */
export function parseCommandLine([name, ...words]: string[]): { command: CommandSpec; argv: Arguments } | undefined {
  if (name === undefined) throw new UserError('no command is given', 'see: artrun --help');
  if ([...HELP_COMMANDS, ...HELP_FLAGS].includes(name)) return undefined;
  const command = COMMANDS.find((each) => nameOf(each) === name);
  if (command === undefined) {
    const guess = nearest(name, COMMANDS.map(nameOf));
    throw new UserError(`unknown command: ${name}`, guess ? `did you mean ${guess}?` : 'see: artrun --help');
  }
  const flags = flagsOf(command);
  const { joined, rest } = withValuesJoined(words, flags);
  if (joined.some(isHelpFlag)) return undefined;

  const namesOf = (type: string): string[] => Object.keys(flags).filter((flag) => flags[flag]?.type === type);
  const alias = Object.entries(flags).flatMap(([flag, spec]) => (spec.alias ? [[flag, String(spec.alias)]] : []));
  const { _: positionals, ...argv } = parser(joined, {
    configuration: CONFIGURATION,
    boolean: namesOf('boolean'),
    string: namesOf('string'),
    alias: Object.fromEntries(alias) as Record<string, string>,
  }) as Arguments & { _: string[] };
  const help = `see: artrun ${name} --help`;
  checkFlags(argv, flags, help);
  const [, bracket, key, many] = /([[<])(\w+)(\.\.)?/.exec(command.usage) ?? [];
  const extra = (many ? undefined : positionals[key ? 1 : 0]) ?? (command.takesRest ? undefined : rest[0]);
  const advice = command.options.includes('main') ? "put the program's arguments after --" : help;
  if (extra !== undefined) throw new UserError(`unexpected argument: ${extra}`, advice);
  if (bracket === '<' && positionals.length === 0) throw new UserError(`no ${key} are given`, help);
  for (const word of key === 'pattern' ? positionals : []) {
    const [flag, value] = word.startsWith(':') ? ['module', word] : ['filter', filterFor(word)];
    argv[flag] = [argv[flag] ?? [], value].flat();
  }
  return { command, argv: { ...argv, ...(key && { [key]: many ? positionals : positionals[0] }), '--': rest } };
}

/**
 * Spells each flag that takes a value as `--name=value`. The parser would take a value such as `-verbose:gc` for
 * flags, and java's `-Dkey=value` for a row of them.
 */
function withValuesJoined(words: string[], flags: Record<string, FlagSpec>): { joined: string[]; rest: string[] } {
  const valued = new Map<string, string>();
  for (const [flag, { type, alias }] of Object.entries(flags)) {
    const names = type === 'string' ? [flag, alias ?? []].flat() : [];
    for (const name of names) valued.set(`${name.length > 1 ? '--' : '-'}${name}`, flag);
  }
  const joined: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const given = words[index] ?? '';
    const word = 'module' in flags ? given.replace(/^-pl(?==|$)/, '--module') : given;
    if (word === '--') return { joined, rest: words.slice(index + 1) };
    const isLong = word.startsWith('--');
    const [start, attached] = isLong
      ? word.split(/=(.*)/s)
      : [word.slice(0, 2), word.slice(2).replace(/^=/, '') || undefined];
    const flag = valued.get(start ?? '');
    if (flag === undefined) {
      // The parser would take any other value for false.
      if (flags[start?.slice(2) ?? '']?.type === 'boolean' && !/^(true|false)$/.test(attached ?? 'true')) {
        throw new UserError(`${start} takes no value`, `write ${start} alone`);
      }
      joined.push(word);
      continue;
    }
    const value = attached ?? words[++index];
    const isForgotten = attached === undefined && !flag.endsWith('-arg') && /^--/.test(value ?? '');
    if (value === undefined || isForgotten) throw new UserError(`${word} needs a value`, `write ${word} VALUE`);
    // The parser strips one pair of quotes, so it gets a pair of ours.
    joined.push(`--${flag}="${value}"`);
  }
  return { joined, rest: [] };
}

function checkFlags(argv: Arguments, flags: Record<string, FlagSpec>, help: string): void {
  for (const [flag, value] of Object.entries(argv)) {
    const spec = Object.hasOwn(flags, flag) ? flags[flag] : undefined;
    if (spec === undefined || (spec.type === 'string' && [value].flat().includes(false))) {
      const guess = spec ? undefined : nearest(flag, Object.keys(flags));
      const written = `${flag.length > 1 ? '--' : '-'}${value === false ? 'no-' : ''}${flag}`;
      throw new UserError(`unknown flag: ${written}`, guess ? `did you mean --${guess}?` : help);
    }
    if (spec.array) argv[flag] = [value].flat();
    const wrong = [value].flat().find((each) => spec.choices?.includes(each as string) === false);
    if (wrong)
      throw new UserError(`--${flag} cannot be ${JSON.stringify(wrong)}`, `give ${spec.choices?.join(' or ')}`);
  }
  const missing = Object.keys(flags).find((flag) => flags[flag]?.demandOption && argv[flag] === undefined);
  if (missing) throw new UserError(`--${missing} is missing`, help);
}
