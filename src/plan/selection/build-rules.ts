// Selects tests within those that the project's own build runs, and beyond them where the user names some.
import { UserError } from '../../core/errors.js';
import { simpleName } from '../../core/test-id.js';
import type { TestRule } from '../../core/test-rule.js';
import { count } from '../../core/words.js';
import type { DexClass } from '../../dex/dex-class.js';
import { firstFew, unique } from '../collections.js';
import type { Catalog } from '../discovery/catalog.js';
import { memoize } from '../memoize.js';
import type { Selection } from '../plan.js';
import { Expansion } from '../suites/expansion.js';
import { ruleOut, type Reach } from '../suites/reach.js';
import type { Test } from '../test-tree.js';
import { judgeOf, type Judge } from './rule-judge.js';
import { withRulesForRun } from './rules-for-run.js';
import { Selector } from './select.js';
import { TestPatterns } from './test-patterns.js';

export function selectAsBuild(catalog: Catalog, all: Expansion, selection: Selection, given: TestRule[]): Reach[] {
  if (given.length === 0) return new Selector(catalog, all).select(selection);
  const rules = selection.tags.length > 0 ? given.map((rule) => ({ ...rule, tags: [], excludeTags: [] })) : given;
  if (selection.classes.length + selection.suites.length > 0) return selectNamed(catalog, all, selection, rules);

  const takes = anyOf(rules);
  const starts = catalog.userClasses.filter(catalog.isRunnable);
  const ofBuild = new NarrowedExpansion(catalog, all, takes);
  const taken = starts.flatMap((start) => ofBuild.ofClass(start));
  if (selection.filters.length > 0) {
    // A pattern that matches none of the build's tests, such as *IT, is meant for the others.
    const beyond = new TestPatterns(selection.filters.filter((text) => !matchesAny(text, taken)));
    const widened: Judge = (start, test, reach) =>
      takes(start, test, reach) || beyond.matchesClass(start.name) || beyond.matchesTest(test);
    const selected = new Selector(catalog, new NarrowedExpansion(catalog, all, widened)).select(selection);
    return withRulesForRun(selected, rules.map(onlyTags), catalog.context);
  }
  const running = new Set(taken.flatMap(({ tree, suites }) => [tree.name, ...suites.map(({ name }) => name)]));
  const leftOut = starts.filter(
    (start) => !running.has(start.name) && all.ofClass(start).some(({ tree }) => !tree.tentative),
  );
  const names = firstFew(unique(leftOut.map(({ name }) => simpleName(name)))).join(', ');
  if (leftOut.length > 0 && taken.length === 0) {
    throw new UserError(
      `the build runs no test: its settings leave out ${names}`,
      'name the tests to run, or run them all with --no-build-settings',
    );
  }
  if (leftOut.length > 0) {
    catalog.context.notices.add(`the build leaves out ${count(leftOut.length, 'class', 'classes')}: ${names}`);
  }
  return withRulesForRun(new Selector(catalog, ofBuild).select(selection), rules, catalog.context);
}

/** As in the builds, tags still narrow a class that is named, though never to nothing, nor a method that is named. */
function selectNamed(catalog: Catalog, all: Expansion, selection: Selection, rules: TestRule[]): Reach[] {
  const takes = anyOf(rules.map(onlyTags));
  const selected = new Selector(catalog, all).select(selection);
  if (selection.classes.some((name) => name.includes('#'))) return selected;
  const kept = selected.flatMap((reach) => {
    const start = catalog.context.classPath.find(reach.suites[0]?.name ?? reach.tree.name);
    const narrowed = start === undefined ? [reach] : narrow(start, [reach], takes);
    return narrowed.length > 0 || reach.suites.length > 0 ? narrowed : reach;
  });
  return kept.length > 0 ? withRulesForRun(kept, rules.map(onlyTags), catalog.context) : selected;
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
function anyOf(rules: TestRule[]): Judge {
  const judges = rules.map((rule) => ({ folders: rule.folders, takes: judgeOf(rule) }));
  const judgesFor = memoize((label: string) => judges.filter(({ folders }) => folders.includes(label)));
  return (start, test, reach) => {
    const own = judgesFor(start.origin.label);
    return own.length === 0 || own.some(({ takes }) => takes(start, test, reach));
  };
}

function matchesAny(text: string, reaches: Reach[]): boolean {
  const pattern = new TestPatterns([text]);
  return reaches.some(({ tests }) => tests.some((test) => pattern.matchesTest(test)));
}
