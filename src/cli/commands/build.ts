import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandClassPath } from '../../build/class-path/entries.js';
import { writeMergedArchive } from '../../build/dex/merge.js';
import { UserError } from '../../core/errors.js';
import { megabytes } from '../../core/words.js';
import { openConsole } from '../../report/terminal/console.js';
import { shortPath } from '../../report/terminal/problem.js';
import { codeOnConsole } from '../code-on-console.js';
import { printMessage } from '../output.js';
import { readSettings, type Arguments } from '../settings.js';

export async function buildCommand(argv: Arguments): Promise<number> {
  const { options } = await readSettings(argv);
  const output = resolve(String(argv.output));
  const inputs = [...options.apk, ...options.src, ...expandClassPath(options.classpath, [output]).paths];
  if (inputs.includes(output))
    throw new UserError(`${shortPath(output)} is an input, and -o would replace it`, 'name another file');
  const console = await openConsole();
  const { archives } = await codeOnConsole(options, options.runner === 'console' ? 'console' : 'test', console, [
    output,
  ]);
  await writeMergedArchive(archives, output);
  printMessage(`wrote ${shortPath(output)} (${megabytes(statSync(output).size)})`, process.stdout);
  return 0;
}
