// One run of tests: its steps in order, under one signal.
import { setMaxListeners } from 'node:events';
import { UserError } from '../core/errors.js';
import { Stop } from '../core/stop.js';
import type { RunFinished, RunStarted, TestResult } from '../events/events.js';
import { resultsIn } from '../events/passes.js';
import type { DeviceExecutor } from '../execute/executor.js';
import { countTests, type Unit } from '../plan/plan.js';
import { Fleet } from '../device/fleet.js';
import { History } from './history.js';
import type { KnownFailures } from '../features/known-failures/known-failures.js';
import type { RunOptions } from './options.js';
import { replacementNotices } from './replaced-classes.js';
import { parseShard, selectTests } from './select.js';
import { build, type Built } from './steps/build.js';
import { Connector } from './steps/connect.js';
import type { RunContext, TestRunEnvironment } from './steps/context.js';
import { execute, inOrder } from './steps/execute.js';
import { Tally } from './steps/finish.js';
import { loadKnownFailures } from './steps/known.js';
import { concludeMeasures } from './steps/measure.js';

/** Returns the exit status. Once `run-started` is out, every planned test gets a verdict, even if this then throws. */
export async function runTests(given: RunOptions, environment: TestRunEnvironment): Promise<number> {
  const context = contextFor(environment);
  const timeUp = new Stop('deadline', `the run timed out after ${given.globalTimeout} s (--global-timeout)`);
  const deadline = given.globalTimeout > 0 ? setTimeout(context.stop, given.globalTimeout * 1000, timeUp) : undefined;
  const fleet = new Fleet(given, context);
  let connector: Connector | undefined;
  let built: Built | undefined;
  try {
    const history = new History(environment.projectFolder);
    const known = await loadKnownFailures(given, context);
    built = await build(given, fleet, context);
    connector = new Connector(fleet, built, context);
    const plan = await selectTests(built.code.archives, built.options, history, connector.warmUp);
    for (const message of plan.notices) context.emit({ type: 'notice', message });
    const executors = await connector.connect(plan);
    const units = inOrder(plan.units, executors, built.options, history, context);
    context.sinks.add(history);
    const { status, stopped } = await runUnits(units, executors, built, known, context);
    await history.save(given, stopped === undefined && !context.debugger ? units : []);
    if (stopped !== undefined && !(context.signal.reason instanceof Stop)) throw context.signal.reason;
    return status;
  } catch (error) {
    // A step that the signal cut off may fail in words of its own.
    throw context.signal.aborted ? context.signal.reason : error;
  } finally {
    clearTimeout(deadline);
    await connector?.close();
    await fleet.close();
    for (const measure of built?.measures ?? []) await measure.close?.();
  }
}

function contextFor(environment: TestRunEnvironment): RunContext {
  const { sinks } = environment;
  const [controller, start] = [new AbortController(), performance.now()];
  const signal = AbortSignal.any([environment.signal, sinks.broken, controller.signal]);
  setMaxListeners(0, signal); // Each worker listens.
  return {
    ...environment,
    signal,
    stop: (reason) => controller.abort(reason),
    emit: (event) => sinks.write([event]),
    startedAt: new Date(),
    now: () => Math.round((performance.now() - start) * 1000) / 1000,
  };
}

async function runUnits(
  units: Unit[],
  executors: DeviceExecutor[],
  built: Built,
  known: KnownFailures | undefined,
  context: RunContext,
): Promise<RunFinished> {
  const [{ options }, { sinks, signal, stop, now }] = [built, context];
  const tally = new Tally();
  const results: TestResult[] = [];
  sinks.add(tally);
  if (options.compareJvm) {
    sinks.add({ write: (events) => events.flatMap(resultsIn).forEach((each) => results.push(each)), close: () => {} });
  }
  const devices = executors.map(({ device }) => device);
  for (const message of await replacementNotices(built.code.archives, devices))
    context.emit({ type: 'notice', message });
  context.emit(await startOf(units, executors.length, built, context));
  await execute(
    units,
    executors,
    options,
    { sink: sinks, signal, stop, now },
    options.known ? known?.reasonFor : undefined,
  );
  // A shard may be empty, but a selection that only the run could try must not pass for want of tests.
  if (tally.isEmpty && options.shard === undefined && units.some((unit) => unit.speculative)) {
    stop(new UserError('no test matches the selection', 'run the class whole to see the names of its tests'));
  }
  const notices = await known?.conclude(signal.aborted ? [] : units).catch(stop);
  for (const message of notices ?? []) context.emit({ type: 'notice', message });
  const measured = await concludeMeasures(built.measures, context);
  if (options.compareJvm && !signal.aborted) {
    await import('../features/compare-jvm/compare-jvm.js')
      .then((step) => step.compareWithJvm(units, built, results, devices, context))
      .catch(stop);
  }
  const finished = tally.conclude(signal, options.failOnFlaky, now(), measured);
  context.emit(finished);
  return finished;
}

async function startOf(units: Unit[], places: number, built: Built, context: RunContext): Promise<RunStarted> {
  const { shard, repeat, eachDevice, failOnFlaky } = built.options;
  return {
    type: 'run-started',
    startedAt: context.startedAt.toISOString(),
    tests: repeat * (eachDevice ? places : 1) * units.reduce((sum, unit) => sum + countTests(unit), 0),
    classes: new Set(units.map(({ name }) => name)).size,
    ...(shard !== undefined && {
      shard: parseShard(shard),
      fingerprint: await (await import('./fingerprint.js')).fingerprintOf(built.code.archives, built.options),
    }),
    eachDevice,
    failOnFlaky,
    rerun: context.rerun,
  };
}
