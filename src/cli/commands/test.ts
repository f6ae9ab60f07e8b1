import { withFolderBuild } from '../../inputs/folder-build.js';
import { supersedeRun } from '../../report/saved/run-folder-sink.js';
import { interruptSignal } from '../interrupt.js';
import { readSettings, type Arguments } from '../settings.js';
import { consoleFor, testOnConsole } from '../test-on-console.js';
import { withDevice } from '../with-device.js';

export async function testCommand(argv: Arguments): Promise<number> {
  const settings = await readSettings(argv);
  supersedeRun(settings.options.out);
  const { coverage } = settings.options;
  if (coverage !== undefined) {
    settings.options.coverage = (await import('../task-coverage.js')).coverageFolderOfTask(
      coverage,
      settings.projectFolder,
    );
  }
  const signal = interruptSignal();
  return withDevice(
    withFolderBuild(settings.options, settings.projectFolder),
    async (options) => {
      const console = await consoleFor(options);
      if (options.watch)
        return (await import('../watch-tests.js')).watchTests({ ...settings, options }, console, signal);
      return testOnConsole({ ...settings, options }, console, { signal });
    },
    signal,
  );
}
