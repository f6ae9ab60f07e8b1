import { ExitStatus } from '../core/errors.js';
import { interruption } from '../core/stop.js';
import { outputLost } from './output.js';

/** A terminal and npm both pass Ctrl-C on, so a signal this soon after the first is the same one. */
const ECHO_MS = 500;

/**
 * Aborts at the first Ctrl-C, SIGTERM or SIGHUP, so that the command can wind down; the next ends it at once. It also
 * aborts when output is lost.
 */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  const onSignal = (): void => {
    if (!controller.signal.aborted) {
      firstAt = Date.now();
      controller.abort(interruption());
    } else if (Date.now() - firstAt > ECHO_MS) process.exit(ExitStatus.interrupted);
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(name, onSignal);
  if (outputLost.aborted) controller.abort(outputLost.reason);
  else outputLost.addEventListener('abort', () => controller.abort(outputLost.reason));
  return controller.signal;
}
