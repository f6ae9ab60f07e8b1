// Where an expected and an actual value part, for values in which the eye would not find it.
import { grouped } from '../core/words.js';
import { unicodeEscape } from './visible-text.js';

const SHORT_CHARS = 40;
const CONTEXT_CHARS = 24;
const MAX_MARKED_CHARS = 60;
/** A difference this small, outside ASCII, may be a letter's look-alike. */
const MAX_LOOK_ALIKE_CHARS = 3;

const INVISIBLE = /(?! )[\p{Z}\p{C}\p{M}\p{Default_Ignorable_Code_Point}]/gu;
const NOT_PLAIN = /[^ -~]/gu;
const NAMED = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
]);

export interface ValueDifference {
  /** Such as `line 3, column 7`. */
  place: string;
  /** The text around it, on one line, with what differs in brackets. */
  expected: string;
  actual: string;
}

export function valueDifference(expected: string, actual: string): ValueDifference | undefined {
  if (expected === actual) return undefined;
  const [left, right] = [Array.from(expected), Array.from(actual)];
  const shorter = Math.min(left.length, right.length);
  let [start, tail] = [0, 0];
  while (start < shorter && left[start] === right[start]) start++;
  while (start + tail < shorter && left.at(-1 - tail) === right.at(-1 - tail)) tail++;
  const middles = [left, right].map((characters) => characters.slice(start, characters.length - tail));
  const differing = middles.flat().join('');
  const isTiny = middles.every(({ length }) => length <= MAX_LOOK_ALIKE_CHARS);
  const hidden = isTiny ? NOT_PLAIN : INVISIBLE;
  const looksAlike = differing.search(hidden) >= 0 || differing.trim() === '';
  const isLong = Math.max(left.length, right.length) > SHORT_CHARS && start + tail > 0;
  if (!looksAlike && !isLong) return undefined;

  const marked = (characters: string[]): string => {
    const end = characters.length - tail;
    const part = (from: number, to: number, pattern = INVISIBLE): string =>
      characters.slice(Math.max(0, from), to).join('').replace(pattern, escaped);
    const before = `${start > CONTEXT_CHARS ? '…' : ''}${part(start - CONTEXT_CHARS, start)}`;
    if (end - start > MAX_MARKED_CHARS) return `${before}[${part(start, start + MAX_MARKED_CHARS)}…`;
    return `${before}[${part(start, end, hidden)}]${part(end, end + CONTEXT_CHARS)}${tail > CONTEXT_CHARS ? '…' : ''}`;
  };
  const common = left.slice(0, start);
  const line = common.filter((character) => character === '\n').length + 1;
  const column = grouped(start - common.lastIndexOf('\n'));
  const place = line > 1 ? `line ${grouped(line)}, column ${column}` : `character ${column}`;
  return { place, expected: marked(left), actual: marked(right) };
}

function escaped(character: string): string {
  return NAMED.get(character) ?? character.split('').map(unicodeEscape).join('');
}
