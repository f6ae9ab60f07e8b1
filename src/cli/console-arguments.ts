// ConsoleLauncher is started once for each class, so the selectors among its arguments become artrun's own.
import { UserError } from '../core/errors.js';
import type { Options } from './option-table.js';

const SELECTORS = [
  ['class', /^(-[cm]|--select-(class|method))$/],
  ['filter', /^(-p|--select-package)$/],
  ['tag', /^(-t|--include-tag)$/],
  ['excludeTag', /^(-T|--exclude-tag)$/],
] as const;

export function withConsoleSelectors(options: Options): Options {
  if (options.consoleArg.length === 0) return options;
  if (options.runner !== 'console') {
    throw new UserError(
      `the arguments after -- are for ConsoleLauncher: ${options.consoleArg.join(' ')}`,
      'add --runner console',
    );
  }
  const result = { ...options, consoleArg: [] as string[] };
  const words = options.consoleArg.values();
  for (const word of words) {
    const [flag = '', attached] = word.split(/=(.*)/s);
    const key = SELECTORS.find(([, flags]) => flags.test(flag))?.[0];
    const value = key && (attached ?? words.next().value);
    if (key && value !== undefined) result[key] = [...result[key], key === 'filter' ? `${value}.*` : value];
    // Scanning finds nothing in DEX; with no selection artrun takes every test.
    else if (word !== 'execute' && !/^--scan-class-?path$/.test(word)) result.consoleArg.push(word);
  }
  return result;
}
