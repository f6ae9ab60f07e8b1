import { BenchReport } from '../../bench/bench-report.js';
import { runBenchmarks, runtimesOf } from '../../bench/bench-run.js';
import { LazyRunFolder } from '../../report/saved/lazy-run-folder.js';
import { openConsole } from '../../report/terminal/console.js';
import { baselineOf, benchRequest, fileFlag } from '../bench-flags.js';
import { withFolderBuild } from '../../inputs/folder-build.js';
import { eventPrinter } from '../code-on-console.js';
import { interruptSignal } from '../interrupt.js';
import { profilePageOf } from '../profile-page.js';
import { readSettings, type Arguments } from '../settings.js';
import { traceFor } from '../test-on-console.js';
import { withDevice } from '../with-device.js';

export async function benchCommand(argv: Arguments): Promise<number> {
  const settings = await readSettings(argv);
  const { projectFolder } = settings;
  const request = benchRequest(argv, settings);
  const [resultFile, baseline] = [fileFlag(argv, 'result'), baselineOf(argv)];
  const pageFile = profilePageOf(settings);
  const console = await openConsole();
  const report = new BenchReport({ runtimes: runtimesOf(request), resultFile, baseline, pageFile }, console);
  const emit = eventPrinter(console);
  const options = withFolderBuild(settings.options, projectFolder);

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
