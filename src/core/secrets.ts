// CI uploads reports and logs, and a token is most often passed as a variable or a property.
import { literalPattern } from './literal-pattern.js';

const HIDDEN = '<hidden>';
const NAMED_VALUE_FLAGS = ['--env', '--define', '--runner-arg'];
/** A word that starts with a dash is joined to its flag. */
const JOINED = /^(--(?:env=|define=|runner-arg=|vm-arg=-D)[^=]*=).+/s;
/** Too common to tell anything, or to be told from the rest of a message. */
const EVERYDAY_VALUE = /^(.{1,2}|true|false)$/;

type Given = Record<'define' | 'env' | 'runnerArg' | 'vmArg', string[]>;

/** The words of a command line as `flagWords` spells it, less the values of variables and properties. */
export function withoutSecrets(words: string[]): string[] {
  return words.map((word, index) =>
    word.replace(NAMED_VALUE_FLAGS.includes(words[index - 1] ?? '') ? /^([^=]*=).+/s : JOINED, `$1${HIDDEN}`),
  );
}

/** For a command that is shown, where a value follows its name, and a shell's quotes may have changed it. */
export function hideInCommand(command: string, given: Given[]): string {
  return namedValues(given).reduce((text, [name, value]) => {
    const quoted = value.split("'").map(literalPattern).join(`'['\\\\]*?`);
    return text.replace(new RegExp(`(${literalPattern(name)}(?:=|'? '?))${quoted}`, 'g'), `$1${HIDDEN}`);
  }, command);
}

/** For what tests say, where a value may stand anywhere. */
export function valueHider(given: Given[]): (text: string) => string {
  const values = namedValues(given).flatMap(([, value]) => [value, ...value.split(/\r?\n/)]);
  const telling = values.filter((value) => value.trim() !== '' && !EVERYDAY_VALUE.test(value));
  const pattern = new RegExp(telling.map(literalPattern).join('|') || '(?!)', 'g');
  return (text) => text.replace(pattern, HIDDEN);
}

/** The longest first, as it may hold another. */
function namedValues(given: Given[]): [name: string, value: string][] {
  const pairs = given.flatMap(({ define, env, runnerArg, vmArg }) => [
    ...[define, env, runnerArg].flat(),
    ...vmArg.filter((word) => word.startsWith('-D')),
  ]);
  return [...new Set(pairs)]
    .map((pair) => pair.split(/=(.*)/s))
    .flatMap(([name, value]): [string, string][] => (name && value ? [[name, value]] : []))
    .sort(([, a], [, b]) => b.length - a.length);
}
