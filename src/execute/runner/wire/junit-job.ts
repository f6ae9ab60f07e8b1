// A job for JUnit itself. The runner's Selection class reads which tests it wants, as only there are they all known.
import { fullTestName } from '../../../core/test-id.js';
import { classNamesOf, isLaunched, sharesPlan } from '../../../plan/plan.js';
import type { Job } from '../../executor.js';
import type { RunnerSettings } from '../settings.js';

/** A name is `Class#method`, and a key is what the runner has called a test in an earlier job. */
export type JUnitJob = {
  /** The classes to select. */
  roots: string[];
  onPlatform: boolean;
  sharesPlan: boolean;
  opaque: boolean;
  /** Without this, only the names in `only` are wanted. With it, all but those in `leftOut`. */
  open: boolean;
  only: string[];
  leftOut: string[];
  /** Those of `only` that may turn up in any class. */
  unseen: string[];
  /** What the name of another class's test may start with. */
  memberPrefix: string | undefined;
  /** Patterns of Gradle's `--tests`, and a tag expression. */
  filters: string[] | undefined;
  excludes: string[] | undefined;
  tags: string | undefined;
  /** Pairs of kind and value, which take the place of `roots`. */
  selectors: string[] | undefined;
  idleEngines: string[] | undefined;
  tentative: boolean | undefined;
  skip: readonly string[];
  again: readonly string[];
  never: readonly string[];
  /** Names to run if a wanted test follows them. */
  replay: string[];
  /** A `suite()` method leaves these to their own units, but for `ownClasses`. A VM keeps them for its later jobs. */
  classesWithUnits: string[] | undefined;
  ownClasses: string[] | undefined;
  /** Pairs of key and value. */
  configuration: string[];
  beforeSuite: string[] | undefined;
  afterSuite: string[] | undefined;
  plainJUnit4: boolean | undefined;
  consoleArguments: string[] | undefined;
};

export function junitJob(job: Job, settings: RunnerSettings, knowsOtherUnits: boolean): JUnitJob {
  const { unit, want, skip, again, never, replays } = job;
  const namesOf = (list: 'tests' | 'allTests' | 'unseen', fallback?: 'tests'): string[] =>
    unit.classes.flatMap((each) =>
      (each[list] ?? (fallback ? each[fallback] : [])).map((name) => fullTestName({ className: each.className, name })),
    );
  const { filters, excludes, tags } = unit.unseenSelection ?? {};
  return {
    roots: unit.roots,
    onPlatform: isLaunched(unit),
    sharesPlan: sharesPlan(unit),
    opaque: unit.opaque,
    selectors: unit.engines?.selectors?.flat(),
    idleEngines: unit.engines?.idle,
    tentative: unit.tentative,
    open: 'allBut' in want,
    only: 'only' in want ? want.only.map(fullTestName) : [],
    leftOut: 'allBut' in want ? want.allBut.map(fullTestName) : [],
    unseen: namesOf('unseen'),
    memberPrefix: unit.memberNaming?.prefix,
    ...{ filters, excludes, tags, skip, again, never },
    replay: replays ? namesOf('allTests', 'tests') : [],
    classesWithUnits: knowsOtherUnits ? undefined : unit.classesWithUnits,
    ownClasses: unit.classesWithUnits && classNamesOf(unit),
    configuration: [...(unit.configuration ?? []), ...settings.configuration].flat(),
    beforeSuite: unit.suiteHooks?.before.flat(),
    afterSuite: unit.suiteHooks?.after.flat(),
    plainJUnit4: unit.plainJUnit4,
    consoleArguments:
      unit.runner === 'console'
        ? ['--disable-banner', '--disable-ansi-colors', ...settings.consoleArguments]
        : undefined,
  };
}
