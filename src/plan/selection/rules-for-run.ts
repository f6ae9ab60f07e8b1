// Hands the run those of the build's rules that the DEX cannot decide: another engine has tags and names of its own.
import { ENGINES, type TestRule } from '../../core/test-rule.js';
import type { DiscoveryContext } from '../discovery/context.js';
import type { Reach } from '../suites/reach.js';
import { engineOf, hasOwnTags } from './rule-judge.js';

const KNOWN_ENGINES: string[] = Object.values(ENGINES);

export function withRulesForRun(reaches: Reach[], all: TestRule[], { classPath, notices }: DiscoveryContext): Reach[] {
  return reaches.map((reach) => {
    if (!reach.tree.hidesNames) return reach;
    const label = classPath.find(reach.suites[0]?.name ?? reach.tree.name)?.origin.label ?? '';
    const rules = all.filter(({ folders }) => folders.includes(label));
    if (engineOf(reach.tree) === undefined && rules.some(choosesOtherEngines)) {
      notices.add("the build's choice of engines applies only to JUnit's own, so the tests of the others all run");
    }
    // A test runs if any rule takes it.
    const expressions = hasOwnTags(reach.tree) ? rules.map(tagExpressionOf) : [];
    const tags = expressions.includes('') ? [] : expressions;
    const { filters = [], excludeFilters = [] } = rules.length === 1 ? (rules[0] ?? {}) : {};
    if (tags.length + filters.length + excludeFilters.length === 0) return reach;
    const own = { filters: [], excludes: [], tags: [], excludeTags: [], ...reach.unseenSelection };
    const unseenSelection = {
      ...own,
      tags: [...own.tags, ...tags],
      excludes: [...own.excludes, ...excludeFilters],
      filters: own.filters.length > 0 ? own.filters : filters,
    };
    return { ...reach, unseenSelection, speculative: true };
  });
}

function choosesOtherEngines({ engines, excludeEngines }: TestRule): boolean {
  return engines.some((id) => id !== ENGINES.testng) || excludeEngines.some((id) => !KNOWN_ENGINES.includes(id));
}

function tagExpressionOf({ tags, excludeTags }: TestRule): string {
  const included = tags.length > 0 ? [`(${tags.join(' | ')})`] : [];
  return [...included, ...excludeTags.map((expression) => `!(${expression})`)].join(' & ');
}
