// Applies tags and patterns. What the DEX cannot decide about a class that hides its tests' names is left to the run.
import { memoize } from '../../core/memoize.js';
import type { Selection } from '../plan.js';
import { holdersOf, pickOut, ruleOut, withTagsForEngine, type Reach } from '../suites/reach.js';
import { hasOwnTags, UNSEEN, type Test } from '../test-tree.js';
import { tagExpression, tagFilter } from './tag-expression.js';
import { TestPatterns } from './test-patterns.js';

type Matcher = (test: Test, reach: Reach) => boolean;

export function narrow(candidates: Reach[], selection: Selection): Reach[] {
  let reaches = byTags(candidates, selection);
  if (selection.excludes.length > 0) reaches = byExcludes(reaches, new TestPatterns(selection.excludes));
  if (selection.filters.length > 0) reaches = byFilters(reaches, selection.filters);
  return reaches.flatMap((reach) => {
    const hasLostAllSeen = reach.tree.tests.length > 1 && reach.tests.every(({ name }) => name === UNSEEN);
    return !hasLostAllSeen ? reach : reach.tree.hidesNames ? { ...reach, speculative: true } : [];
  });
}

function byTags(reaches: Reach[], { tags, excludeTags }: Selection): Reach[] {
  const accepts = tagFilter(tags, excludeTags, '--tag or --exclude-tag');
  if (accepts === undefined) return reaches;
  return ruleOut(reaches, (test, { tree }) => hasOwnTags(tree) || accepts(tree.tagsOf(test))).map((reach) =>
    hasOwnTags(reach.tree)
      ? { ...withTagsForEngine(reach, tagExpression(tags, excludeTags)), speculative: true }
      : reach,
  );
}

function byExcludes(reaches: Reach[], patterns: TestPatterns): Reach[] {
  const isExcluded = matcherOf(patterns);
  return ruleOut(reaches, (test, reach) => !isExcluded(test, reach)).map((reach) =>
    reach.tree.hidesNames ? leaveToRun(reach, { excludes: patterns.spellings }) : reach,
  );
}

function byFilters(reaches: Reach[], filters: string[]): Reach[] {
  const patterns = new TestPatterns(filters);
  const isPicked = matcherOf(patterns);
  const undecided = reaches.filter(
    (reach) => reach.tree.hidesNames && reach.tests.some((test) => test.name === UNSEEN && !isPicked(test, reach)),
  );
  // To look, an engine may have to run a whole class. So a pattern that fits what can be seen is taken to mean that.
  const isAimless = (own: TestPatterns): boolean =>
    !undecided.some(({ tree }) => own.leadsInto(tree.name)) && pickOut(reaches, matcherOf(own)).length === 0;
  const looksEverywhere = undecided.length > 0 && filters.some((filter) => isAimless(new TestPatterns([filter])));
  const searched = new Set(undecided.filter(({ tree }) => looksEverywhere || patterns.leadsInto(tree.name)));
  const marked = reaches.map((reach) =>
    searched.has(reach) ? { ...leaveToRun(reach, { filters: patterns.spellings }), speculative: true } : reach,
  );
  const isSearched = (reach: Reach): boolean => reach.unseenSelection?.filters !== undefined;
  return pickOut(marked, (test, reach) => isPicked(test, reach) || (test.name === UNSEEN && isSearched(reach)));
}

function leaveToRun(reach: Reach, part: Reach['unseenSelection']): Reach {
  return { ...reach, unseenSelection: { ...reach.unseenSelection, ...part } };
}

/** A suite that runs as one unit can be matched by its own name too. */
function matcherOf(patterns: TestPatterns): Matcher {
  const matchesHolder = memoize((reach: Reach) => holdersOf(reach).some((suite) => patterns.matchesClass(suite.name)));
  return (test, reach) => matchesHolder(reach) || patterns.matchesTest(test);
}
