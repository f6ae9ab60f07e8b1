// What `connectedCheck` takes from an Android module's build, besides its APKs and the runner's arguments.
import type { DeviceTestSettings } from './module.js';
import type { ModuleOptions } from './options.js';

/** The user's own choices win. A direct run has no Orchestrator, so it keeps its one VM. */
export function withDeviceRunSettings<Options extends ModuleOptions>(
  options: Options,
  build: DeviceTestSettings,
): Options {
  const isOrchestrated = build.usesOrchestrator && (options.instrument ?? options.instrumentNeeded) === true;
  const isOpen = (key: keyof ModuleOptions): boolean => isOrchestrated && !options.chosen?.includes(key);
  return {
    ...options,
    ...(isOpen('isolate') && { isolate: 'test' }),
    // Under the Orchestrator, a test of an ordered class has none before it.
    ...(isOpen('isolate') && isOpen('replay') && { replay: false }),
    disableAnimations: options.disableAnimations ?? build.animationsDisabled,
    installOption: [...build.installOptions, ...(options.installOption ?? [])],
    utilApk: [...build.utilityApks, ...(options.utilApk ?? [])],
  };
}
