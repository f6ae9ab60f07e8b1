// Groups the selected tests into units, and gives each its runner.
import { memoize } from '../core/memoize.js';
import { simpleName, type TestId } from '../core/test-id.js';
import { conditionalTestsIn, mayHaveConditions } from './android/conditions.js';
import { describeCause, type InstrumentationCause } from './android/instrumented.js';
import { keyOfCause, Routing, type Route } from './android/routing.js';
import { groupBy, unique } from '../core/collections.js';
import type { Catalog } from './discovery/catalog.js';
import { idleEngines } from './discovery/engines.js';
import {
  VINTAGE,
  type ForJUnit,
  type MethodRef,
  type PlannedClass,
  type PlanRequest,
  type Unit,
  type UnitBase,
} from './plan.js';
import type { Expansion } from './suites/expansion.js';
import { memberNamingOf } from './suites/member-names.js';
import { holdersOf, type Reach } from './suites/reach.js';
import type { Suite } from './suites/suite.js';
import { UNSEEN, type Test, type TestClass } from './test-tree.js';

const STATES = ['ordered', 'shared'] as const;

/** The tests of one unit. */
export interface Group {
  name: string;
  framework: Unit['framework'];
  reaches: Reach[];
  /** Why it runs through Instrumentation. */
  cause?: InstrumentationCause;
}

export class UnitBuilder {
  readonly #catalog: Catalog;
  readonly #expansion: Expansion;
  readonly #request: PlanRequest;
  readonly #routing: Routing;
  readonly #byClass = memoize((tests: Test[]) => groupBy(tests, (test) => test.testClass));

  constructor(catalog: Catalog, expansion: Expansion, request: PlanRequest) {
    this.#catalog = catalog;
    this.#expansion = expansion;
    this.#request = request;
    this.#routing = new Routing(catalog.context.classPath, request.testApk);
  }

  group(reaches: Reach[]): Group[] {
    const parts = reaches
      .flatMap((reach): Route[] =>
        reach.tree.engines?.lack ? [{ name: reach.tree.name, reach }] : this.#routing.routesOf(reach),
      )
      .map(({ name, reach, cause }): Group => ({ name, framework: reach.tree.framework, reaches: [reach], cause }));
    const groups = groupBy(parts, ({ name, framework, cause, reaches }) =>
      [name, framework, keyOfCause(cause), reaches[0]?.tree.engines?.lack].join(';'),
    );
    return [...groups.values()].flatMap((same) =>
      same.slice(0, 1).map((first) => ({ ...first, reaches: same.flatMap((part) => part.reaches) })),
    );
  }

  build(group: Group, configuration: [string, string][]): Unit {
    const { name, framework, reaches } = group;
    const holders = unique(reaches.flatMap(holdersOf));
    const classes = reaches.flatMap((reach) => this.#plannedClasses(reach));
    const byRoot = groupBy(reaches, (reach) => junit4HolderOf(reach)?.name ?? reach.tree.name);
    const unselected = [...byRoot.values()].flatMap((same) => this.#unselected(same));
    const partial = unselected.length > 0;
    const { classPath } = this.#catalog.context;
    const conditional = mayHaveConditions(classPath) ? reaches.flatMap((it) => conditionalTestsIn(it, classPath)) : [];
    const base: Omit<UnitBase, 'reason'> = {
      name,
      framework,
      state: STATES.find((state) => classes.some(([testClass]) => testClass.state === state)) ?? 'independent',
      classes: classes.map(([, planned]) => planned),
      roots: [...byRoot.keys()],
      opaque: reaches.some(({ tree }) => tree.opaque) || holders.some((suite) => suite.opaque),
      partial,
      ...(conditional.length > 0 && { conditional }),
    };
    const spec = this.#declineOf(group, holders[0], configuration) ?? reaches[0]?.tree.planSpec() ?? '';
    if (Array.isArray(spec)) return { ...base, runner: 'spec', reason: 'it has no extensions', specTree: spec };
    if (typeof spec !== 'string')
      return { ...base, runner: 'spec', reason: 'it has only plain tests and lifecycle methods', spec };
    const engines = reaches[0]?.tree.engines;
    if (engines?.lack) return { ...base, runner: 'junit', reason: spec, engines };
    const isOpen = reaches.some(({ tests }) => tests.at(-1)?.name === UNSEEN);
    return {
      ...base,
      reason: spec,
      ...this.#forJUnit(group, holders),
      ...(partial && isOpen && { leftOut: leftOutOf(unselected, classes) }),
      ...(configuration.length > 0 && { configuration }),
    };
  }

  #forJUnit(group: Group, holders: Suite[]): ForJUnit {
    const { name, framework, reaches, cause } = group;
    const hooks = holders.flatMap((suite) => suite.hooks ?? []);
    const before: MethodRef[] = hooks.flatMap((it) => it.before);
    const unseenSelection = reaches.reduce<Unit['unseenSelection'] & {}>(
      (all, it) => ({ ...all, ...it.unseenSelection }),
      {},
    );
    const runner = this.#request.runner === 'console' && !isPlainJUnit4(group) ? 'console' : 'junit';
    const isLaunched = framework === 'platform' || runner === 'console' || this.#watcherOf(group) !== undefined;
    const hides = reaches.some(({ tree }) => tree.hidesNames) || holders.some(({ opaque }) => opaque);
    return {
      runner,
      ...(Object.keys(unseenSelection).length > 0 && { unseenSelection }),
      ...(isLaunched && this.#enginesOf(group)),
      ...(isLaunched && this.#catalog.context.platform.hasOwnFilter && { filtered: true }),
      ...(reaches.every(({ tree }) => tree.tentative) && { tentative: true }),
      ...(reaches.some((reach) => reach.speculative) && { speculative: true }),
      ...(framework === 'junit4' &&
        hides && { mayHoldClasses: true, memberNaming: memberNamingOf(this.#catalog, name) }),
      ...(cause && { instrumentation: this.#routing.instrumented(cause, name, reaches) }),
      ...(isPlainJUnit4(group) && { plainJUnit4: true }),
      ...(hooks.length > 0 && { suiteHooks: { before, after: hooks.toReversed().flatMap((it) => it.after) } }),
    };
  }

  #enginesOf({ framework, reaches: [reach, another] }: Group): Pick<Unit, 'engines'> {
    if (framework === 'junit4') return { engines: { id: VINTAGE, idle: idleEngines(this.#catalog.context) } };
    const idle = another || reach?.tree.opaque ? [] : idleEngines(this.#catalog.context);
    const engines = (!another && reach?.tree.engines) || (idle.length > 0 && { idle });
    return engines ? { engines } : {};
  }

  /** Under a build, the Platform's listeners and filters see JUnit 4's tests too. */
  #watcherOf(group: Group): string | undefined {
    return group.framework === 'junit4' && !isPlainJUnit4(group)
      ? this.#catalog.context.platform.watchesJUnit4
      : undefined;
  }

  /** What keeps `spec` from the group, whatever its classes are like. */
  #declineOf(group: Group, holder: Suite | undefined, configuration: [string, string][]): string | undefined {
    const { runner } = this.#request;
    if (runner === 'console' && isPlainJUnit4(group)) {
      return 'ConsoleLauncher would start AndroidJUnit4, which needs Instrumentation';
    }
    if (runner === 'junit' || runner === 'console') return `--runner ${runner}`;
    const configured = configuration.length > 0 ? 'its suite sets configuration parameters' : undefined;
    return (group.cause && describeCause(group.cause)) ?? holder?.holdsBecause ?? configured ?? this.#watcherOf(group);
  }

  /** What else JUnit would find under the root that these share. */
  #unselected(reaches: Reach[]): Test[] {
    const holder = reaches.map(junit4HolderOf).find((suite) => suite !== undefined);
    const isWhole = ({ tests, tree }: Reach): boolean =>
      tests.length === tree.tests.length && tests.at(-1) === tree.tests.at(-1);
    const own = reaches.filter((reach) => junit4HolderOf(reach) === undefined && !isWhole(reach));
    const members = holder ? this.#expansion.ofSuite(holder).filter(({ tree }) => tree.framework === 'junit4') : [];
    if (own.length + members.length === 0) return [];
    const selected = new Set(reaches.flatMap((reach) => reach.tests));
    return [...own.map(({ tree }) => tree), ...members].flatMap(({ tests }) =>
      tests.filter((test) => !selected.has(test)),
    );
  }

  #plannedClasses(reach: Reach): [TestClass, PlannedClass][] {
    const { tests, replayable, tree } = reach;
    const { suites, classes } = this.#request.selection;
    const runsAlone =
      !tree.opaque && suites.length + classes.length === 0 && holdersOf(reach).some(({ opaque }) => opaque);
    const mayReplay = this.#request.replay && replayable !== tests;
    const replayableByClass = mayReplay ? this.#byClass(replayable) : undefined;
    return [...this.#byClass(tests)].map(([testClass, selected]) => {
      const sourceFile = testClass.path.at(-1)?.sourceFile;
      const planned: PlannedClass = {
        className: testClass.name,
        ...(sourceFile && { sourceFile }),
        tests: namesOf(selected),
        ...(runsAlone && { runsAlone }),
      };
      const unseen = selected.at(-1)?.method ? [] : namesOf(selected.filter(({ method }) => method === undefined));
      if (unseen.length > 0) planned.unseen = unseen;
      const all = namesOf(replayableByClass?.get(testClass) ?? []);
      if (testClass.state === 'ordered' && all.length > planned.tests.length) {
        planned.allTests = all;
        this.#noteReplay(planned, all);
      }
      return [testClass, planned];
    });
  }

  #noteReplay({ className, tests }: PlannedClass, all: string[]): void {
    if (all[tests.length - 1] === tests.at(-1)) return; // The selected tests come first anyway.
    this.#catalog.context.notices.add(
      `${simpleName(className)} is ordered, so the tests before the selected ones are replayed, unreported; --no-replay turns that off`,
    );
  }
}

function isPlainJUnit4({ reaches }: Group): boolean {
  return reaches.some(({ tree }) => tree.plainJUnit4);
}

/** JUnit 4 gets such a suite itself, while the Platform always gets the members. */
function junit4HolderOf(reach: Reach): Suite | undefined {
  return holdersOf(reach).find((suite) => suite.framework === 'junit4');
}

function namesOf(tests: Test[]): string[] {
  const names = tests.map((test) => test.name);
  return names.includes(UNSEEN) ? names.filter((name) => name !== UNSEEN) : names;
}

/** A class's unseen tests can be left out only with the whole class. */
function leftOutOf(unselected: Test[], planned: [TestClass, PlannedClass][]): TestId[] {
  const classNames = new Set(planned.map(([{ name }]) => name));
  return unselected
    .filter(({ name, testClass }) => name !== UNSEEN || !classNames.has(testClass.name))
    .map(({ name, testClass }) => ({ className: testClass.name, name }));
}
