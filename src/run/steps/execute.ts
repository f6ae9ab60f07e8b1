import type { Executor } from '../../execute/executor.js';
import { needOf, type Unit } from '../../plan/plan.js';
import { Dispatcher, hasOneLane, type Assignment } from '../dispatcher/dispatcher.js';
import type { Feature, TestModule } from '../feature.js';
import type { History } from '../history.js';
import { failedFirst } from '../last-failed.js';
import type { KnownRule } from '../ledger/attempts.js';
import type { RunOptions } from '../options.js';
import { seedFor, shuffled } from '../shuffle.js';
import type { RunContext } from './context.js';

/** ConsoleLauncher's own ways to leave tests out. */
const CONSOLE_FILTER = /^(--(in|ex)clude-|-[nNeE](=|$))/;

/** Gives every test of these units a verdict, even if the signal aborts. */
export function execute(
  units: Unit[],
  executors: Executor[],
  options: RunOptions,
  run: Pick<Assignment, 'sink' | 'signal' | 'stop' | 'now' | 'costOf'>,
  { known, modules = [] }: { known?: KnownRule; modules?: TestModule[] } = {},
): Promise<void> {
  const optionsByModule = new Map(modules.map((module) => [module.id, module.options]));
  const rulesOf: Assignment['rulesOf'] = ({ module }) => {
    const { retries, replay, isolate, consoleArg } = optionsByModule.get(module) ?? options;
    return {
      known: known && ((test, ...rest) => known({ ...test, module }, ...rest)),
      retries,
      replay,
      isolate,
      isolatesTests: isolate === 'test',
      isFiltered: consoleArg.some((word) => CONSOLE_FILTER.test(word)),
    };
  };
  return new Dispatcher({ ...run, units, executors, options, rulesOf }).run();
}

/**
 * With several lanes the longest go first, which keeps them level to the end, unless a build sets the order. With one, the plain tests run while the
 * APKs are installed for the others. A watch puts failures before all.
 */
export function inOrder(
  units: Unit[],
  executors: Executor[],
  options: RunOptions,
  history: History,
  features: Feature[],
  { emit }: Pick<RunContext, 'emit'>,
  modules: TestModule[] = [],
): Unit[] {
  const seed = seedFor(options);
  if (seed !== undefined) {
    emit({ type: 'notice', message: `the classes are shuffled; --seed ${seed} gives this order again` });
    return shuffled(units, seed);
  }
  const isOrdered = modules.some(({ classOrder }) => classOrder);
  const cost = isOrdered || hasOneLane({ options, executors }) ? undefined : history.costsOf(units);
  const byCost = cost ? units.map((unit) => ({ unit, cost: cost(unit) })).sort((a, b) => b.cost - a.cost) : undefined;
  const sorted = byCost?.map(({ unit }) => unit) ?? units.toSorted((a, b) => waits(a) - waits(b));
  const ordered = features.reduce((units, feature) => feature.order?.(units) ?? units, sorted);
  return features.some(({ isResident }) => isResident) ? failedFirst(ordered, history.failed) : ordered;
}

function waits(unit: Unit): number {
  return needOf(unit) === undefined ? 0 : 1;
}
