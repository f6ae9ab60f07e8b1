import type { BuildRequest } from '../build/request.js';
import type { Console } from '../report/terminal/console.js';
import { visibleMessage } from '../report/visible-text.js';
import type { FromBuild } from '../run/build-settings.js';
import { loadCode, type Code } from '../run/code.js';
import type { RunEvent } from '../events/events.js';
import { traceFor } from './test-on-console.js';
import { interruptSignal } from './interrupt.js';
import type { Options } from './option-table.js';

/** Builds the inputs of a command that needs no device, with progress on stderr. */
export async function codeOnConsole(
  options: Options,
  purpose: BuildRequest['purpose'],
  console: Console,
  outputs: string[],
): Promise<Code & { options: Options & FromBuild }> {
  const emit = (event: RunEvent): void => {
    if (event.type === 'progress' && console.isLive) console.status([visibleMessage(event.message)]);
    else if (event.type === 'progress') console.error(visibleMessage(event.message));
    else if (event.type === 'notice') console.error(`note: ${visibleMessage(event.message)}`);
  };
  try {
    return await loadCode(options, purpose, {
      emit,
      outputs,
      signal: interruptSignal(),
      trace: traceFor(options, console),
    });
  } finally {
    console.status([]);
  }
}
