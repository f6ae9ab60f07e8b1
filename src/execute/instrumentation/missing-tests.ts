// What it means that a process came to its end, and the runner said nothing of a test.
import type { Blame } from '../runner/watchdog.js';
import type { AppLog } from './app-log.js';
import type { JobRun } from './job-run.js';
import type { Named } from './run-reader.js';

const notRun = (reason: string): Blame => ({ verdict: 'not-run', reason });
const LEFT_OUT: Blame = { verdict: 'skipped', reason: "the module's runner leaves it out" };
const RENAMED: Blame = { verdict: 'skipped', reason: "the module's runner reports it under another name" };
const LOST = notRun('the runner listed it, and then did not run it');
const NOT_LOADED = notRun('the runner passed over its class, which does not load; the log says why');
const SWALLOWED = notRun(`${LOST.reason}; android-junit5 does not tell of a failed @BeforeAll or source of arguments`);
const NO_PLATFORM = notRun('the runner found no test in it; JUnit 5 needs -e runnerBuilder, as android-junit5 sets it');

/** JUnit 4 accounts for every test that it was to run, so a filter has taken the others, as it would for connectedCheck. */
export function settleJUnit4(run: JobRun, app: AppLog): void {
  for (const each of run.awaited) run.passOver(each, LOST);
  const { classes, mayHoldClasses, speculative, name } = run.unit;
  if (app.notLoaded.has(name) && run.isSilent) return run.finish({ className: name }, NOT_LOADED, app);
  // Where the plan only guessed at the tests, the ledger decides.
  if (mayHoldClasses || speculative) return;
  for (const each of run.missing) {
    const { className, name } = each.test;
    if (classes.some(({ unseen }) => unseen?.includes(name))) continue;
    run.passOver(each, app.notLoaded.has(className) ? NOT_LOADED : LEFT_OUT);
  }
}

export function isInDoubt(run: JobRun): boolean {
  return run.unit.framework === 'platform' && (run.missing.length > 0 || (run.isSilent && run.choice.isWhole));
}

/** A bridge to the Platform may drop the failure of what surrounds a test. Only its `listing` tells that from a filter. */
export function settlePlatform(run: JobRun, app: AppLog, listing: Named[], hasBuilder: boolean): void {
  const own = listing.filter(({ className, given }) => given !== undefined && run.classNames.has(className));
  if (own.length === 0 && run.isSilent && !hasBuilder)
    return run.finish({ className: run.unit.name }, NO_PLATFORM, app);
  const methods = own.map(({ className: reported, given = '' }) => {
    const className = run.cases.plannedClassOf(reported);
    return {
      className,
      name: run.cases.plannedAs(className, given),
      hasRun: run.cases.hasRunAsStranger(className, given),
    };
  });
  for (const each of run.missing) {
    const { className, name } = each.test;
    // A name that the plan does not know may be that of any test.
    const listed = methods.filter((it) => it.className === className && (it.name ?? name) === name);
    if (listed.length > 0) run.passOver(each, listed.every(({ hasRun }) => hasRun) ? RENAMED : SWALLOWED);
    else run.passOver(each, app.notLoaded.has(className) ? NOT_LOADED : LEFT_OUT);
  }
}
