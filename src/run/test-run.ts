// One run of tests: its steps in order, under one signal.
import { setMaxListeners } from 'node:events';
import { groupBy } from '../core/collections.js';
import { UserError } from '../core/errors.js';
import { Stop } from '../core/stop.js';
import type { RunFinished, RunStarted } from '../events/events.js';
import type { Measured } from '../events/measured.js';
import type { DeviceExecutor } from '../execute/executor.js';
import { countTests, isWholeUnit, mayGrow, needOf, unitKey } from '../plan/plan.js';
import { Session } from '../session/session.js';
import { hasOneLane } from './dispatcher/dispatcher.js';
import type { Feature } from './feature.js';
import { History } from './history.js';
import type { RunOptions } from './options.js';
import { replacementNotices } from './replaced-classes.js';
import { parseShard, selectTests, type Selected } from './select.js';
import { Connector } from './steps/connect.js';
import type { RunContext, TestRunEnvironment } from './steps/context.js';
import { execute, inOrder } from './steps/execute.js';
import { Tally } from './steps/finish.js';
import { adviceOnJobs } from './steps/lanes.js';
import { Steps } from './steps/steps.js';

interface Run {
  session: Session<RunOptions>;
  features: Feature[];
  history: History;
  selected: Selected;
  executors: DeviceExecutor[];
}

/** Returns the exit status. Once `run-started` is out, every planned test gets a verdict, even if this then throws. */
export async function runTests(options: RunOptions, environment: TestRunEnvironment): Promise<number> {
  const context = contextFor(environment);
  const timeUp = new Stop('deadline', `the run timed out after ${options.globalTimeout} s (--global-timeout)`);
  const deadline = options.globalTimeout ? setTimeout(context.stop, options.globalTimeout * 1000, timeUp) : undefined;
  const steps = new Steps();
  try {
    const session = steps.add(new Session(options, context));
    const history = new History(environment.projectFolder);
    const features = (await environment.loadFeatures(context)).map((feature) => steps.add(feature));
    const modules = await session.load(options.runner === 'console' ? 'console' : 'test', features);
    for (const feature of features) await feature.onBuilt?.(modules);
    const connector = steps.add(new Connector(session, features, context));
    const selected = await selectTests(modules, history, { beforePlanning: connector.warmUp });
    for (const message of selected.notices) context.emit({ type: 'notice', message });
    const executors = await connector.connect(selected);
    const units = inOrder(selected.units, executors, options, history, features, context, modules);
    context.sinks.add(history, ...features.flatMap(({ sink }) => sink ?? []));
    const run = { session, features, history, selected: { ...selected, units }, executors };
    const { status, stopped } = await runUnits(run, context);
    await history.save(options, stopped === undefined && !context.debugger ? units : []);
    if (stopped !== undefined && !(context.signal.reason instanceof Stop)) throw context.signal.reason;
    return status;
  } catch (error) {
    // A step that the signal cut off may fail in words of its own.
    throw context.signal.aborted ? context.signal.reason : error;
  } finally {
    clearTimeout(deadline);
    await steps.tearDown();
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

async function runUnits(run: Run, context: RunContext): Promise<RunFinished> {
  const { session, features, executors } = run;
  const { options } = session;
  const { units } = run.selected;
  const { sinks, signal, stop, now, emit } = context;
  const tally = new Tally();
  sinks.add(tally);
  const devices = executors.map(({ device }) => device);
  const running = new Set(units.map(({ module }) => module));
  const modules = session.modules.filter(({ id }) => running.has(id));
  const archives = new Map(modules.flatMap((module) => module.archives.map((archive) => [archive.hash, archive])));
  for (const message of await replacementNotices([...archives.values()], devices)) emit({ type: 'notice', message });
  emit(await startOf(run, context));
  const advice = adviceFor(run).catch(() => []);
  const known = features.find(({ excuse }) => excuse)?.excuse;
  await execute(
    units,
    executors,
    options,
    { sink: sinks, signal, stop, now, costOf: run.history.costsOf(units) },
    { known, modules },
  );
  // A shard may be empty, but a selection that only the run could try must not pass for want of tests.
  if (tally.isEmpty && options.shard === undefined && units.some((unit) => unit.speculative)) {
    stop(new UserError('no test matches the selection', 'run the class whole to see the names of its tests'));
  }
  for (const message of tally.shortfallsOf(modules, options)) emit({ type: 'gate-failed', message });
  for (const message of signal.aborted ? [] : await advice) emit({ type: 'notice', message });
  const measured: Measured = {};
  for (const feature of features) {
    const conclude = async (): Promise<Measured | void> => feature.conclude?.({ session, units, devices });
    Object.assign(measured, await conclude().catch(stop));
  }
  const finished = tally.conclude(signal, options.failOnFlaky, now(), measured);
  emit(finished);
  return finished;
}

/** Only for a run that has one VM by default. */
async function adviceFor({ session, selected, history, executors }: Run): Promise<string[]> {
  const { options, fleet } = session;
  if (options.chosen?.includes('jobs') || !hasOneLane({ options, executors })) return [];
  const durations = history.recorded(selected.units.filter((unit) => isWholeUnit(unit) && !needOf(unit)));
  const device = await fleet.onlyDevice();
  return device ? adviceOnJobs(device.session, durations, options.heap) : [];
}

async function startOf({ session, selected, executors }: Run, context: RunContext): Promise<RunStarted> {
  const { shard, repeat, eachDevice, failOnFlaky } = session.options;
  const { units, sharedClasses } = selected;
  return {
    type: 'run-started',
    startedAt: context.startedAt.toISOString(),
    tests: repeat * (eachDevice ? executors.length : 1) * units.reduce((sum, unit) => sum + countTests(unit), 0),
    ...(units.some(mayGrow) && { hasUnseenTests: true }),
    classes: groupBy(units, unitKey).size,
    ...(sharedClasses.length > 0 && { sharedClasses }),
    ...(shard !== undefined && {
      shard: parseShard(shard),
      fingerprint: await (await import('./fingerprint.js')).fingerprintOf(session.modules, session.pushes),
    }),
    eachDevice,
    failOnFlaky,
    rerun: context.rerun,
  };
}
