// CI uploads reports, and a token is most often passed as a variable or a property.

const HIDDEN = '<hidden>';
const NAMED_VALUE_FLAGS = ['--env', '--define', '--runner-arg'];
/** A word that starts with a dash is joined to its flag. */
const JOINED = /^(--(?:env=|define=|runner-arg=|vm-arg=-D)[^=]*=).+/s;

/** The words of a command line as `flagWords` spells it, less the values of variables and properties. */
export function withoutSecrets(words: string[]): string[] {
  return words.map((word, index) =>
    word.replace(NAMED_VALUE_FLAGS.includes(words[index - 1] ?? '') ? /^([^=]*=).+/s : JOINED, `$1${HIDDEN}`),
  );
}
