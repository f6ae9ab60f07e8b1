import type { Build } from '../build/request.js';
import type { Console } from '../report/terminal/console.js';
import { coloredLogEntry } from '../report/terminal/log-line.js';
import { ProgressLine } from '../report/terminal/progress-line.js';
import { visibleMessage } from '../report/visible-text.js';
import { loadModules } from '../inputs/load-modules.js';
import type { Modules } from '../inputs/module.js';
import type { RunEvent } from '../events/events.js';
import { traceFor } from './test-on-console.js';
import { interruptSignal } from './interrupt.js';
import type { Options } from './option-table.js';

/** Builds the inputs of a command that needs no device, with progress on stderr. */
export async function modulesOnConsole(
  options: Options,
  purpose: Build['purpose'],
  console: Console,
  outputs: string[],
): Promise<Modules<Options>> {
  try {
    return await loadModules(options, {
      purpose,
      emit: eventPrinter(console),
      outputs,
      signal: interruptSignal(),
      trace: traceFor(options, console),
    });
  } finally {
    console.status([]);
  }
}

/** For a command that has no reporter. */
export function eventPrinter(console: Console): (event: RunEvent) => void {
  const progress = new ProgressLine(console.isLive);
  return (event) => {
    if (event.type === 'notice') return console.error(`note: ${visibleMessage(event.message)}`);
    if (event.type === 'live-log') return console.error(coloredLogEntry(event.entry, console.colors));
    const text = event.type === 'progress' ? progress.textOf(event) : undefined;
    if (text !== undefined && console.isLive) console.status([visibleMessage(text)]);
    else if (text !== undefined) console.error(visibleMessage(text));
  };
}
