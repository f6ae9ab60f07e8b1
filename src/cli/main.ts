// The command line: runs its command, and turns any error into text and an exit status.
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { ExitStatus, UserError } from '../core/errors.js';
import { errorText } from './error-text.js';
import { flushOutput, outputLost, printMessage, watchOutput } from './output.js';
import { isHelpFlag, parseCommandLine } from './parse.js';

export async function main(words: string[]): Promise<number> {
  watchOutput();
  // A command that lost output has stopped is not at fault, and the cause is told below.
  const status = await runCommand(words).catch((error: unknown) =>
    error === outputLost.reason ? ExitStatus.usage : report(error),
  );
  await flushOutput();
  if (!outputLost.aborted) return status;
  report(outputLost.reason);
  await flushOutput();
  return ExitStatus.usage;
}

async function runCommand(words: string[]): Promise<number> {
  // Also a command line or a config that is refused is a run that could not start.
  if (words[0] === 'test' && words.some((word) => word.startsWith('--out')) && !words.some(isHelpFlag)) {
    const { out } = parseArgs({ args: words, strict: false, options: { out: { type: 'string' } } }).values;
    if (typeof out === 'string' && existsSync(out))
      (await import('../report/saved/run-folder-sink.js')).supersedeRun(out);
  }
  const chosen = parseCommandLine(words);
  if (chosen === undefined) return (await import('./help.js')).answerWithHelp(words);
  const run = await chosen.command.load();
  return run(chosen.argv);
}

function report(error: unknown): number {
  printMessage(errorText(error));
  return error instanceof UserError ? error.status : ExitStatus.failed;
}
