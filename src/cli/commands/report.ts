import { Sinks } from '../../events/sink.js';
import { replayRuns } from '../../report/saved/merge-runs.js';
import { fileSinks, streamSinks } from '../reporters.js';
import { readSettings, type Arguments } from '../settings.js';
import { consoleFor } from '../test-on-console.js';

export async function reportCommand(argv: Arguments): Promise<number> {
  const { options } = await readSettings(argv);
  const sinks = new Sinks();
  try {
    sinks.add(...(await streamSinks(options.reporter, await consoleFor(options))));
    sinks.add(...(await fileSinks(options)));
    return await replayRuns((argv.folders as unknown[]).map(String), (event) => sinks.write([event]));
  } finally {
    await sinks.close();
  }
}
