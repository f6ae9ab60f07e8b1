import { dirname } from 'node:path';
import { globSync } from 'tinyglobby';
import { BenchReport } from '../../bench/bench-report.js';
import { runBenchmarks, runtimesOf } from '../../bench/bench-run.js';
import type { RunEvent } from '../../events/events.js';
import { LazyRunFolder } from '../../report/saved/lazy-run-folder.js';
import { openConsole, type Console } from '../../report/terminal/console.js';
import { coloredLogEntry } from '../../report/terminal/log-line.js';
import { ProgressLine } from '../../report/terminal/progress-line.js';
import { visibleMessage } from '../../report/visible-text.js';
import { hasInputs } from '../../inputs/load-modules.js';
import { baselineOf, benchRequest, fileFlag } from '../bench-flags.js';
import { withFolderProject } from '../folder-project.js';
import { interruptSignal } from '../interrupt.js';
import type { Options } from '../option-table.js';
import { profilePageOf } from '../profile-page.js';
import { readSettings, type Arguments } from '../settings.js';
import { traceFor } from '../test-on-console.js';
import { withDevice } from '../with-device.js';

const MAX_MODULE_DEPTH = 7;

export async function benchCommand(argv: Arguments): Promise<number> {
  const settings = await readSettings(argv);
  const { projectFolder } = settings;
  const request = benchRequest(argv, settings);
  const [resultFile, baseline] = [fileFlag(argv, 'result'), baselineOf(argv)];
  const pageFile = profilePageOf(settings);
  const console = await openConsole();
  const report = new BenchReport({ runtimes: runtimesOf(request), resultFile, baseline, pageFile }, console);
  const emit = eventPrinter(console);
  const options = await withOwnProject(settings.options, (message) => emit({ type: 'notice', message }));

  const folder = new LazyRunFolder(options.out, projectFolder);
  const environment = {
    emit,
    projectFolder,
    signal: interruptSignal(),
    print: report.print,
    // None is a resource, even in a folder of sources.
    outputs: [resultFile, baseline?.file, pageFile, options.out].filter((path) => path !== undefined),
    trace: traceFor(options, console),
    saveCrashReport: folder.saveCrashReport,
    pathInRun: folder.pathInRun,
  };
  let status: number;
  try {
    await withDevice(options, (placed) => runBenchmarks(placed, request, report, environment), environment.signal);
  } finally {
    console.status([]);
    folder.close();
    status = report.finish();
  }
  return status;
}

/** Without inputs: the folder's Gradle modules that have `src/jmh`, or else the build that `artrun test` would take. */
async function withOwnProject(options: Options, onNote: (note: string) => void): Promise<Options> {
  if (!hasInputs(options) && globSync('{settings,build}.gradle{,.kts}').length > 0) {
    const search = { deep: MAX_MODULE_DEPTH, ignore: ['**/{build,node_modules}'], absolute: true };
    const sourceSets = globSync('**/src/jmh', { ...search, onlyDirectories: true, expandDirectories: false });
    if (sourceSets.length > 0) return { ...options, gradle: sourceSets.sort().map((it) => dirname(dirname(it))) };
  }
  return withFolderProject(options, process.cwd(), onNote);
}

function eventPrinter(console: Console): (event: RunEvent) => void {
  const progress = new ProgressLine(console.isLive);
  return (event) => {
    if (event.type === 'notice') return console.error(`note: ${visibleMessage(event.message)}`);
    if (event.type === 'live-log') return console.error(coloredLogEntry(event.entry, console.colors));
    const text = event.type === 'progress' ? progress.textOf(event) : undefined;
    if (text !== undefined && console.isLive) console.status([visibleMessage(text)]);
    else if (text !== undefined) console.error(visibleMessage(text));
  };
}
