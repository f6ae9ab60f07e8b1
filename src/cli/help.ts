// --help, --version and shell completion.
import yargs, { type Options as FlagSpec } from 'yargs';
import { packageVersion } from '../core/package-root.js';
import { COMMANDS } from './command-table.js';
import { flagsOf } from './flags.js';
import { optionsByTopic } from './help-topics.js';
import { flagName } from './option-table.js';

export async function answerWithHelp(words: string[]): Promise<number> {
  const parser = yargs(words[0] === 'help' ? [...words.slice(1), '--help'] : words)
    .scriptName('artrun')
    .locale('en')
    .usage("Runs JUnit tests directly on Android's runtime.\n\nartrun <command> [options]")
    .wrap(Math.min(process.stdout.columns ?? 120, 120))
    .version(packageVersion())
    .alias('help', 'h')
    .exitProcess(false);
  for (const command of COMMANDS) {
    parser.command(command.usage, command.describe, (builder) =>
      builder
        .options(byTopic(flagsOf(command)))
        .example(command.examples.map(([line, purpose]) => [`artrun ${line}`, purpose])),
    );
  }
  await parser
    .completion('completion', 'Print a completion script for bash or zsh')
    .example('artrun test --apk tests.apk', "Run an APK's tests")
    .example('artrun completion >> ~/.bashrc', 'Complete commands and flags')
    .parseAsync();
  return 0;
}

/** yargs prints the groups in the order in which it meets them. A command's own flags have none. */
function byTopic(flags: Record<string, FlagSpec>): Record<string, FlagSpec> {
  const grouped = optionsByTopic().flatMap(([title, keys]) =>
    keys
      .map(flagName)
      .flatMap((name) => (flags[name]?.group ? [[name, { ...flags[name], group: `${title}:` }] as const] : [])),
  );
  const inOrder = Object.fromEntries(grouped);
  return { ...inOrder, ...flags, ...inOrder };
}
