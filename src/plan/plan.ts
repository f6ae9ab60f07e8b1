// What a run will do, worked out from the DEX alone. A plan is plain JSON, so that it can be cached.
import { withModule, type TestId } from '../core/test-id.js';
import type { TestRule } from '../core/test-rule.js';
import type { RunnerName } from '../events/events.js';
import type { ConditionalTest } from './android/filters.js';
import type { Instrumented, TestApkRequest } from './android/instrumented.js';

export interface Selection {
  suites: string[];
  /** `Name` or `Name#method`. */
  classes: string[];
  filters: string[];
  excludes: string[];
  tags: string[];
  excludeTags: string[];
  /** Those of `-e` that select. */
  runnerArguments?: [key: string, value: string][];
}

export interface PlanRequest {
  selection: Selection;
  runner: RunnerName | 'auto';
  /** The names of the `-D` properties, since one in `junit.` can change how any class runs. */
  propertyNames: string[];
  replay: boolean;
  testApk?: TestApkRequest;
  junitShortcuts?: boolean;
  /** Have JUnit look at the classes in which the DEX shows no test, too. */
  asksEveryClass?: boolean;
  rule?: TestRule;
  /** Present if other modules may have what the selection names. `beyond` are the filters that none has found. */
  amongModules?: { beyond: string[] };
}

export interface Plan {
  /** In the order in which one VM runs them. */
  units: Unit[];
  /** Things to tell the user, such as that `--suite` matched by prefix, or that a selected method needs a replay. */
  notices: string[];
  junit: JUnitFound;
  /** Among modules: by each name or filter that it lacks, the error if no other has it. The empty one stands for all. */
  misses: [name: string, error: { message: string; hint?: string }][];
}

export interface JUnitFound {
  /** JUnit 6, which needs a later API level than the Platform 1.x. */
  isJUnit6: boolean;
  /** artrun has adapted it to older levels. */
  hasBackports?: boolean;
  /** The Platform is to run, and no test could tell that its `@API` annotations are gone. */
  hidesApiGuardian: boolean;
  /** Stands for the Platform's code, if it is to run and artrun knows how to make it faster. */
  knownAs?: string;
}

/**
 * What scheduling and sharding never split: a top-level class with its `@Nested` classes, or a suite whose own set-up
 * has to surround its members.
 */
export type Unit = UnitBase & OneOf<PlainSpec | TreeSpec | ForJUnit>;

/** Any of a union's keys can be read, and is undefined in the other members. */
type OneOf<Each, All = Each> = Each extends unknown
  ? Each & { [Key in Exclude<KeyIn<All>, keyof Each>]?: undefined }
  : never;
type KeyIn<Union> = Union extends unknown ? keyof Union : never;

export interface UnitBase {
  /** That class's or suite's binary name. A class with tests of both frameworks has a unit for each. */
  name: string;
  /** Never cached. */
  module?: string;
  /** `junit4` takes in JUnit 3, and `platform` any engine of the JUnit Platform. */
  framework: 'platform' | 'junit4';
  /** Why it gets its runner. */
  reason: string;
  /** `ordered` is explicitly so; `shared` is `PER_CLASS` with no explicit order. Both are replayed after a crash. */
  state: 'independent' | 'shared' | 'ordered';
  classes: PlannedClass[];
  /** The classes to hand to JUnit: the unit's own, or the members of a Platform suite. */
  roots: string[];
  /** True if only the run can tell its tests, as with a custom `@RunWith` or a `suite()` method. */
  opaque: boolean;
  /** True if the selection leaves out some of its tests. Otherwise JUnit runs whatever it finds in `roots`. */
  partial: boolean;
  /** The tests that Android's filters may rule out on a device. */
  conditional?: ConditionalTest[];
}

/** One class of plain tests. */
interface PlainSpec {
  runner: 'spec';
  spec: SpecPlan;
}

/** A class and its `@Nested` classes, with all their tests, selected or not. */
interface TreeSpec {
  runner: 'spec';
  specTree: TreeClass[];
}

export interface ForJUnit {
  runner: Exclude<RunnerName, 'spec'>;
  /** Present if it is partial and its unseen tests are selected: all runs but these. An empty name is a whole class. */
  leftOut?: TestId[];
  /** What narrows its unseen tests. Only the run can apply it. */
  unseenSelection?: { filters?: string[]; excludes?: string[]; /** A tag expression. */ tags?: string };
  engines?: EngineUse;
  /** It may come upon other test classes, as a `suite()` method can. */
  mayHoldClasses?: boolean;
  memberNaming?: MemberNaming;
  /** For such a unit, the JUnit 4 classes or tests of all the run's units, which it leaves to those. Never cached. */
  classesWithUnits?: string[];
  /** Nothing shows that it has tests. JUnit is asked all the same, and it is no fault if the class does not load. */
  tentative?: boolean;
  /** It may hold what the selection asks for, and only the run can tell. */
  speculative?: boolean;
  /** A filter of the project's own may take planned tests away from JUnit. */
  filtered?: boolean;
  /** Set if only Instrumentation is to run it. */
  instrumentation?: Instrumented;
  /** Marked `@RunWith(AndroidJUnit4)`, and run as plain JUnit 4. */
  plainJUnit4?: boolean;
  /** A suite's `@ConfigurationParameter`s. */
  configuration?: [key: string, value: string][];
  /** A Platform suite's `@BeforeSuite` and `@AfterSuite` methods. */
  suiteHooks?: { before: MethodRef[]; after: MethodRef[] };
}

/** A test that a suite makes of another class gets the prefix if it was built by hand, or another suite could make it. */
export interface MemberNaming {
  prefix: string;
  hasRivals: boolean;
}

/** What the Platform needs to know about the engines of a unit. */
export interface EngineUse {
  /** The one engine beside Jupiter that claims it, if artrun knows it. */
  id?: string;
  /** The engines that have no part in it. */
  idle: string[];
  /** Why no engine can run it. Its tests are then not run. */
  lack?: string;
  /** To find no test is a failure, as it is for JUnit's own suites. */
  mustFind?: boolean;
  /** What to select in the place of its class: pairs of a kind, as in `@Select`, and a value. */
  selectors?: [kind: string, value: string][];
}

/** What a unit needs of an executor, beyond a VM. */
export type Need = 'instrumentation';

export function needOf({ instrumentation }: Unit): Need | undefined {
  return instrumentation === undefined ? undefined : 'instrumentation';
}

/** Whether the selection leaves all its tests, the unseen ones too. */
export function isWholeUnit({ partial, unseenSelection }: Unit): boolean {
  return !partial && unseenSelection === undefined;
}

export function unitKey(unit: Pick<Unit, 'name' | 'module'>): string {
  return withModule(unit.name, unit);
}

export function classNamesOf({ name, classes }: Unit): string[] {
  return [name, ...classes.map(({ className }) => className)];
}

export function countTests(unit: Unit): number {
  return unit.classes.reduce((sum, { tests }) => sum + tests.length, 0);
}

/** An opaque unit may have no known tests, and still takes time. */
export function weightOf(unit: Unit): number {
  return Math.max(1, countTests(unit));
}

/** Whether its run may make tests or cases that the DEX does not show. */
export function mayGrow({ spec, specTree }: Unit): boolean {
  return specTree ? specTree.some(({ tests }) => tests.some(({ cases }) => cases)) : spec === undefined;
}

export const VINTAGE = 'junit-vintage';

/** Whether a launcher of the JUnit Platform runs it. */
export function isLaunched({ runner, framework, engines, instrumentation }: Unit): boolean {
  return (framework === 'platform' || engines?.id === VINTAGE) && runner !== 'spec' && !instrumentation;
}

/** Whether it is part of its VM's one test plan. A suite with settings has its own, as under the suite engine. */
export function sharesPlan(unit: Unit): boolean {
  return isLaunched(unit) && !unit.suiteHooks && !unit.configuration && !unit.engines?.selectors;
}

/** A tree does without the Platform's launcher, but not without its API level or its reflection. */
export function usesPlatform(unit: Unit): boolean {
  return isLaunched(unit) || unit.specTree !== undefined;
}

export interface PlannedClass {
  className: string;
  sourceFile?: string;
  /** The `TestId` names of the selected tests. For `spec`, in JUnit's order. */
  tests: string[];
  /**
   * Present if the selection leaves out tests of an ordered class and replay is on: all of the class's tests, the
   * selected ones too. Those that come before a selected one run unreported. For `spec`, in JUnit's order.
   */
  allTests?: string[];
  /** Those of `tests` that the DEX does not show. The user named them, and a runner may give them any class. */
  unseen?: string[];
  /** A suite's code names it and may not run it. It then runs by itself, since no selection has left it out. */
  runsAlone?: boolean;
}

/** A method without parameters. */
export type MethodRef = [declaringClass: string, name: string];

/** Each list of methods is in the order of the calls. */
export interface Lifecycle {
  instancePerClass: boolean;
  beforeAll: MethodRef[];
  beforeEach: MethodRef[];
  afterEach: MethodRef[];
  afterAll: MethodRef[];
  /** Set if the whole class is disabled or ignored. */
  disabledReason?: string;
}

export interface SpecPlan extends Lifecycle {
  /** No static initialiser runs with the class's, so it may be initialised at any time. */
  initialisesNothing: boolean;
  /** The tests that a superclass or an interface declares. */
  inherited: [test: string, declaringClass: string][];
  disabled: [test: string, reason: string][];
  /** JUnit 4's `@Test(expected = ...)`. */
  expected: [test: string, exceptionClass: string][];
}

export interface TreeClass extends Lifecycle {
  className: string;
  tests: TreeTest[];
}

export interface TreeTest {
  method: MethodRef;
  arity: number;
  /** A number is that of its repetitions. */
  cases?: 'parameterized' | number;
  repetitionName?: string;
  displayName?: string;
  disabledReason?: string;
}
