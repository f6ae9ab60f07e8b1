// Explains why a selection has no tests.
import type { DexClass } from '../../dex/dex-class.js';
import { compareText, firstFew, unique } from '../../core/collections.js';
import type { Catalog } from '../discovery/catalog.js';
import { isConcrete, isInner, standsAlone } from '../discovery/class-kinds.js';
import type { Selection } from '../plan.js';
import type { Reach } from '../suites/reach.js';
import { EMPTY_SUITE_HINT, NoMatch } from './misses.js';

const SEE_LIST = 'artrun list shows the tests';

export function withoutTests(catalog: Catalog, type: DexClass): NoMatch {
  const { classPath, notices } = catalog.context;
  const lineage = classPath.lineage(type);
  const runnable = (isWanted: (other: DexClass) => boolean): string | undefined => {
    const names = catalog.userClasses.filter((it) => isWanted(it) && catalog.isRunnable(it)).map((it) => it.name);
    return names.length === 0 ? undefined : `select ${firstFew(names).join(', ')}`;
  };
  if (!isConcrete(type)) {
    const subclasses = runnable((other) => classPath.hierarchy(other).includes(type));
    return new NoMatch(`${type.name} is abstract, so it cannot run by itself`, subclasses ?? SEE_LIST);
  }
  if (isInner(type)) {
    return new NoMatch(`${type.name} is an inner class with no tests that JUnit runs`, 'make it static, or @Nested');
  }
  if (!standsAlone(type))
    return new NoMatch(`${type.name} is private, local or anonymous, so JUnit ignores it`, SEE_LIST);
  const missing = lineage.at(-1)?.superclass;
  if (missing !== undefined && !/^(java|android)\./.test(missing)) {
    return new NoMatch(
      `${type.name} has no tests of its own, and its superclass ${missing} is not in ${classPath.label}`,
      'add the APK that has it with another --apk',
    );
  }
  const ignored = [...notices].find((notice) => lineage.some(({ name }) => notice.includes(` ${name}#`)));
  const members = runnable((other) => other.name.startsWith(`${type.name}$`));
  return new NoMatch(`${type.name} has no tests`, ignored ?? members ?? SEE_LIST);
}

/** `candidates` are the tests before any filter. */
export function nothingMatched(catalog: Catalog, selection: Selection, candidates: Reach[]): NoMatch {
  const { classPath, notices } = catalog.context;
  const named = firstFew([...selection.suites, ...selection.classes]).join(', ');
  if (candidates.length === 0 && named !== '') {
    const unsupported = [...notices].find((notice) => !notice.endsWith('selects no tests'));
    return new NoMatch(`${named} selects no tests`, unsupported ?? EMPTY_SUITE_HINT);
  }
  if (candidates.length === 0 && classPath.mentions('androidx.test.runner.') && !classPath.mentions('org.junit.Test')) {
    return new NoMatch(
      `no tests in ${classPath.label}, which has a runner and no org.junit.Test`,
      "if R8 has renamed it, give the test APK's mapping.txt with --mapping, or add -keep class org.junit.** { *; }",
    );
  }
  if (candidates.length === 0) {
    return new NoMatch(
      `no tests in ${classPath.label}`,
      [...notices][0] ?? 'pass the APK that holds the tests, such as the one that ./gradlew assembleAndroidTest builds',
    );
  }
  const flags = [
    ...selection.filters.map((value) => `--filter ${value}`),
    ...selection.excludes.map((value) => `--exclude ${value}`),
    ...selection.tags.map((value) => `--tag ${value}`),
    ...selection.excludeTags.map((value) => `--exclude-tag ${value}`),
  ];
  const tags = unique(candidates.flatMap(({ tree, tests }) => tests.flatMap(tree.tagsOf))).sort(compareText);
  let hint = `${SEE_LIST}; a pattern covers a whole name, as in '*Spec*.test1*'`;
  if (selection.tags.length > 0)
    hint = tags.length === 0 ? 'no test has a tag' : `the tags are ${firstFew(tags).join(', ')}`;
  return new NoMatch(`no test in ${named || classPath.label} matches ${firstFew(flags).join(' ')}`, hint);
}
