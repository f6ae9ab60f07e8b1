// A run of tests with its folder and its report files: what `test`, `debug`, watch mode and the API share.
import { EventLogReporter } from '../report/saved/event-log.js';
import { prepareRunFolder, saveCrashReport } from '../report/saved/run-folder.js';
import type { RunEvent } from '../events/events.js';
import { runTests, type TestRunEnvironment } from '../run/test-run.js';
import { withConsoleSelectors } from './console-arguments.js';
import type { Options } from './option-table.js';
import type { Reporters } from './reporters.js';

export type Surroundings = Omit<TestRunEnvironment, 'emit' | 'emitPasses' | 'outputs' | 'saveCrashReport'>;

/** Closes the reporters. */
export async function runAndSave(options: Options, reporters: Reporters, surroundings: Surroundings): Promise<number> {
  try {
    const runOptions = withConsoleSelectors(options);
    await reporters.addFiles(options);
    let folder = '';
    const early: RunEvent[] = [];
    // The folder is taken only now, so that a mistyped command does not clear the earlier run in --out.
    const emit = (event: RunEvent): void => {
      if (folder === '' && event.type === 'run-started') {
        folder = prepareRunFolder(options.out, surroundings.projectFolder);
        const log = new EventLogReporter(folder);
        for (const notice of early) log.onEvent(notice);
        reporters.add(log);
      } else if (folder === '') early.push(event);
      reporters.onEvent(event);
    };
    const saveReport = (text: string): string => saveCrashReport(folder, text);
    return await runTests(runOptions, {
      ...surroundings,
      emit,
      emitPasses: reporters.onPasses,
      outputs: outputsOf(options),
      saveCrashReport: saveReport,
    });
  } finally {
    await reporters.close();
  }
}

export function outputsOf({ junit, html, out }: Options): string[] {
  return [junit, html, out].filter((path) => path !== undefined);
}
