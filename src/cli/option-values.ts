// Checks the values of options, whether they come from flags, a config or the API, and makes their paths absolute.
import { delimiter, resolve, sep } from 'node:path';
import { UserError } from '../core/errors.js';
import { nearest } from '../core/nearest.js';
import { isWebAddress, type OptionSpec } from '../core/option-spec.js';
import { secondsIn } from './duration.js';
import { OPTIONS, type OptionKey, type Options } from './option-table.js';

export interface Origin {
  /** What relative paths start from. */
  folder: string;
  /** What to call a key in an error. */
  nameOf(key: string): string;
}

export function checkedOptions(given: Record<string, unknown>, origin: Origin): Partial<Options> {
  const options: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(given)) {
    if (!Object.hasOwn(OPTIONS, key)) {
      const guess = nearest(key.replace(/[-_]/g, ''), Object.keys(OPTIONS));
      throw new UserError(
        `unknown key ${origin.nameOf(key)}`,
        guess ? `did you mean "${guess}"?` : 'see: artrun test --help',
      );
    }
    if (value === undefined) continue;
    const spec = OPTIONS[key as OptionKey];
    const check = (item: unknown): unknown => checkedValue(item, spec, origin.nameOf(key), origin.folder);
    options[key] = spec.list ? (Array.isArray(value) ? value : [value]).map(check) : check(value);
  }
  return options;
}

export function withDefaults(options: Partial<Options>): Options & { chosen: string[] } {
  const defaults = Object.entries(OPTIONS).map(([key, spec]) => [key, spec.list ? [] : spec.default]);
  return { ...Object.fromEntries(defaults), ...options, chosen: Object.keys(options) } as Options & {
    chosen: string[];
  };
}

/** As if the user had given them, so that no build's setting takes their place. */
export function withChosen(
  options: Options & { chosen?: string[] },
  more: Partial<Options>,
): Options & { chosen: string[] } {
  return { ...options, ...more, chosen: [...(options.chosen ?? []), ...Object.keys(more)] };
}

function checkedValue(value: unknown, spec: OptionSpec, name: string, folder: string): unknown {
  const refuse = (expected: string): never => {
    throw new UserError(`${name} cannot be ${JSON.stringify(value)}`, `give ${expected}`);
  };
  if (spec.numeric && typeof value === 'number') value = String(value);
  if (spec.type === 'boolean') return typeof value === 'boolean' ? value : refuse('true or false');
  const [min, max] = spec.range ?? [0, Infinity];
  if (spec.duration) {
    const seconds = typeof value === 'string' ? secondsIn(value) : value;
    const isRight = typeof seconds === 'number' && seconds >= min && seconds <= max;
    return isRight
      ? seconds
      : refuse(`a number from ${min} to ${max} of seconds, or a time such as 500ms, 5s, 2m or 1h`);
  }
  if (spec.type !== 'string') {
    if (value === spec.word) return value;
    const isRight =
      typeof value === 'number' && value >= min && value <= max && (spec.type === 'number' || Number.isInteger(value));
    return isRight
      ? value
      : refuse(
          `a ${spec.type === 'integer' ? 'whole ' : ''}number from ${min} to ${max}${spec.word ? `, or ${spec.word}` : ''}`,
        );
  }
  if (typeof value !== 'string' || value === '' || value.includes('\0')) return refuse(spec.form?.[1] ?? 'some text');
  if (spec.choices && !spec.choices.includes(value)) refuse(`one of ${spec.choices.join(', ')}`);
  if (spec.form && !new RegExp(spec.form[0]).test(value)) refuse(spec.form[1]);
  return spec.path ? withAbsolutePaths(value, spec.path, folder) : value;
}

function withAbsolutePaths(value: string, kind: NonNullable<OptionSpec['path']>, folder: string): string {
  switch (kind) {
    case 'plain':
      return resolve(folder, value);
    case 'file-or-url':
      return isWebAddress(value) ? value : resolve(folder, value);
    case 'class-path':
      return value
        .split(delimiter)
        .filter(Boolean)
        .map((entry) => resolve(folder, entry))
        .join(delimiter);
    case 'push':
      return value.replace(/^.+(?=:[^:]*$)/s, (host) => resolve(folder, host));
    case 'pull':
      return value.replace(/(?<=^[^:]*:).+/s, (host) => resolve(folder, host) + (/[\\/]$/.test(host) ? sep : ''));
  }
}
