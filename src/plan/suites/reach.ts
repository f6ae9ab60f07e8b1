// The ways in which a selection reaches tests, and how a test that is reached in several comes to run once.
import { groupBy } from '../../core/collections.js';
import type { Unit } from '../plan.js';
import { hasOwnTags, type Test, type TestTree } from '../test-tree.js';
import type { Suite } from './suite.js';

export interface Reach {
  tree: TestTree;
  /** The selected ones, in the tree's order. */
  tests: Test[];
  /** Those, and the ones that were passed over rather than ruled out, which a replay may run. */
  replayable: Test[];
  /** The suites on the way, outermost first. */
  suites: Suite[];
  /** Only the run can tell whether it has a test that the selection asks for. */
  speculative?: boolean;
  /** What is left for the run to apply to its unseen tests. */
  unseenSelection?: Unit['unseenSelection'];
}

export function wholeTree(tree: TestTree): Reach {
  return { tree, tests: tree.tests, replayable: tree.tests, suites: [] };
}

export function ruleOut(reaches: Reach[], isKept: (test: Test, reach: Reach) => boolean): Reach[] {
  return reaches
    .map((reach) => {
      const keep = (test: Test): boolean => isKept(test, reach);
      const tests = reach.tests.filter(keep);
      return { ...reach, tests, replayable: reach.replayable === reach.tests ? tests : reach.replayable.filter(keep) };
    })
    .filter((reach) => reach.tests.length > 0);
}

/** Leaves these tag expressions to an engine that has tags of its own, beside any that it has been left already. */
export function withTagsForEngine(reach: Reach, expression: string | undefined): Reach {
  if (expression === undefined || !hasOwnTags(reach.tree)) return reach;
  const earlier = reach.unseenSelection?.tags;
  const tags = earlier === undefined ? expression : `(${earlier}) & (${expression})`;
  return { ...reach, unseenSelection: { ...reach.unseenSelection, tags } };
}

export function pickOut(reaches: Reach[], isPicked: (test: Test, reach: Reach) => boolean): Reach[] {
  return reaches
    .map((reach) => ({ ...reach, tests: reach.tests.filter((test) => isPicked(test, reach)) }))
    .filter((reach) => reach.tests.length > 0);
}

/** The suites that have to surround the tests, outermost first. JUnit 4's cannot surround the Platform's tests. */
export function holdersOf({ suites, tree }: Reach): Suite[] {
  if (tree.engines?.lack) return [];
  return suites.filter(
    (suite) => suite.holdsBecause && (suite.framework === 'platform' || tree.framework === 'junit4'),
  );
}

/** One reach for each tree and outermost holder, in the order of their first mention. */
export function merge(reaches: Reach[]): Reach[] {
  const groups = groupBy(reaches, (reach) => `${reach.tree.name};${reach.tree.framework};${holdersOf(reach)[0]?.name}`);
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (first === undefined || group.length === 1) return group;
    return {
      tree: first.tree,
      speculative: group.every((reach) => reach.speculative),
      ...(group.every((reach) => reach.unseenSelection?.tags) && {
        unseenSelection: { tags: group.map((reach) => `(${reach.unseenSelection?.tags})`).join(' | ') },
      }),
      tests: union(first.tree, group, 'tests'),
      replayable: union(first.tree, group, 'replayable'),
      suites: group.reduce((best, reach) => (rankOf(reach) > rankOf(best) ? reach : best)).suites,
    };
  });
}

/** Leaves each test to one reach. A suite with set-up wins over running alone, and an outer suite over an inner. */
export function onceEach(reaches: Reach[]): Reach[] {
  const merged = merge(reaches);
  if (merged.every((reach) => holdersOf(reach).length === 0)) return merged;
  const owners = new Map<Test, Reach>();
  for (const reach of merged.toSorted((a, b) => holdersOf(b).length - holdersOf(a).length)) {
    for (const test of reach.tests) if (!owners.has(test)) owners.set(test, reach);
  }
  return ruleOut(merged, (test, reach) => (owners.get(test) ?? reach) === reach);
}

/** A way that brings set-up or configuration is the one to take. */
function rankOf({ suites }: Reach): number {
  return suites.filter((it) => it.holdsBecause || it.configuration.length + it.configurationResources.length > 0)
    .length;
}

function union(tree: TestTree, group: Reach[], part: 'tests' | 'replayable'): Test[] {
  if (group.some((reach) => reach[part] === tree.tests)) return tree.tests;
  const wanted = new Set(group.flatMap((reach) => reach[part]));
  // What is left after the tree's own tests are the names that a user gave for an opaque class.
  return [...tree.tests.filter((test) => wanted.delete(test)), ...wanted];
}
