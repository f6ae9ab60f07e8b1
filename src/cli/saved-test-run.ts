// A run of tests with its folder and its report files: what `test`, `debug`, watch mode and the API share.
import { withoutSecrets } from '../core/secrets.js';
import { Sinks, type Sink } from '../events/sink.js';
import { loadFeatures } from '../features/load-features.js';
import type { Feature } from '../run/feature.js';
import { RunFolderSink, supersedeRun } from '../report/saved/run-folder-sink.js';
import type { TestRunEnvironment } from '../run/steps/context.js';
import { runTests } from '../run/test-run.js';
import { withConsoleSelectors } from './console-arguments.js';
import type { Options } from './option-table.js';
import { fileSinks } from './reporters.js';

export type Surroundings = Omit<
  TestRunEnvironment,
  'sinks' | 'outputs' | 'saveCrashReport' | 'pathInRun' | 'loadFeatures'
> & {
  watch?: Feature;
};

/** Closes the given sinks too. */
export async function runAndSave(options: Options, streams: Sink[], surroundings: Surroundings): Promise<number> {
  const folder = new RunFolderSink(options.out, surroundings.projectFolder);
  const sinks = new Sinks();
  sinks.add(folder, ...streams);
  try {
    supersedeRun(options.out);
    const runOptions = withConsoleSelectors(options);
    sinks.add(...(await fileSinks(options, surroundings.projectFolder)));
    return await runTests(runOptions, {
      ...surroundings,
      rerun: withoutSecrets(surroundings.rerun),
      sinks,
      loadFeatures: (context) => loadFeatures(options, context, surroundings.watch),
      outputs: outputsOf(options),
      saveCrashReport: folder.saveCrashReport,
      pathInRun: folder.pathInRun,
    });
  } finally {
    await sinks.close();
  }
}

export function outputsOf({ junit, html, out, coverage }: Options): string[] {
  return [junit, html, out, coverage].filter((path) => path !== undefined);
}
