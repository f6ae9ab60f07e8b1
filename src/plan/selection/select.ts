// Applies the selection flags: --suite and --class add tests, and the others narrow them down.
import { memoize } from '../../core/memoize.js';
import { nearest } from '../../core/nearest.js';
import { CLASS_RESULTS, methodName, simpleName, withoutCaseIndex } from '../../core/test-id.js';
import type { DexClass } from '../../dex/dex-class.js';
import { selectByArguments } from '../android/select-by-arguments.js';
import { firstFew, groupBy, unique } from '../../core/collections.js';
import type { Catalog } from '../discovery/catalog.js';
import { isConcrete, isInner } from '../discovery/class-kinds.js';
import { isTestCase } from '../discovery/junit4-style.js';
import type { Selection } from '../plan.js';
import type { Expansion } from '../suites/expansion.js';
import { makerNamedIn } from '../suites/member-names.js';
import { onceEach, pickOut, wholeTree, type Reach } from '../suites/reach.js';
import { UNSEEN, type Test } from '../test-tree.js';
import { ClassNames } from './class-names.js';
import { makersOf } from './makers.js';
import { methodMatcher } from './method-names.js';
import { NoMatch, type Misses } from './misses.js';
import { narrow } from './narrow.js';
import { nothingMatched, withoutTests } from './selection-errors.js';

export class Selector {
  readonly #catalog: Catalog;
  readonly #expansion: Expansion;
  readonly #names: ClassNames;
  readonly #misses: Misses;

  constructor(catalog: Catalog, expansion: Expansion, misses: Misses) {
    this.#misses = misses;
    this.#catalog = catalog;
    this.#expansion = expansion;
    this.#names = new ClassNames(catalog.context.classPath, this.#isSelectable);
  }

  select(selection: Selection): Reach[] {
    const candidates = onceEach(this.#candidates(selection));
    const reaches = narrow(candidates, selection);
    if (reaches.length === 0) throw nothingMatched(this.#catalog, selection, candidates);
    return selectByArguments(reaches, selection.runnerArguments ?? [], this.#catalog.context.classPath);
  }

  #candidates({ suites, classes }: Selection): Reach[] {
    if (suites.length + classes.length === 0) return this.#everything();
    const misses = this.#misses;
    const isHere = (name: string, className: string): boolean =>
      misses.orNothing(name, () => [
        name.includes('#') ? this.#byMethods(className, [methodIn(name)]) : this.#byName(className),
      ]).length > 0;
    const own = misses.isAmongModules ? classes.filter((name) => isHere(name, classIn(name))) : classes;
    const byClass = groupBy(unique(own), classIn);
    return [
      ...unique(suites.map((name) => name.trim())).flatMap((name) =>
        misses.orNothing(name, () => this.#bySuiteName(name)),
      ),
      ...[...byClass].flatMap(([className, names]) => {
        const methods = names.filter((name) => name.includes('#')).map(methodIn);
        const picked = methods.length === 0 ? [] : this.#byMethods(className, methods);
        return methods.length < names.length ? this.#byName(className) : picked;
      }),
    ];
  }

  /** Suites come first, so that their members keep the order that they are listed in. */
  #everything(): Reach[] {
    const types = this.#catalog.userClasses.filter(this.#catalog.isRunnable);
    const isSuite = (type: DexClass): boolean => this.#catalog.entryOf(type).suites.length > 0;
    return [...types.filter(isSuite), ...types.filter((type) => !isSuite(type))].flatMap(this.#reachesOf);
  }

  #bySuiteName(name: string): Reach[] {
    if (name === '' || this.#names.findSuitable(name) !== undefined) return this.#byName(name);
    const types = this.#catalog.userClasses.filter(
      (type) => simpleName(type.name).startsWith(name) && this.#catalog.isRunnable(type),
    );
    if (types.length === 0) return this.#byName(name);
    const count =
      types.length === 1 ? 'the one class whose name starts' : `the ${types.length} classes whose names start`;
    this.#catalog.context.notices.add(`no suite is named ${name}, so --suite takes ${count} with it`);
    return types.flatMap(this.#reachesOf);
  }

  #byName(name: string): Reach[] {
    const inherited = this.#inheritedNested(name);
    if (inherited) return inherited.reaches;
    const type = this.#resolve(name);
    if (!this.#isSelectable(type)) {
      const makers =
        isTestCase(this.#catalog.context.classPath.lineage(type)) && isConcrete(type) && makersOf(this.#catalog, type);
      if (makers && makers.isSure) return makers.trees.map(wholeTree);
      throw withoutTests(this.#catalog, type);
    }
    const reaches = this.#reachesOf(type);
    if (reaches.length === 0) this.#catalog.context.notices.add(`the suite ${type.name} selects no tests`);
    return reaches;
  }

  #byMethods(className: string, methods: string[]): Reach[] {
    const inherited = this.#inheritedNested(className);
    const type = inherited?.heir ?? this.#resolve(className);
    const reaches = inherited?.reaches ?? (this.#isSelectable(type) ? this.#reachesOf(type) : []);
    const all = reaches.flatMap((reach) => reach.tests);
    const byName = groupBy(all, (test) => test.method?.name);
    const picked = new Set<Test>();
    const unseen: Reach[] = [];
    for (const given of methods) {
      const text = byName.has(given) ? given : given.trim(); // A Kotlin name may end in a space.
      const namesakes = unique([text, withoutCaseIndex(text), methodName(text)]).flatMap((it) => byName.get(it) ?? []);
      const matches = namesakes.filter(methodMatcher(text));
      const own = matches.filter((test) => test.testClass.name === (inherited?.name ?? type.name));
      for (const test of own.length > 0 ? own : matches) picked.add(test);
      if (matches.length > 0) continue;
      if (Object.values(CLASS_RESULTS).includes(withoutCaseIndex(text))) return this.#byName(className);
      const found = text === '' ? [] : this.#unseenNamed(type, reaches, withoutCaseIndex(text));
      if (found.length === 0)
        throw reaches.length > 0 ? unknownMethod(type, text, all) : withoutTests(this.#catalog, type);
      unseen.push(...found);
    }
    return [...pickOut(reaches, (test) => picked.has(test)), ...unseen];
  }

  /** A library's class would run once for each module that has the library. */
  #resolve(name: string): DexClass {
    const type = this.#names.resolve(name);
    if (type.origin.holdsTests || !this.#misses.isAmongModules) return type;
    throw new NoMatch(`${type.name} is not among any module's tests`, 'to run it all the same, choose a --module');
  }

  /** For a name such as `Heir$Base$Inner`, which no class has. */
  #inheritedNested(given: string): { heir: DexClass; name: string; reaches: Reach[] } | undefined {
    if (!given.includes('$') || this.#names.findSuitable(given)) return undefined;
    for (const { index } of given.matchAll(/\$/g)) {
      const heir = this.#names.findSuitable(given.slice(0, index));
      if (heir === undefined) continue;
      const name = heir.name + given.slice(index);
      const reaches = pickOut(this.#reachesOf(heir), ({ testClass }) => `${testClass.name}$`.startsWith(`${name}$`));
      if (reaches.length > 0) return { heir, name, reaches };
    }
    return undefined;
  }

  /** Where the DEX does not show a class's tests, the user's word for one is all there is. */
  #unseenNamed(type: DexClass, reaches: Reach[], name: string): Reach[] {
    const maker = this.#catalog.context.classPath.find(makerNamedIn(this.#catalog, name) ?? '');
    if (maker && maker !== type) return this.#unseenNamed(maker, this.#reachesOf(maker), name);
    const hiding = reaches.filter(({ tree }) => tree.hidesNames);
    const own = hiding.find(({ tree }) => tree.name === type.name);
    const makers = hiding.length === 0 ? makersOf(this.#catalog, type) : undefined;
    const homes = makers?.trees.map(wholeTree) ?? (own ? [own] : hiding);
    return homes.flatMap((reach) =>
      reach.tree.tests.slice(-1).map(({ testClass }) => ({
        ...reach,
        tests: [{ testClass: makers ? { ...testClass, name: type.name } : testClass, name }],
        speculative: makers?.isSure === false,
      })),
    );
  }

  readonly #reachesOf = memoize((type: DexClass) => this.#expansion.ofClass(type));

  readonly #isSelectable = (type: DexClass): boolean =>
    isInner(type) ? this.#reachesOf(type).length > 0 : this.#catalog.isRunnable(type);
}

function classIn(name: string): string {
  return name.replace(/#.*/s, '').trim();
}

function methodIn(name: string): string {
  return name.slice(name.indexOf('#') + 1);
}

function unknownMethod(type: DexClass, text: string, tests: Test[]): NoMatch {
  const names = unique(tests.map((test) => test.name)).filter((name) => name !== UNSEEN);
  const suggestion = nearest(text, names) ?? nearest(methodName(text), names, methodName);
  return new NoMatch(
    `no test named ${text} in ${type.name}`,
    suggestion
      ? `did you mean ${simpleName(type.name)}#${suggestion}?`
      : `it has ${firstFew(names).join(', ') || 'none'}`,
  );
}
