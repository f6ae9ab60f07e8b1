// How an option is declared. The flags, their help, the config's keys and its JSON Schema all come from this.

export type Group = 'Inputs' | 'Selection' | 'VM' | 'Device' | 'Schedule' | 'Android' | 'Output' | 'Debugging';

export interface OptionSpec {
  group: Group;
  describe: string;
  type: 'string' | 'boolean' | 'integer' | 'number';
  /** A number of seconds, or text such as `2m`. */
  duration?: true;
  /** Text that a config may also write as a number. */
  numeric?: true;
  /** A word that may stand for the number. */
  word?: string;
  /** Repeatable. */
  list?: true;
  alias?: string;
  default?: string | number | boolean;
  choices?: readonly string[];
  range?: [min: number, max: number];
  /** A pattern that the value must match, and the same in words. */
  form?: [pattern: string, example: string];
  /** How the value holds a path of the host. */
  path?: 'plain' | 'class-path' | 'push' | 'pull' | 'file-or-url';
}

export type OptionTable<Options> = Record<keyof Options, OptionSpec>;

export const isWebAddress = (value: string): boolean => /^https?:\/\//i.test(value);

/** Node's timers hold no more. */
const SECONDS: OptionSpec['range'] = [0, 2_000_000];

type Extra = Partial<OptionSpec>;
export const text = (group: Group, describe: string, extra?: Extra): OptionSpec => ({
  group,
  describe,
  type: 'string',
  ...extra,
});
export const list = (group: Group, describe: string, extra?: Extra): OptionSpec =>
  text(group, describe, { list: true, ...extra });
export const flag = (group: Group, describe: string, extra?: Extra): OptionSpec =>
  text(group, describe, { type: 'boolean', default: false, ...extra });
export const whole = (group: Group, describe: string, extra: Extra): OptionSpec =>
  text(group, describe, { type: 'integer', ...extra });
export const duration = (group: Group, describe: string, seconds: number): OptionSpec =>
  text(group, describe, { type: 'number', duration: true, default: seconds, range: SECONDS });
