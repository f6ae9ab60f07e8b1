// Tells the runner's AndroidSetUp what to make ready before the first test.
import type { VmOptions } from '../../device/options.js';
import type { Payload } from '../../device/payload.js';
import { runnerArguments } from '../../plan/android/runner-arguments.js';
import { hasTestApk } from '../../plan/android/test-apk.js';

export function androidProperties({ archives }: Payload, { launcher, runnerArg }: VmOptions): string[] {
  const hasRegistry = archives.some(({ hasTestRegistry }) => hasTestRegistry);
  // A process can have its main Looper prepared only once.
  const wantsLooper = launcher === 'app_process' && !archives.some(({ preparesMainLooper }) => preparesMainLooper);
  const given = [...runnerArguments(runnerArg)].map(([key, value]) => `argument.${key}=${value}`);
  const properties = [
    ...(hasRegistry ? ['registry=true', ...given] : []),
    ...(wantsLooper ? ['looper=true'] : []),
    ...(launcher === 'app_process' ? ['fonts=true'] : []),
    // In the app, an exception that no thread catches ends the process.
    ...(hasTestApk(archives) ? ['uncaught=true'] : []),
  ];
  return properties.map((property) => `-Dartrun.android.${property}`);
}

/** For the runner's Region. A plain dalvikvm has its defaults already, and is spared the work. */
export function regionProperties({ launcher, define }: VmOptions): string[] {
  const given = define.filter((property) => /^user\.(language|country|region|variant|script|timezone)=/.test(property));
  if (given.length === 0 && launcher !== 'app_process') return [];
  return ['-Dartrun.region=true', ...given.map((property) => property.replace('user', '-Dartrun.region'))];
}
