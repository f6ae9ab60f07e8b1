// JUnit's tag expressions: tags, any() and none(), joined by ! & | and parentheses.
import { UserError } from '../../core/errors.js';

const MAX_DEPTH = 100;

export type TagTest = (tags: string[]) => boolean;

/** Accepts what matches one of `included`, if any is given, and none of `excluded`. `source` is for errors. */
export function tagFilter(included: string[], excluded: string[], source: string): TagTest | undefined {
  if (included.length + excluded.length === 0) return undefined;
  const includes = included.map((text) => parseTagExpression(text, source));
  const excludes = excluded.map((text) => parseTagExpression(text, source));
  return (tags) =>
    (includes.length === 0 || includes.some((test) => test(tags))) && !excludes.some((test) => test(tags));
}

function parseTagExpression(text: string, source: string): TagTest {
  const tokens = text.match(/(?:any|none)\(\)|[()!&|]|[^\s()!&|]+/gi) ?? [];
  let position = 0;
  const fail = (problem: string): never => {
    throw new UserError(
      `the tag expression "${text}" of ${source} ${problem}`,
      'join tags with ! & | and parentheses, as in "fast & !(db | network)"',
    );
  };
  const take = (token: string): boolean => tokens[position] === token && ++position > 0;
  const series = (operator: string, operand: () => TagTest): TagTest[] => {
    const operands = [operand()];
    while (take(operator)) operands.push(operand());
    return operands;
  };
  const either = (depth: number): TagTest => {
    const alternatives = series('|', () => {
      const conditions = series('&', () => single(depth));
      return (tags) => conditions.every((test) => test(tags));
    });
    return (tags) => alternatives.some((test) => test(tags));
  };
  const single = (depth: number): TagTest => {
    if (depth > MAX_DEPTH) fail(`is nested over ${MAX_DEPTH} deep`);
    if (take('!')) {
      const operand = single(depth + 1);
      return (tags) => !operand(tags);
    }
    if (take('(')) {
      const inner = either(depth + 1);
      return take(')') ? inner : fail('lacks a closing parenthesis');
    }
    const tag = tokens[position++];
    if (tag === undefined || ')&|'.includes(tag)) return fail(`lacks a tag ${tag ? `before ${tag}` : 'at its end'}`);
    if (tag.includes(',')) return fail('has a comma, which no tag can hold');
    if (tag.toLowerCase() === 'any()') return (tags) => tags.length > 0;
    if (tag.toLowerCase() === 'none()') return (tags) => tags.length === 0;
    return (tags) => tags.includes(tag);
  };
  const expression = either(0);
  return position === tokens.length ? expression : fail(`has an unexpected ${tokens[position]}`);
}

/** The same filter as one expression, for the Platform. */
export function tagExpression(included: string[], excluded: string[]): string | undefined {
  const anyOf = (expressions: string[]): string => `(${expressions.join(' | ')})`;
  const parts = [included.length > 0 && anyOf(included), excluded.length > 0 && `!${anyOf(excluded)}`];
  return parts.filter(Boolean).join(' & ') || undefined;
}
