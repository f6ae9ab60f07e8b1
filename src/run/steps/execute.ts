import type { Executor } from '../../execute/executor.js';
import { classNamesOf, needOf, type Unit } from '../../plan/plan.js';
import { Dispatcher, hasOneLane, type Assignment } from '../dispatcher/dispatcher.js';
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
  run: Pick<Assignment, 'sink' | 'signal' | 'stop' | 'now'>,
  known?: KnownRule,
): Promise<void> {
  const rules = {
    known,
    retries: options.retries,
    replay: options.replay,
    isolatesTests: options.isolate === 'test',
    isFiltered: options.consoleArg.some((word) => CONSOLE_FILTER.test(word)),
  };
  return new Dispatcher({ ...run, units, executors, options, rules }).run();
}

/**
 * With several lanes the longest go first, which keeps them level to the end. With one, the plain tests run while the
 * APKs are installed for the others. A watch puts failures before all, and then what is nearest to the edit.
 */
export function inOrder(
  units: Unit[],
  executors: Executor[],
  options: RunOptions,
  history: History,
  { watch, emit }: Pick<RunContext, 'watch' | 'emit'>,
): Unit[] {
  const seed = seedFor(options);
  if (seed !== undefined) {
    emit({ type: 'notice', message: `the classes are shuffled; --seed ${seed} gives this order again` });
    return shuffled(units, seed);
  }
  const cost = hasOneLane({ options, executors }) ? undefined : history.costsOf(units);
  const byCost = cost ? units.map((unit) => ({ unit, cost: cost(unit) })).sort((a, b) => b.cost - a.cost) : undefined;
  const sorted = byCost?.map(({ unit }) => unit) ?? units.toSorted((a, b) => waits(a) - waits(b));
  if (!watch) return sorted;
  const distanceOf = (unit: Unit): number =>
    classNamesOf(unit).reduce((least, name) => Math.min(least, watch.editReach.distanceOf(name)), Number.MAX_VALUE);
  const byDistance = sorted
    .map((unit) => ({ unit, distance: distanceOf(unit) }))
    .sort((a, b) => a.distance - b.distance);
  return failedFirst(
    byDistance.map(({ unit }) => unit),
    history.failed,
  );
}

function waits(unit: Unit): number {
  return needOf(unit) === undefined ? 0 : 1;
}
