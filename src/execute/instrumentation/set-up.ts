// From a module's APKs, plan and options to the executor that instruments it on a device.
import type { AdbDevice } from '../../adb/device.js';
import type { InspectedArchive } from '../../device/payload.js';
import { argumentsInEffect, runnerArguments } from '../../plan/android/runner-arguments.js';
import type { Unit } from '../../plan/plan.js';
import type { DeviceExecutor } from '../executor.js';
import type { LaunchOptions } from '../options.js';
import { readTestApks } from './apks.js';
import { STORAGE_SERVICE } from './installed-app.js';
import { InstrumentationExecutor, type InstrumentationContext } from './instrumentation-executor.js';
import { readRunnerArguments } from './runner-arguments.js';

const LISTS_THAT_SELECT = ['suite', 'class', 'filter', 'exclude', 'tag', 'excludeTag'] as const;

interface Selecting extends Record<(typeof LISTS_THAT_SELECT)[number], string[]> {
  shard?: string;
  lastFailed: boolean;
  shuffle: boolean;
  seed?: number;
  watch?: boolean;
}

export interface ModuleToInstrument extends Pick<
  InstrumentationContext,
  'settings' | 'collector' | 'outputFolder' | 'emit' | 'saveCrashReport'
> {
  /** All of the module's plan. */
  units: Unit[];
  archives: InspectedArchive[];
  options: InstrumentationContext['options'] & Selecting & Pick<LaunchOptions, 'runnerArg' | 'push' | 'pull'>;
}

export async function instrumenting(
  module: ModuleToInstrument,
): Promise<(plain: DeviceExecutor, device: AdbDevice) => DeviceExecutor> {
  const { units, archives, options, emit } = module;
  const given = readRunnerArguments(options.runnerArg);
  const testApks = await readTestApks(archives, options.utilApk);
  const hasService = testApks.utilities.some(({ packageName }) => packageName === STORAGE_SERVICE);
  if (given.get('useTestStorageService')?.toLowerCase() === 'true' && !hasService) {
    given.delete('useTestStorageService');
    const message = `the runner uses plain files, since neither androidTestUtil nor --util-apk brings ${STORAGE_SERVICE}`;
    emit({ type: 'notice', message });
  }
  const builder = units.map(({ instrumentation }) => instrumentation?.runnerBuilder).find(Boolean);
  if (builder) given.set('runnerBuilder', builder);

  const instrumented = units.filter(({ instrumentation }) => instrumentation);
  // The Orchestrator reads this argument, so it acts only where each test has a process.
  const isClearingAsked = given.get('clearPackageData')?.toLowerCase() === 'true' && options.isolate === 'test';
  const context: InstrumentationContext = {
    ...module,
    testApks,
    runnerArguments: given,
    clearsData: options.clearPackageData ?? isClearingAsked,
    wholeModule: isAsConnectedCheck(module) ? instrumented : undefined,
    hasBuilder:
      builder !== undefined || runnerArguments(argumentsInEffect(options.runnerArg, archives)).has('runnerBuilder'),
    needsPlain: instrumented.length < units.length || options.push.length + options.pull.length > 0,
  };
  return (plain, device) => new InstrumentationExecutor(plain, device, context);
}

/** Whether the run leaves the choice of tests and their order to the runner and its arguments. */
function isAsConnectedCheck({ options }: ModuleToInstrument): boolean {
  const { instrumentNeeded, isolate, shard, lastFailed, shuffle, seed, watch } = options;
  const selects = LISTS_THAT_SELECT.some((key) => options[key].length > 0) || shard !== undefined || lastFailed;
  const reorders = shuffle || seed !== undefined || watch === true;
  return !instrumentNeeded && isolate === 'none' && !selects && !reorders;
}
