// The package's API.
import { EventEmitter, on } from 'node:events';
import type { Options } from './cli/option-table.js';
import { checkedOptions, withDefaults } from './cli/option-values.js';
import { runAndSave } from './cli/saved-test-run.js';
import { flagWords, RERUN_KEYS } from './cli/settings.js';
import { withDevice } from './cli/with-device.js';
import { interruption } from './core/stop.js';
import type { RunEvent } from './events/events.js';
import { withFolderBuild } from './inputs/folder-build.js';
import { sinkOf } from './report/reporter.js';

export { ExitStatus, UserError } from './core/errors.js';
export type { Failure } from './core/failure.js';
export type { LogEntry } from './core/log-entry.js';
export type { TestId } from './core/test-id.js';
export type { Crash, Diagnosis, Frame, Hang } from './events/crash.js';
export type * from './events/events.js';
export type { Coverage, CoverageCounts, Profile, Ratio } from './events/measured.js';

type RunKeys = Exclude<keyof Options, 'reporter' | 'showPassed' | 'showFailed' | 'watch' | 'port' | 'main' | 'verbose'>;

/** Seconds, or text such as `2m`. */
type Durations = 'timeout' | 'globalTimeout' | 'waitForDevice';
type Value<Key extends RunKeys> = Options[Key] | (Key extends Durations ? string : never);

/** The keys of the config. A repeatable one takes one value or several. No config file is read. */
export type TestOptions = { [Key in RunKeys]?: Options[Key] extends string[] ? string | string[] : Value<Key> } & {
  /** What relative paths start from, and where `.artrun` goes. By default the working folder. */
  cwd?: string;
  /** Ends the run as Ctrl-C would. */
  signal?: AbortSignal;
};

/**
 * Runs tests and yields the run's events, the last of which is `run-finished`. Throws a `UserError` where the command
 * would exit with status 2 or 3. Leaving the loop early ends the run.
 */
export async function* runTests({
  cwd = process.cwd(),
  signal,
  ...given
}: TestOptions): AsyncGenerator<RunEvent, void> {
  const checked = checkedOptions(given, { folder: cwd, nameOf: (key) => `"${key}"` });
  const options = withFolderBuild(withDefaults(checked), cwd, cwd);
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(interruption());
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);

  const emitter = new EventEmitter();
  const events = on(emitter, 'event', { close: ['end'] }) as AsyncIterable<[RunEvent]>;
  const sink = sinkOf({ keepsModules: true, onEvent: (event) => void emitter.emit('event', event), close: () => {} });
  const rerun = ['artrun', 'test', ...flagWords(given, RERUN_KEYS)];
  const surroundings = { signal: controller.signal, projectFolder: cwd, rerun, trace: () => {} };
  const running = withDevice(options, (chosen) => runAndSave(chosen, [sink], surroundings), controller.signal);
  const ended = running.catch(() => {}).finally(() => emitter.emit('end'));
  try {
    for await (const [event] of events) yield event;
    await running;
  } finally {
    signal?.removeEventListener('abort', interrupt);
    interrupt();
    await ended;
  }
}
