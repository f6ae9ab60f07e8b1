// --compare-jvm: the same units on the host's JVM, and the tests whose verdicts differ.
import { findJdk } from '../build/tools/jdk.js';
import { fullTestName } from '../core/test-id.js';
import type { Transfer } from '../device/transfer.js';
import type { Unit } from '../plan/plan.js';
import type { Attempt, JvmDifference, RunEvent, TestResult } from '../events/events.js';
import type { RunOptions } from './options.js';
import { Outbox } from './outbox.js';
import { resultsIn } from '../events/passes.js';
import { Scheduler, type SchedulerContext } from './scheduler.js';
import { JvmTarget } from '../execute/jvm/jvm-target.js';

export interface Comparison {
  units: Unit[];
  classPath: string[];
  options: RunOptions;
  pushes: Transfer[];
  configuration: SchedulerContext['configuration'];
  onArt: TestResult[];
  signal: AbortSignal;
}

export async function compareWithJvm(comparison: Comparison): Promise<RunEvent> {
  const { units, classPath, options, pushes, configuration, signal } = comparison;
  const onJvm = new Map<string, TestResult>();
  const outbox = new Outbox((event) => {
    for (const result of resultsIn(event)) onJvm.set(fullTestName(result), result);
  });
  const target = new JvmTarget(await findJdk(), classPath, options);
  const scheduler = new Scheduler(units, {
    options: { ...options, jobs: 1, repeat: 1, failFast: false, eachDevice: false },
    outbox,
    targetNames: [target.name],
    cost: () => 1,
    now: () => 0,
    configuration,
  });
  const stop = (): void => scheduler.stop({ reason: 'interrupted' });
  signal.addEventListener('abort', stop);
  try {
    target.push(pushes);
    await scheduler.work(target);
    scheduler.abandonRest(scheduler.stopped?.reason ?? '');
    await outbox.drained();
  } finally {
    signal.removeEventListener('abort', stop);
    target.close();
  }
  return compare(comparison.onArt, onJvm);
}

function compare(onArt: TestResult[], onJvm: Map<string, TestResult>): RunEvent {
  const differences = new Map<string, JvmDifference>();
  const note = (test: TestResult, art?: Attempt, jvm?: Attempt): void => {
    if (art?.verdict === jvm?.verdict) return;
    differences.set(fullTestName(test), { test: { className: test.className, name: test.name }, art, jvm });
  };
  const seen = new Set(onArt.map(fullTestName));
  for (const result of onArt) note(result, result, onJvm.get(fullTestName(result)));
  for (const [name, result] of onJvm) if (!seen.has(name)) note(result, undefined, result);
  return {
    type: 'jvm-compared',
    compared: new Set([...seen, ...onJvm.keys()]).size,
    differences: [...differences.values()],
  };
}
