// Hands the run those of the build's rules that the DEX cannot decide: another engine has tags and names of its own.
import { ENGINES, type TestRule } from '../../core/test-rule.js';
import type { DiscoveryContext } from '../discovery/context.js';
import { withTagsForEngine, type Reach } from '../suites/reach.js';
import { hasOwnTags } from '../test-tree.js';
import { engineOf } from './rule-judge.js';
import { tagExpression } from './tag-expression.js';

const KNOWN_ENGINES: string[] = Object.values(ENGINES);

export function withRulesForRun(reaches: Reach[], rule: TestRule, { classPath, notices }: DiscoveryContext): Reach[] {
  return reaches.map((reach) => {
    if (!reach.tree.hidesNames) return reach;
    const label = classPath.find(reach.suites[0]?.name ?? reach.tree.name)?.origin.label ?? '';
    if (!rule.folders.includes(label)) return reach;
    if (engineOf(reach.tree) === undefined && choosesOtherEngines(rule)) {
      notices.add(
        "the build's choice of engines applies only to those that artrun knows, so the tests of the others all run",
      );
    }
    const tags = hasOwnTags(reach.tree) ? tagExpression(rule.tags, rule.excludeTags) : undefined;
    const { filters, excludeFilters } = rule;
    if (tags === undefined && filters.length + excludeFilters.length === 0) return reach;
    const { excludes = [], ...own } = withTagsForEngine(reach, tags).unseenSelection ?? {};
    const unseenSelection = {
      ...(filters.length > 0 && { filters }),
      ...own,
      excludes: [...excludes, ...excludeFilters],
    };
    return { ...reach, unseenSelection, speculative: true };
  });
}

function choosesOtherEngines({ engines, excludeEngines }: TestRule): boolean {
  return engines.some((id) => id !== ENGINES.testng) || excludeEngines.some((id) => !KNOWN_ENGINES.includes(id));
}
