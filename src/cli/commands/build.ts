import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandClassPath } from '../../build/class-path/entries.js';
import { writeMergedArchive } from '../../build/dex/merge.js';
import { UserError } from '../../core/errors.js';
import { megabytes } from '../../core/words.js';
import { withFolderBuild } from '../../inputs/folder-build.js';
import { openConsole } from '../../report/terminal/console.js';
import { shortPath } from '../../report/terminal/problem.js';
import { modulesOnConsole } from '../code-on-console.js';
import { printMessage } from '../output.js';
import { readSettings, type Arguments } from '../settings.js';

export async function buildCommand(argv: Arguments): Promise<number> {
  const settings = await readSettings(argv);
  const options = withFolderBuild(settings.options, settings.projectFolder);
  const output = resolve(String(argv.output));
  const inputs = [...options.apk, ...options.src, ...expandClassPath(options.classpath, [output]).paths];
  if (inputs.includes(output))
    throw new UserError(`${shortPath(output)} is an input, and -o would replace it`, 'name another file');
  const console = await openConsole();
  const modules = await modulesOnConsole(options, options.runner === 'console' ? 'console' : 'test', console, [output]);
  if (modules.length > 1) {
    const ids = modules.map(({ id }) => id).join(', ');
    throw new UserError('an archive holds one module, and the build has several', `choose one with --module: ${ids}`);
  }
  await writeMergedArchive(modules[0].archives, output);
  printMessage(`wrote ${shortPath(output)} (${megabytes(statSync(output).size)})`, process.stdout);
  return 0;
}
