import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { COVERAGE_DATA_FILE } from '../../events/log-format.js';
import { Sinks } from '../../events/sink.js';
import { replayRuns, type MergeCoverage } from '../../report/saved/merge-runs.js';
import type { Console } from '../../report/terminal/console.js';
import { visibleMessage } from '../../report/visible-text.js';
import { unitOf } from '../../features/coverage/minimum.js';
import { checkMinimums } from '../../features/coverage/options.js';
import { mergeProfiles } from '../../features/profile/profile.js';
import { fileSinks, streamSinks } from '../reporters.js';
import { readSettings, type Arguments, type Settings } from '../settings.js';
import { consoleFor } from '../test-on-console.js';

export async function reportCommand(argv: Arguments): Promise<number> {
  const settings = await readSettings(argv);
  const { options } = settings;
  checkMinimums(options);
  const console = await consoleFor(options);
  const sinks = new Sinks();
  try {
    sinks.add(...(await streamSinks(options, console)));
    sinks.add(...(await fileSinks(options, settings.projectFolder)));
    const folders = (argv.folders as unknown[]).map(String);
    return await replayRuns(folders, (event) => sinks.write([event]), {
      coverage: coverageMerger(settings, console),
      profile: mergeProfiles,
    });
  } finally {
    await sinks.close();
  }
}

function coverageMerger({ options, flags, projectFolder }: Settings, console: Console): MergeCoverage {
  return async (runs, pending) => {
    // Only a flag takes the place of a shard's minimum, and only of one for the same unit.
    const replaced = new Set(flags.coverageMin?.map(unitOf));
    const kept = pending.filter((minimum) => !replaced.has(unitOf(minimum)));
    const minimums = [...new Set([...options.coverageMin, ...kept])];
    const hasAny = runs.some((run) => existsSync(join(run, COVERAGE_DATA_FILE)));
    // A config that names a folder must not keep older runs from being shown.
    if (options.coverage === undefined || !(hasAny || flags.coverage || minimums.length > 0)) return undefined;
    const { mergeCoverage } = await import('../../features/coverage/merge-coverage.js');
    const terms = { folder: options.coverage, title: basename(projectFolder), minimums };
    return mergeCoverage(runs, terms, (message) => console.error(visibleMessage(message)));
  };
}
