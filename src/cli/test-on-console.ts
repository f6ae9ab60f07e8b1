// One run of tests that is shown as it goes: what `test`, `debug` and watch mode share.
import { hideInCommand } from '../core/secrets.js';
import { openConsole, type Console } from '../report/terminal/console.js';
import { visibleMessage } from '../report/visible-text.js';
import type { Options } from './option-table.js';
import { streamSinks } from './reporters.js';
import { runAndSave, type Surroundings } from './saved-test-run.js';
import type { Settings } from './settings.js';

export function consoleFor({ reporter }: Options): Promise<Console> {
  return openConsole(reporter === 'json' ? process.stderr : process.stdout);
}

export function traceFor(options: Options, console: Console): (command: string) => void {
  return options.verbose ? (command) => console.error(visibleMessage(hideInCommand(command, [options]))) : () => {};
}

export async function testOnConsole(
  { options, rest, projectFolder, rerun }: Settings,
  console: Console,
  surroundings: Pick<Surroundings, 'signal' | 'watch' | 'debugger'>,
): Promise<number> {
  const consoleArg = rest.length > 0 ? rest : options.consoleArg;
  return runAndSave(
    { ...options, consoleArg },
    await streamSinks(options, console, { rerun, showsPassed: options.showPassed }),
    {
      ...surroundings,
      projectFolder,
      rerun,
      trace: traceFor(options, console),
    },
  );
}
