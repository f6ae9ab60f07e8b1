// One run of tests, from its inputs to its last event.
import { ExitStatus, messageOf, UserError } from '../core/errors.js';
import { unlessAborted } from '../core/time.js';
import type { Unit } from '../plan/plan.js';
import { loadCode, needsBuild } from './code.js';
import { dataFilesOf } from './data-files.js';
import type { Debugger } from '../execute/art/debugger.js';
import { workOnDevices } from './device-shifts.js';
import type { RunEnvironment } from './environment.js';
import type { TestResult } from '../events/events.js';
import { Fleet } from './fleet.js';
import { HeadStart } from './head-start.js';
import { countTests, History } from './history.js';
import { failedFirst } from './last-failed.js';
import type { RunOptions } from './options.js';
import { Outbox } from './outbox.js';
import { resultsIn, type PackedPasses } from '../events/passes.js';
import { Scheduler } from './scheduler.js';
import { junitNeeds, parseShard, selectTests } from './select.js';
import { addToTotals, emptyTotals, failsRun } from '../events/totals.js';
import type { DeviceVm, TargetContext } from '../execute/art/device-target.js';

export interface TestRunEnvironment extends RunEnvironment {
  emitPasses: (passes: PackedPasses) => void;
  /** The words of a command that reruns a test, less its selection. */
  rerun: string[];
  debugger?: Debugger;
}

/** Returns the exit status. Once `run-started` is out, every planned test gets a verdict, even if this then throws. */
export async function runTests(options: RunOptions, environment: TestRunEnvironment): Promise<number> {
  const fleet = new Fleet(options, environment);
  const headStart = new HeadStart();
  try {
    return await runOn(fleet, headStart, options, environment);
  } finally {
    await headStart.giveUp();
    await fleet.close();
  }
}

async function runOn(
  fleet: Fleet,
  headStart: HeadStart,
  options: RunOptions,
  environment: TestRunEnvironment,
): Promise<number> {
  const { emit, signal } = environment;
  const [startedAt, start] = [new Date(), performance.now()];
  const now = (): number => Math.round((performance.now() - start) * 1000) / 1000;
  const history = new History(environment.projectFolder);
  const { pushes, pulls } = await dataFilesOf(options);
  const apiLevel = needsBuild(options) ? await unlessAborted(signal, fleet.lowestApiLevel()) : undefined;
  const code = await loadCode(options, options.runner === 'console' ? 'console' : 'test', environment, apiLevel);
  if (options.compareJvm && !code.jvmClassPath) {
    throw new UserError(
      '--compare-jvm needs class files, and an input has only DEX',
      'use --src, --classpath, --maven, or --gradle on a JVM module',
    );
  }
  const totals = emptyTotals();
  const results: TestResult[] = [];
  const outbox = new Outbox((event) => {
    if (options.compareJvm) results.push(...resultsIn(event));
    history.observe(event);
    if (event.type === 'passes') {
      totals.passed += event.names.length;
      return environment.emitPasses(event);
    }
    if (event.type === 'test-finished') addToTotals(totals, event.result);
    emit(event);
  });
  const target: TargetContext = {
    payload: { archives: code.archives },
    options,
    pushes,
    lanes: options.jobs,
    isDebugged: environment.debugger !== undefined,
    preparesNextRun: environment.watch === undefined,
    usesConsole: options.runner === 'console',
    emit: (event) => (event.type === 'live-log' ? emit(event) : outbox.send(event)),
    saveCrashReport: environment.saveCrashReport,
  };
  // A debugged VM needs further flags, and in watch mode the planner is warm.
  const beforePlanning = environment.debugger || environment.watch ? undefined : () => headStart.begin(fleet, target);
  const plan = await selectTests(code.archives, options, history, beforePlanning);
  for (const message of plan.notices) emit({ type: 'notice', message });
  const units = environment.watch ? failedFirst(plan.units, history.failed) : plan.units;
  const payload = { archives: code.archives, junit: junitNeeds(plan) };
  const members = units.length === 0 ? [] : await unlessAborted(signal, fleet.suitedTo(payload));
  if (environment.debugger && members.length > 1)
    throw new UserError('a debugger takes one device', 'choose it with --serial');

  const copies = options.repeat * (options.eachDevice ? members.length : 1);
  outbox.send({
    type: 'run-started',
    startedAt: startedAt.toISOString(),
    tests: copies * units.reduce((sum, unit) => sum + countTests(unit), 0),
    classes: new Set(units.map(({ name }) => name)).size,
    ...(options.shard !== undefined && { shard: parseShard(options.shard) }),
    eachDevice: options.eachDevice,
    failOnFlaky: options.failOnFlaky,
    rerun: environment.rerun,
  });
  const configuration = junitConfiguration(environment.debugger !== undefined);
  const scheduler = new Scheduler(units, {
    options,
    outbox,
    targetNames: members.map(({ session }) => session.device.serial),
    cost: history.costsOf(units),
    now,
    configuration,
    onVmStarted: (vm) => void environment.debugger?.watch(vm as DeviceVm),
  });
  const disarm = stopOnSignalOrDeadline(scheduler, signal, options.globalTimeout, now());

  let failure: unknown;
  try {
    const loss = await workOnDevices(members, {
      fleet,
      headStart,
      scheduler,
      outbox,
      pulls,
      now,
      onPrepared: (prepared) => environment.debugger?.prepare(prepared),
      target: { ...target, payload },
    });
    const isAnyLeft = scheduler.abandonRest(scheduler.stopped?.reason ?? loss?.message ?? 'no device took it');
    if (isAnyLeft && !scheduler.stopped) failure = loss;
    await outbox.drained();
    if (code.jvmClassPath && options.compareJvm && !scheduler.stopped && !failure) {
      emit({ type: 'progress', message: "running the same tests on this machine's JVM" });
      const { compareWithJvm } = await import('./compare-jvm.js');
      const comparison = {
        units,
        classPath: code.jvmClassPath,
        options,
        pushes,
        configuration,
        onArt: results,
        signal,
      };
      const compared = await compareWithJvm(comparison);
      if (!signal.aborted) outbox.send(compared);
    }
  } catch (error) {
    failure = error;
    scheduler.abandonRest(messageOf(error));
    await outbox.drained();
  } finally {
    disarm();
  }

  const byVerdicts = failsRun(totals, options.failOnFlaky) ? ExitStatus.failed : ExitStatus.passed;
  const status = failure ? statusOf(failure) : (scheduler.stopped?.status ?? byVerdicts);
  const stopped = failure ? messageOf(failure) : scheduler.stopped?.reason;
  outbox.send({ type: 'run-finished', durationMs: now(), totals, status, ...(stopped !== undefined && { stopped }) });
  history.save(options, measuredUnits(units, stopped, environment));
  if (failure) throw failure as Error;
  return status;
}

function statusOf(error: unknown): number {
  return error instanceof UserError ? error.status : ExitStatus.failed;
}

function measuredUnits(units: Unit[], stopped: string | undefined, environment: TestRunEnvironment): Unit[] {
  return stopped === undefined && !environment.debugger ? units : [];
}

/** A crash must have one owner, so tests never run in parallel; and a breakpoint must not be a time-out. */
function junitConfiguration(isDebugged: boolean): [string, string][] {
  const serial: [string, string][] = [
    ['junit.jupiter.execution.parallel.enabled', 'false'],
    ['junit.vintage.execution.parallel.enabled', 'false'],
  ];
  return isDebugged ? [...serial, ['junit.jupiter.execution.timeout.mode', 'disabled']] : serial;
}

function stopOnSignalOrDeadline(
  scheduler: Scheduler,
  signal: AbortSignal,
  limitSeconds: number,
  elapsedMs: number,
): () => void {
  const interrupt = (): void => scheduler.stop({ reason: 'interrupted', status: ExitStatus.interrupted });
  const expire = (): void =>
    scheduler.stop({ reason: `the run timed out after ${limitSeconds} s (--global-timeout)` }, true);
  if (signal.aborted) interrupt();
  signal.addEventListener('abort', interrupt);
  const timer = limitSeconds > 0 ? setTimeout(expire, Math.max(0, limitSeconds * 1000 - elapsedMs)) : undefined;
  return () => {
    signal.removeEventListener('abort', interrupt);
    clearTimeout(timer);
  };
}
