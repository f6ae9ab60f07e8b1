import { initProject, type InitOptions } from '../init/init.js';
import { printMessage } from '../output.js';
import type { Arguments } from '../settings.js';

export async function initCommand(argv: Arguments): Promise<number> {
  const { written, notes } = await initProject({
    folder: process.cwd(),
    from: argv.from as string | undefined,
    force: argv.force === true,
    gradlePlugin: argv['gradle-plugin'] !== false,
    ide: (argv.ide ?? []) as InitOptions['ide'],
  });
  for (const line of [...written.map((path) => `wrote ${path}`), ...notes]) printMessage(line, process.stdout);
  return 0;
}
