// A job for JUnit itself. The runner's Selection class reads which tests it wants, as only there are they all known.
import { fullTestName } from '../../../core/test-id.js';
import { classNamesOf, isLaunched, sharesPlan } from '../../../plan/plan.js';
import type { Job } from '../../executor.js';
import type { RunnerSettings } from '../settings.js';
import type { JobFields } from './commands.js';

/** A name is `Class#method`, and a key is what the runner has called a test in an earlier job. */
export function junitJob(job: Job, settings: RunnerSettings, knowsOtherUnits: boolean): JobFields {
  const { unit, want, skip, again, never, replays } = job;
  const namesOf = (list: 'tests' | 'allTests' | 'unseen', fallback?: 'tests'): string[] =>
    unit.classes.flatMap((each) =>
      (each[list] ?? (fallback ? each[fallback] : [])).map((name) => fullTestName({ className: each.className, name })),
    );
  return {
    // The classes to select.
    roots: unit.roots,
    onPlatform: isLaunched(unit),
    sharesPlan: sharesPlan(unit),
    opaque: unit.opaque,
    // Pairs of kind and value, which take the place of `roots`.
    selectors: unit.engines?.selectors?.flat(),
    idleEngines: unit.engines?.idle,
    tentative: unit.tentative,
    // Without this, only the names in `only` are wanted. With it, all but those in `leftOut`.
    open: 'allBut' in want,
    only: 'only' in want ? want.only.map(fullTestName) : [],
    leftOut: 'allBut' in want ? want.allBut.map(fullTestName) : [],
    // Those of `only` that may turn up in any class.
    unseen: namesOf('unseen'),
    // What the name of another class's test may start with.
    memberPrefix: unit.memberNaming?.prefix,
    // `filters` and `excludes` are patterns of Gradle's `--tests`, and `tags` is an expression.
    ...unit.unseenSelection,
    skip,
    again,
    never,
    // Names to run if a wanted test follows them.
    replay: replays ? namesOf('allTests', 'tests') : [],
    // A `suite()` method leaves these to their own units, but for `ownClasses`. A VM keeps them for its later jobs.
    classesWithUnits: knowsOtherUnits ? undefined : unit.classesWithUnits,
    ownClasses: unit.classesWithUnits && classNamesOf(unit),
    // Pairs of key and value.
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
