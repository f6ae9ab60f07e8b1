// --coverage-include and --coverage-exclude.
import { literalPattern } from '../../core/literal-pattern.js';
import { topLevelClass } from '../../build/class-file.js';
import type { ClassPatterns } from './options.js';
import { dottedName } from './jacoco.js';

/** Takes the path of a class file. A class's pattern covers its nested classes. */
export function classFilter({ include, exclude }: ClassPatterns): (path: string) => boolean {
  const [isIncluded, isExcluded] = [matcherOf(include), matcherOf(exclude)];
  return (path) => (include.length === 0 || isIncluded(path)) && !isExcluded(path);
}

/** Patterns may be pasted from a build, in which they have slashes, `**`, `?` and `.class`. */
function matcherOf(patterns: string[]): (path: string) => boolean {
  // A leading `**/` may stand for no folder at all.
  const spellings = patterns.flatMap((pattern) => [pattern.trim(), pattern.trim().replace(/^\*\*\//, '')]);
  const partsOfEach = spellings.map((pattern) =>
    dottedName(pattern)
      .split(/\*+/)
      .map((part) => part.split('?').map(literalPattern).join('.')),
  );
  // Each lookahead commits to the first place where its part fits, so that many stars cause no backtracking.
  const expressions = partsOfEach.map(([first, ...rest]) => {
    const middle = rest.slice(0, -1).map((part, index) => `(?=(.*?${part}))\\${index + 1}(?:)`);
    return new RegExp(`^${first}${middle.join('')}${rest.length > 0 ? `.*${rest.at(-1)}` : ''}$`);
  });
  return (path) => [path, topLevelClass(path)].some((name) => expressions.some((it) => it.test(dottedName(name))));
}
