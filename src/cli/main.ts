// The command line: runs its command, and turns any error into text and an exit status.
import { ExitStatus, UserError } from '../core/errors.js';
import { errorText } from './error-text.js';
import { flushOutput, outputLost, printMessage, watchOutput } from './output.js';
import { parseCommandLine } from './parse.js';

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
  const chosen = parseCommandLine(words);
  if (chosen === undefined) return (await import('./help.js')).answerWithHelp(words);
  const run = await chosen.command.load();
  return run(chosen.argv);
}

function report(error: unknown): number {
  printMessage(errorText(error));
  return error instanceof UserError ? error.status : ExitStatus.failed;
}
