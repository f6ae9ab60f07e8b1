import type { AdbDevice } from '../../adb/device.js';
import { UserError } from '../../core/errors.js';
import { count } from '../../core/words.js';
import { TEST_OUTPUT_FOLDER } from '../../events/log-format.js';
import type { Collector } from '../../execute/collector.js';
import type { DeviceExecutor } from '../../execute/executor.js';
import type { RunnerSettings } from '../../execute/runner/settings.js';
import { mayInstrument } from '../../plan/android/test-apk.js';
import { needOf, type Plan } from '../../plan/plan.js';
import type { TestModule } from '../feature.js';
import type { RunContext } from './context.js';

type Extend = (plain: DeviceExecutor, device: AdbDevice) => DeviceExecutor;

/** Adds Instrumentation to a device's executor, if the user allows it and a selected test needs it. */
export async function instrumentationFor(
  { units }: Plan,
  { archives, options, deviceTests }: TestModule,
  collectors: Collector[],
  { emit, saveCrashReport, pathInRun, debugger: attached }: RunContext,
  settings: RunnerSettings,
): Promise<Extend> {
  const needy = units.filter((unit) => needOf(unit) === 'instrumentation');
  if (needy.length === 0) return (plain) => plain;
  if (attached && needy.length === units.length) {
    throw new UserError(
      'the selected tests need Instrumentation, which artrun debug does not have',
      'debug them in Android Studio, or run them with artrun test --instrument',
    );
  }
  if (!mayInstrument(options) || attached) {
    const remedy = attached
      ? 'artrun debug does not have it'
      : '--instrument installs the APKs and runs such tests, and --no-instrument accepts that they are skipped';
    const message = `not running ${count(needy.length, 'class', 'classes')} for want of Instrumentation: ${remedy}`;
    if (options.instrument !== false) emit({ type: 'notice', message });
    return (plain) => plain;
  }
  if (collectors.some(({ kind }) => kind !== 'exec')) {
    emit({ type: 'notice', message: '--profile and --heap-dump leave out the tests that run under Instrumentation' });
  }
  const { instrumenting } = await import('../../execute/instrumentation/set-up.js');
  const collector = collectors.find(({ kind }) => kind === 'exec');
  const outputFolder = deviceTests?.additionalOutput === false ? undefined : pathInRun(TEST_OUTPUT_FOLDER);
  return instrumenting({ units, archives, options, settings, collector, outputFolder, emit, saveCrashReport });
}
