// Selects tests within those that the project's own build runs, and beyond them where the user names some.
import { memoize } from '../../core/memoize.js';
import { simpleName } from '../../core/test-id.js';
import type { TestRule } from '../../core/test-rule.js';
import { count } from '../../core/words.js';
import type { DexClass } from '../../dex/dex-class.js';
import { firstFew, unique } from '../../core/collections.js';
import type { Catalog } from '../discovery/catalog.js';
import type { Plan, PlanRequest } from '../plan.js';
import { Expansion } from '../suites/expansion.js';
import { ruleOut, type Reach } from '../suites/reach.js';
import type { Test } from '../test-tree.js';
import { NoMatch, type Misses } from './misses.js';
import { judgeOf, type Judge } from './rule-judge.js';
import { withRulesForRun } from './rules-for-run.js';
import { Selector } from './select.js';
import { TestPatterns } from './test-patterns.js';

export function selectAsBuild(catalog: Catalog, all: Expansion, request: PlanRequest, misses: Misses): Reach[] {
  const { selection, rule: given, amongModules } = request;
  const select = (expansion: Expansion): Reach[] => new Selector(catalog, expansion, misses).select(selection);
  if (given === undefined) return select(all);
  const rule = selection.tags.length > 0 ? { ...given, tags: [], excludeTags: [] } : given;
  if (selection.classes.length + selection.suites.length > 0) {
    const namesMethods = selection.classes.some((name) => name.includes('#'));
    return namesMethods ? select(all) : narrowedByTags(catalog, select(all), onlyTags(rule));
  }

  const takes = judgeInFolders(rule);
  const starts = catalog.userClasses.filter(catalog.isRunnable);
  const ofBuild = new NarrowedExpansion(catalog, all, takes);
  const taken = starts.flatMap((start) => ofBuild.ofClass(start));
  if (selection.filters.length > 0) {
    // A pattern that matches none of the build's tests, such as *IT, is meant for the others.
    const unmatched = selection.filters.filter((text) => !matchesAny(text, taken));
    if (amongModules) misses.all.push(...unmatched.map((text): Plan['misses'][0] => [text, { message: '' }]));
    const beyond = new TestPatterns(amongModules?.beyond ?? unmatched);
    const widened: Judge = (start, test, reach) =>
      takes(start, test, reach) || beyond.matchesClass(start.name) || beyond.matchesTest(test);
    const selected = select(new NarrowedExpansion(catalog, all, widened));
    return withRulesForRun(selected, onlyTags(rule), catalog.context);
  }
  const running = new Set(taken.flatMap(({ tree, suites }) => [tree.name, ...suites.map(({ name }) => name)]));
  const leftOut = starts.filter(
    (start) => !running.has(start.name) && all.ofClass(start).some(({ tree }) => !tree.tentative),
  );
  const names = firstFew(unique(leftOut.map(({ name }) => simpleName(name)))).join(', ');
  if (leftOut.length > 0) {
    catalog.context.notices.add(`the build leaves out ${count(leftOut.length, 'class', 'classes')}: ${names}`);
  }
  if (leftOut.length > 0 && taken.length === 0) {
    throw new NoMatch(
      `the build runs no test: its settings leave out ${names}`,
      'name the tests to run, or run them all with --no-build-settings',
    );
  }
  return withRulesForRun(select(ofBuild), rule, catalog.context);
}

/** As in the builds, tags still narrow a class that is named, though never to nothing. */
function narrowedByTags(catalog: Catalog, selected: Reach[], rule: TestRule): Reach[] {
  const takes = judgeInFolders(rule);
  const kept = selected.flatMap((reach) => {
    const start = catalog.context.classPath.find(reach.suites[0]?.name ?? reach.tree.name);
    const narrowed = start === undefined ? [reach] : narrow(start, [reach], takes);
    return narrowed.length > 0 || reach.suites.length > 0 ? narrowed : reach;
  });
  return kept.length > 0 ? withRulesForRun(kept, rule, catalog.context) : selected;
}

function onlyTags(rule: TestRule): TestRule {
  return { ...rule, includes: [], excludes: [], filters: [], excludeFilters: [], engines: [], excludeEngines: [] };
}

class NarrowedExpansion extends Expansion {
  override readonly ofClass: (start: DexClass) => Reach[];

  constructor(catalog: Catalog, all: Expansion, takes: Judge) {
    super(catalog);
    this.ofClass = memoize((start: DexClass) => narrow(start, all.ofClass(start), takes));
  }
}

/** A reach that loses nothing stays the same object, by which later steps know that it is whole. */
function narrow(start: DexClass, reaches: Reach[], takes: Judge): Reach[] {
  return reaches.flatMap((reach) => {
    const isTaken = (test: Test): boolean => takes(start, test, reach);
    return reach.tests.every(isTaken) ? reach : ruleOut([reach], isTaken);
  });
}

/** A class of another input, such as --src, is under no rule. */
function judgeInFolders(rule: TestRule): Judge {
  const takes = judgeOf(rule);
  return (start, test, reach) => !rule.folders.includes(start.origin.label) || takes(start, test, reach);
}

function matchesAny(text: string, reaches: Reach[]): boolean {
  const pattern = new TestPatterns([text]);
  return reaches.some(({ tests }) => tests.some((test) => pattern.matchesTest(test)));
}
