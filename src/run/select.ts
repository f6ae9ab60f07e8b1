// The units that a command's selection, shard and history leave.
import { compareText, groupBy, inSeveral } from '../core/collections.js';
import { UserError } from '../core/errors.js';
import { fullTestName } from '../core/test-id.js';
import { count } from '../core/words.js';
import { argumentsInEffect, noticesOfArguments, selectingArguments } from '../plan/android/runner-arguments.js';
import { testApkRequest } from '../plan/android/test-apk.js';
import { loadPlan } from '../plan/cached-plan.js';
import { classNamesOf, countTests, type Plan, type PlanRequest, type Unit } from '../plan/plan.js';
import { shardUnits } from '../plan/shard.js';
import type { Shard } from '../events/events.js';
import type { TestModule } from './feature.js';
import type { History } from './history.js';
import { onlyFailed } from './last-failed.js';

export function parseShard(text: string): Shard {
  const [index = 0, total = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index >= 1 && index <= total) return { index, count: total };
  throw new UserError(`--shard ${text} names no shard`, 'write I/N with I from 1 to N, such as 2/4');
}

export interface Selected {
  /** Of all modules, in the order in which one VM after another runs them. */
  units: Unit[];
  /** Each has only those of the module's units that are to run. */
  plans: Map<TestModule, Plan>;
  notices: string[];
  /** The names that classes of several modules have. */
  sharedClasses: string[];
}

interface How extends Pick<PlanRequest, 'asksEveryClass'> {
  /** Called if the cache lacks a plan. */
  beforePlanning?: () => Promise<void>;
}

export async function selectTests(modules: TestModule[], history: History, how: How = {}): Promise<Selected> {
  const { options } = modules[0] as TestModule;
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const plans = await plansOf(modules, how);
  const all = [...plans.values()].flatMap((plan) => plan.units);
  const notices = [...plans].flatMap(([{ id }, plan]) =>
    plan.notices.map((notice) => (modules.length > 1 ? `${id}: ${notice}` : notice)),
  );
  const classesOf = (plan: Plan): Set<string> => new Set(plan.units.flatMap(classNamesOf));
  const sharedClasses = plans.size > 1 ? [...inSeveral([...plans.values()].map(classesOf))] : [];
  let units = shard ? shardUnits(all, shard.index, shard.count) : all;
  if (options.lastFailed) {
    const failed = onlyFailed(units, history.failed, options.replay);
    const tests = failed.reduce((sum, unit) => sum + countTests(unit), 0);
    const hasAny = failed.length > 0;
    notices.push(
      hasAny
        ? `running only what failed before: ${count(tests, 'test')}`
        : 'no selected test failed before, so all run',
    );
    if (hasAny) units = failed;
  }
  const byModule = groupBy(units, ({ module }) => module);
  for (const [module, plan] of plans) plans.set(module, { ...plan, units: byModule.get(module.id) ?? [] });
  return { units, plans, notices, sharedClasses };
}

async function plansOf(modules: TestModule[], how: How, beyond: string[] = []): Promise<Map<TestModule, Plan>> {
  const plans = new Map<TestModule, Plan>();
  for (const module of modules)
    plans.set(module, await planOf(module, how, modules.length > 1 ? { beyond } : undefined));
  const all = [...plans.values()];
  const errorOf = (name: string): Plan['misses'][0][1] | undefined => {
    const errors = all.map(({ misses }) => misses.find(([missed]) => missed === name)?.[1]);
    // A module that comes close says more than one that has nothing like it.
    return errors.includes(undefined) ? undefined : (errors.find((it) => /^did you/.test(it?.hint ?? '')) ?? errors[0]);
  };
  const { options } = modules[0] as TestModule;
  const unfound = options.filter.filter(errorOf);
  if (unfound.length > 0 && beyond.length === 0) return plansOf(modules, how, unfound);
  const error = [...options.suite.map((name) => name.trim()), ...options.class, ''].map(errorOf).find(Boolean);
  if (error) throw new UserError(error.message, error.hint);
  return plans;
}

async function planOf(module: TestModule, how: How, amongModules: PlanRequest['amongModules']): Promise<Plan> {
  const { id, archives, options, rule, classOrder } = module;
  const runnerArguments = argumentsInEffect(options.runnerArg, archives);
  const request: PlanRequest = {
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
    rule,
    amongModules,
    testApk: testApkRequest(archives, options, runnerArguments),
    asksEveryClass: how.asksEveryClass,
  };
  const plan = await loadPlan(archives, request, how.beforePlanning);
  const ofArguments = plan.units.every((unit) => unit.instrumentation) ? [] : noticesOfArguments(runnerArguments);
  const namesMethods = options.class.some((name) => name.includes('#'));
  let units = withClassesOfOthers(plan.units, namesMethods);
  if (id !== undefined) units = units.map((unit) => ({ ...unit, module: id }));
  if (classOrder) units = units.toSorted((a, b) => compareText(a.name, b.name) * (classOrder === 'ascending' ? 1 : -1));
  return { ...plan, units, notices: [...plan.notices, ...ofArguments] };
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
