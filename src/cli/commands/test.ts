import { visibleMessage } from '../../report/visible-text.js';
import { withFolderProject } from '../folder-project.js';
import { interruptSignal } from '../interrupt.js';
import { readSettings, type Arguments } from '../settings.js';
import { consoleFor, testOnConsole } from '../test-on-console.js';
import { withDevice } from '../with-device.js';

export async function testCommand(argv: Arguments): Promise<number> {
  const settings = await readSettings(argv);
  const { coverage } = settings.options;
  if (coverage !== undefined) {
    settings.options.coverage = (await import('../task-coverage.js')).coverageFolderOfTask(
      coverage,
      settings.projectFolder,
    );
  }
  const signal = interruptSignal();
  const note = (text: string): void => void process.stderr.write(`note: ${visibleMessage(text)}\n`);
  return withDevice(
    await withFolderProject(settings.options, process.cwd(), note),
    async (options) => {
      const console = await consoleFor(options);
      if (options.watch)
        return (await import('../watch-tests.js')).watchTests({ ...settings, options }, console, signal);
      return testOnConsole({ ...settings, options }, console, { signal });
    },
    signal,
  );
}
