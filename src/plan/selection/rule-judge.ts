// Whether a rule of the project's own build takes a test.
import { javaPattern } from '../../core/java-pattern.js';
import { memoize } from '../../core/memoize.js';
import { ENGINES, takesEngine, type NamePattern, type TestRule } from '../../core/test-rule.js';
import type { DexClass } from '../../dex/dex-class.js';
import type { Reach } from '../suites/reach.js';
import { hasOwnTags, UNSEEN, type Test, type TestTree } from '../test-tree.js';
import { tagFilter } from './tag-expression.js';
import { TestPatterns } from './test-patterns.js';

const SOURCE = "the build's test settings";

/** `start` is the class that the build would hand to JUnit: the test's own, or a suite. */
export type Judge = (start: DexClass, test: Test, reach: Reach) => boolean;

export function judgeOf(rule: TestRule): Judge {
  const [includes, excludes] = [rule.includes.map(compiled), rule.excludes.map(compiled)];
  const [filters, excludeFilters] = [new TestPatterns(rule.filters), new TestPatterns(rule.excludeFilters)];
  const acceptsTags = tagFilter(rule.tags, rule.excludeTags, SOURCE);
  const patternsFor = memoize((className: string) => {
    const file = `${className.replaceAll('.', '/')}.class`;
    const fits = ({ classFile }: Compiled): boolean => classFile?.test(file) ?? true;
    return { including: includes.filter(fits), excluding: excludes.filter(fits) };
  });
  const takesName = (className: string, { name, method }: Test): boolean => {
    const { including, excluding } = patternsFor(className);
    const isNamed = (pattern: Compiled): boolean => pattern.method?.test(method?.name ?? name) ?? true;
    return (
      (includes.length === 0 || including.some((it) => name === UNSEEN || isNamed(it))) && !excluding.some(isNamed)
    );
  };
  return (start, test, { tree, suites }) => {
    // A build also finds a @Nested class by its own file.
    const found = [start, ...(suites.length === 0 ? test.testClass.path.slice(1) : [])];
    const matches = (patterns: TestPatterns): boolean =>
      patterns.matchesClass(start.name) || patterns.matchesTest(test);
    const engine = suites[0]?.framework === 'platform' ? undefined : engineOf(tree);
    return (
      found.some(({ name }) => takesName(name, test)) &&
      (rule.filters.length === 0 || matches(filters) || (test.name === UNSEEN && filters.leadsInto(tree.name))) &&
      !matches(excludeFilters) &&
      (engine === undefined || takesEngine(rule, engine)) &&
      (hasOwnTags(tree) || (acceptsTags?.(tree.tagsOf(test)) ?? true))
    );
  };
}

interface Compiled {
  classFile?: RegExp;
  method?: RegExp;
}

function compiled({ classFile, method }: NamePattern): Compiled {
  const regexOf = (source?: string): RegExp | undefined => (source ? javaPattern(source, SOURCE) : undefined);
  return { classFile: regexOf(classFile), method: regexOf(method) };
}

/** Undefined where the DEX does not tell. */
export function engineOf({ framework, opaque, engines }: TestTree): string | undefined {
  if (framework === 'junit4') return ENGINES.vintage;
  return opaque ? engines?.id : ENGINES.jupiter;
}
