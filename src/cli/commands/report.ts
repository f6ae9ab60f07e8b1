import { replayRuns } from '../../report/saved/merge-runs.js';
import { Reporters } from '../reporters.js';
import { readSettings, type Arguments } from '../settings.js';
import { consoleFor } from './test.js';

export async function reportCommand(argv: Arguments): Promise<number> {
  const { options } = await readSettings(argv);
  const reporters = new Reporters();
  try {
    await reporters.addStreams(options.reporter, await consoleFor(options), false);
    await reporters.addFiles(options);
    return await replayRuns((argv.folders as unknown[]).map(String), reporters.onEvent);
  } finally {
    await reporters.close();
  }
}
