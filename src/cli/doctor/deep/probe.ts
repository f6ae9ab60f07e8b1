// Runs the classes of dev.artrun.probe as a user's code would be run, so that each check takes the real path.
import { join } from 'node:path';
import assert from 'node:assert';
import { PassThrough, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { AdbDevice } from '../../../adb/device.js';
import { packageFile } from '../../../core/package-root.js';
import type { TestResult } from '../../../events/events.js';
import { resultsIn } from '../../../events/passes.js';
import { Sinks } from '../../../events/sink.js';
import type { Debugger } from '../../../execute/art/debugger.js';
import { saveCrashReport } from '../../../report/saved/run-folder.js';
import type { RunEnvironment } from '../../../session/environment.js';
import { runProgram } from '../../../run/program-run.js';
import { runTests } from '../../../run/test-run.js';
import type { Options } from '../../option-table.js';
import { withDefaults } from '../../option-values.js';

export const PROBE_JAR = packageFile('src', 'java', 'runner', 'artrun-probe.jar');
export const PROBE_PACKAGE = 'dev.artrun.probe';

interface ProgramRun {
  arguments?: string[];
  input?: string;
  /** The one that it should end with. */
  status?: number;
  debugger?: Debugger;
}

export class Probe {
  readonly device: AdbDevice;
  readonly signal: AbortSignal;
  readonly #environment: RunEnvironment;

  /** `folder` takes what a run saves. */
  constructor(device: AdbDevice, folder: string, signal: AbortSignal) {
    this.device = device;
    this.signal = signal;
    this.#environment = {
      signal,
      projectFolder: folder,
      outputs: [],
      emit: () => {},
      trace: (command) => device.trace(command.replace(`${device.serial}$ `, '')),
      saveCrashReport: (report) => saveCrashReport(folder, report),
      pathInRun: (name) => join(folder, name),
    };
  }

  /** Returns what the program printed, and throws if it ends otherwise than it should. */
  async run(name: string, options: Partial<Options>, run: ProgramRun = {}): Promise<{ out: string; err: string }> {
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];
    const printed = Promise.all([text(stdout), text(stderr)]);
    const program = {
      main: `${PROBE_PACKAGE}.${name}`,
      arguments: run.arguments ?? [],
      stdin: Readable.from([Buffer.from(run.input ?? '')]),
      stdout,
      stderr,
      debugger: run.debugger,
      onStart: () => {},
    };
    const { status, crash } = await runProgram(this.#options(options), program, this.#environment);
    this.signal.throwIfAborted();
    for (const stream of [stdout, stderr]) stream.end();
    const [out, err] = await printed;
    const cause = crash?.diagnosis.summary ?? err.match(/^Caused by: .*/gm)?.at(-1) ?? err.trim().split('\n', 1)[0];
    assert(status === (run.status ?? 0), `the VM ended with status ${status}${cause ? `: ${cause}` : ''}`);
    return { out: out.trim(), err: err.trim() };
  }

  /** The results of these methods of `ProbeTest`, in the same order. */
  async test(methods: string[], options: Partial<Options>): Promise<TestResult[]> {
    const results: TestResult[] = [];
    const sinks = new Sinks();
    sinks.add({ write: (events) => void results.push(...events.flatMap(resultsIn)), close: () => {} });
    const selection = methods.map((method) => `${PROBE_PACKAGE}.ProbeTest#${method}`);
    const environment = { ...this.#environment, sinks, rerun: [], loadFeatures: () => Promise.resolve([]) };
    await runTests(this.#options({ ...options, class: selection }), environment).finally(() => sinks.close());
    this.signal.throwIfAborted();
    return methods.map((method) => {
      const result = results.find(({ name }) => name === method);
      assert(result, `the test ${method} has no result`);
      return result;
    });
  }

  /** A project's config has no say, and the launcher is never left to `auto`. */
  #options(options: Partial<Options>): ReturnType<typeof withDefaults> {
    return withDefaults({ apk: [PROBE_JAR], serial: [this.device.serial], launcher: 'dalvikvm', ...options });
  }
}
