import { DeviceLostError } from '../../adb/device.js';
import { Shell } from '../../adb/shell.js';
import { quoteAll } from '../../core/shell-quote.js';
import { Stop } from '../../core/stop.js';
import { abortable, deferred, within } from '../../core/time.js';
import { fittingCommand } from '../../device/long-script.js';
import type { DeviceSession } from '../../device/session.js';
import type { TestApks } from './apks.js';
import { RunReader, type Named, type RunEnd, type RunListener } from './run-reader.js';
import type { RunnerArguments } from './runner-arguments.js';

/** Starting an app is slow on a slow device however short --timeout is. */
const MIN_START_TIMEOUT_MS = 60_000;
/** For a process that has told of an uncaught exception, and that a handler of the app's keeps alive. */
const DYING_TIMEOUT_MS = 5000;
const STOP_TIMEOUT_MS = 5000;
const MAX_STDERR_CHARS = 4000;

export interface AmTerms {
  session: DeviceSession;
  testApks: TestApks;
  /** Those of `am instrument` itself, such as `--abi`. */
  amOptions: string[];
  /** For each test; 0 for none. */
  timeoutMs: number;
  signal: AbortSignal;
}

export type AmEnd = RunEnd | { how: 'timed-out'; message: string; running?: Named } | { how: 'stopped' };

/** One `am instrument`, to its end or that of its time. It leaves no process behind. */
export async function runAm(terms: AmTerms, runnerArguments: RunnerArguments, listener: RunListener): Promise<AmEnd> {
  const { session, timeoutMs, signal } = terms;
  const cutShort = deferred<AmEnd>();
  let running: Named | undefined;
  let timer: NodeJS.Timeout | undefined;
  let [stderr, isOver] = ['', false];
  const allow = (limitMs: number, end = (): AmEnd => timedOut(`timed out after ${limitMs / 1000} s`)): void => {
    clearTimeout(timer);
    if (limitMs > 0) timer = setTimeout(() => cutShort.resolve(end()), limitMs);
  };
  const timedOut = (message: string): AmEnd => ({ how: 'timed-out', message, running });
  const allowOutsideTests = (): void => allow(timeoutMs && Math.max(timeoutMs, MIN_START_TIMEOUT_MS));
  const reader = new RunReader({
    started: (test) => ((running = test), allow(timeoutMs), listener.started(test)),
    ended: (told) => ((running = undefined), allowOutsideTests(), listener.ended(told)),
  });
  const onAbort = (): void => {
    const reason: unknown = signal.reason;
    const isTimeUp = reason instanceof Stop && reason.kind === 'deadline' && running !== undefined;
    cutShort.resolve(isTimeUp ? timedOut(reason.message) : { how: 'stopped' });
  };

  const command = await commandFor(terms, runnerArguments);
  if (signal.aborted) return { how: 'stopped' };
  const shell = await Shell.start(session.device, command, {
    stdout: (data) => {
      if (isOver) return;
      const wasDying = reader.uncaught !== undefined;
      reader.read(data);
      if (!wasDying && reader.uncaught !== undefined) allow(DYING_TIMEOUT_MS, () => reader.end());
    },
    stderr: (data) => void (stderr = (stderr + data.toString()).slice(0, MAX_STDERR_CHARS)),
  });
  try {
    if (timer === undefined) allowOutsideTests();
    const ends = [shell.exited, cutShort.promise, session.closed.then(() => undefined)];
    const first = await abortable(signal, Promise.race(ends), onAbort);
    isOver = true;
    if (first === undefined) throw new DeviceLostError(session.device.serial);
    const end = typeof first === 'number' ? reader.end(stderr) : first;
    // The app is no child of am's, so it would outlive it.
    if (end.how !== 'finished' && end.how !== 'refused') await stopApp(terms, shell);
    return end;
  } finally {
    clearTimeout(timer);
    shell.close();
  }
}

/** An app that is still starting misses a stop, so it is repeated until am has ended. */
async function stopApp({ session, testApks }: AmTerms, shell: Shell): Promise<void> {
  const hasExited = shell.exited.then(() => true);
  for (const deadline = Date.now() + STOP_TIMEOUT_MS; Date.now() < deadline;) {
    await session.ask(`am force-stop ${testApks.target}`);
    if (await within(STOP_TIMEOUT_MS / 5, hasExited)) return;
  }
}

async function commandFor(
  { session, testApks, amOptions }: AmTerms,
  runnerArguments: RunnerArguments,
): Promise<string> {
  const pairs = [...runnerArguments].flatMap((pair) => ['-e', ...pair]);
  const words = ['am', 'instrument', '-w', '-r', ...amOptions, ...pairs, testApks.runner];
  // am turns the animations on again as it ends, so it has to outlive a connection that breaks.
  return fittingCommand(session, `trap '' HUP; exec ${quoteAll(words)} </dev/null`, 'am');
}
