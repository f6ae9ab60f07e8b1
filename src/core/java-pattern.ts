// Java's regular expressions, which differ from JavaScript's in a few spellings.
import { UserError } from './errors.js';
import { literalPattern } from './literal-pattern.js';

const TOKEN = /\\Q(.*?)(?:\\E|$)|\\p\{\w+\}|\\.|\(\?i\)|&&|[[\]]/gs;
const ANCHORS: Record<string, string> = { '\\A': '^', '\\z': '$', '\\Z': '$' };
const POSIX_CLASSES: Record<string, string> = {
  '\\p{Upper}': 'A-Z',
  '\\p{Lower}': 'a-z',
  '\\p{Alpha}': 'A-Za-z',
  '\\p{Digit}': '0-9',
  '\\p{Alnum}': 'A-Za-z0-9',
};

/** As Java's `find`. Undefined if it is invalid, or if JavaScript cannot read it as Java does. */
export function javaRegExp(pattern: string): RegExp | undefined {
  let isInClass = false;
  let combinesClasses = false;
  const source = pattern.replace(TOKEN, (token, quoted?: string) => {
    if (quoted !== undefined) return literalPattern(quoted);
    const ranges = POSIX_CLASSES[token];
    if (ranges) return isInClass ? ranges : `[${ranges}]`;
    combinesClasses ||= isInClass && (token === '[' || token === '&&');
    if (token === '[' || token === ']') isInClass = token === '[';
    return token === '(?i)' ? '' : (ANCHORS[token] ?? token);
  });
  const flags = `${pattern.includes('(?i)') ? 'i' : ''}${/\\p/i.test(source) ? 'u' : ''}`;
  try {
    return combinesClasses ? undefined : new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

/** Matches a whole name, as Java's `matches` does. `owner` is for the error. */
export function javaPattern(pattern: string, owner: string): RegExp {
  const found = javaRegExp(pattern);
  if (found) return new RegExp(`^(?:${found.source})$`, found.flags);
  throw new UserError(
    `the class name pattern ${pattern} of ${owner} is invalid, or uses syntax that only Java has`,
    'write it without possessive quantifiers, atomic groups, nested [] or flags other than (?i)',
  );
}
