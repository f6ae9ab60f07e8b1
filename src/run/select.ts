// The units that a command's selection, shard and history leave.
import { UserError } from '../core/errors.js';
import { fullTestName } from '../core/test-id.js';
import { count } from '../core/words.js';
import type { InspectedArchive } from '../dex/archive.js';
import { argumentsInEffect, noticesOfArguments, selectingArguments } from '../plan/android/runner-arguments.js';
import { testApkRequest, type InstrumentChoice } from '../plan/android/test-apk.js';
import { loadPlan } from '../plan/cached-plan.js';
import { countTests, type Plan, type PlanRequest, type Unit } from '../plan/plan.js';
import { shardUnits } from '../plan/shard.js';
import type { Shard } from '../events/events.js';
import type { FromBuild } from '../inputs/vm-settings.js';
import type { History } from './history.js';
import { onlyFailed } from './last-failed.js';
import type { SelectionOptions } from './options.js';

export function parseShard(text: string): Shard {
  const [index = 0, total = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index >= 1 && index <= total) return { index, count: total };
  throw new UserError(`--shard ${text} names no shard`, 'write I/N with I from 1 to N, such as 2/4');
}

export async function selectTests(
  archives: InspectedArchive[],
  options: SelectionOptions &
    FromBuild &
    InstrumentChoice & { define: string[]; runnerArg?: string[]; mapping?: string[]; asksEveryClass?: boolean },
  history: History,
  beforePlanning?: () => Promise<void>,
): Promise<Plan> {
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const runnerArguments = argumentsInEffect(options.runnerArg ?? [], archives);
  const request: PlanRequest & Pick<FromBuild, 'testRules'> = {
    selection: {
      suites: options.suite,
      classes: options.class,
      filters: options.filter,
      excludes: options.exclude,
      tags: options.tag,
      excludeTags: options.excludeTag,
      runnerArguments: selectingArguments(runnerArguments),
    },
    runner: options.runner,
    propertyNames: options.define.map((property) => property.split('=', 1).join('')),
    replay: options.replay,
    junitShortcuts: options.junitShortcuts,
    testRules: options.testRules,
    testApk: testApkRequest(archives, options, runnerArguments),
    asksEveryClass: options.asksEveryClass,
  };
  const loaded = await loadPlan(archives, request, beforePlanning);
  const ofArguments = loaded.units.every((unit) => unit.instrumentation) ? [] : noticesOfArguments(runnerArguments);
  const plan = { ...loaded, notices: [...loaded.notices, ...ofArguments] };
  const all = withClassesOfOthers(
    plan.units,
    options.class.some((name) => name.includes('#')),
  );
  const units = shard ? shardUnits(all, shard.index, shard.count) : all;
  if (!options.lastFailed) return { ...plan, units };
  const failed = onlyFailed(units, history.failed, options.replay);
  const tests = count(
    failed.reduce((sum, unit) => sum + countTests(unit), 0),
    'test',
  );
  const notice =
    failed.length > 0 ? `running only what failed before: ${tests}` : 'no selected test failed before, so all run';
  return { ...plan, units: failed.length > 0 ? failed : units, notices: [...plan.notices, notice] };
}

/** Before sharding, so that a class which a suite finds at run time runs in one shard alone. */
function withClassesOfOthers(units: Unit[], namesMethods: boolean): Unit[] {
  if (!units.some((unit) => unit.mayHoldClasses)) return units;
  const classesWithUnits = units
    .filter(({ framework, tentative }) => framework === 'junit4' && !tentative)
    .flatMap(({ classes, partial, leftOut }) =>
      classes.flatMap(({ className, tests }) =>
        // To name one method of a class does not take its others away from a suite.
        namesMethods && partial && !leftOut ? tests.map((name) => fullTestName({ className, name })) : className,
      ),
    );
  return units.map((unit) => (unit.mayHoldClasses ? { ...unit, classesWithUnits } : unit));
}
