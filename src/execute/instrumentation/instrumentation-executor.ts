import type { AdbDevice } from '../../adb/device.js';
import type { DeviceTraits } from '../../core/device-traits.js';
import type { LogEntry } from '../../core/log-entry.js';
import type { TestId } from '../../core/test-id.js';
import { unlessAborted } from '../../core/time.js';
import { DeviceSession } from '../../device/session.js';
import type { DeviceSummary, RunEvent } from '../../events/events.js';
import type { Need } from '../../plan/plan.js';
import { DeviceLog } from '../art/device-log.js';
import type { Collector } from '../collector.js';
import type { DeviceExecutor, Worker } from '../executor.js';
import type { LaunchOptions } from '../options.js';
import type { RunnerSettings } from '../runner/settings.js';
import type { TestApks } from './apks.js';
import { takeCoverage, withCoverage } from './app-coverage.js';
import { Installer } from './installer.js';
import { InstrumentationWorker } from './instrumentation-worker.js';
import { STREAMS } from './job-facts.js';
import type { RunTerms } from './job-run.js';
import type { RunnerArguments } from './runner-arguments.js';

export { readTestApks } from './apks.js';
export { readRunnerArguments } from './runner-arguments.js';

export interface InstrumentationContext {
  testApks: TestApks;
  runnerArguments: RunnerArguments;
  options: Pick<LaunchOptions, 'abi' | 'logcat'> & { keepInstalled: boolean };
  settings: RunnerSettings;
  /** Of coverage. */
  collector?: Collector;
  emit: (event: RunEvent) => void;
  /** Returns the report's path. */
  saveCrashReport: (text: string) => string;
}

/** One connection with the device. It has a session of its own, since installing holds one up for seconds. */
interface Stay {
  session: Promise<DeviceSession>;
  /** Settles once the APKs are installed. */
  log: Promise<DeviceLog>;
  leaving: AbortController;
}

/** Adds `am instrument` to a device's plain executor. The two are one place, which joins and leaves a run as one. */
export class InstrumentationExecutor implements DeviceExecutor {
  readonly place: string;
  readonly offers: ReadonlySet<Need>;
  readonly #plain: DeviceExecutor;
  readonly #adb: AdbDevice;
  readonly #context: InstrumentationContext;
  readonly #abiWords: string[];
  readonly #installer: Installer;
  readonly #listings: RunTerms['listings'] = new Map();
  #stay: Stay | undefined;
  #lastSession: DeviceSession | undefined;

  constructor(plain: DeviceExecutor, adb: AdbDevice, context: InstrumentationContext) {
    const { testApks, options, emit } = context;
    this.place = plain.place;
    this.offers = new Set([...plain.offers, 'instrumentation']);
    this.#plain = plain;
    this.#adb = adb;
    this.#context = context;
    const abiWords = (this.#abiWords = options.abi === undefined ? [] : ['--abi', options.abi]);
    const { abi } = plain.device;
    this.#installer = new Installer({ testApks, abi, abiWords, keepsInstalled: options.keepInstalled, emit });
  }

  get device(): DeviceSummary {
    return this.#plain.device;
  }

  /** The plain tests do not wait for the installation, and what goes wrong in it is told when it is needed. */
  open(signal: AbortSignal): Promise<DeviceSummary | undefined> {
    const [session, leaving] = [DeviceSession.open(this.#adb), new AbortController()];
    const log = session.then((opened) => this.#prepare(opened, leaving.signal));
    log.catch(() => {});
    this.#stay = { session, log, leaving };
    return this.#plain.open(signal);
  }

  traits(): Promise<DeviceTraits> {
    return this.#plain.traits();
  }

  async start(lane: number, signal: AbortSignal, need?: Need): Promise<Worker> {
    if (need !== 'instrumentation' || this.#stay === undefined) return this.#plain.start(lane, signal, need);
    const [session, log] = await unlessAborted(signal, Promise.all([this.#stay.session, this.#stay.log]));
    const { testApks, settings, saveCrashReport, collector } = this.#context;
    const given = this.#context.runnerArguments;
    const runnerArguments = collector ? withCoverage(given, testApks.target) : given;
    const terms: RunTerms = {
      ...{ session, log, lane, signal, testApks, runnerArguments, saveCrashReport },
      abiWords: this.#abiWords,
      timeoutMs: settings.timeoutMs,
      listings: this.#listings,
      afterTests: collector && (() => this.#collect(session, collector)),
      onLine: (entry, test) => this.#show(entry, test),
    };
    return new InstrumentationWorker(terms, () => settings.now());
  }

  /** The plain executor goes first, since --pull may name the app's files. */
  async close(): Promise<void> {
    const stay = this.#stay;
    this.#stay = undefined;
    stay?.leaving.abort();
    try {
      await this.#plain.close();
    } finally {
      if (stay) await this.#leave(stay);
    }
  }

  awaitReturn(signal: AbortSignal): Promise<boolean> {
    return this.#plain.awaitReturn(signal);
  }

  async #prepare(session: DeviceSession, signal: AbortSignal): Promise<DeviceLog> {
    const last = this.#lastSession;
    this.#lastSession = session;
    // The shell of a connection that was lost may still be uninstalling.
    if (last && last.pid !== session.pid) {
      await session.ask(`n=100; while ((n--)) && [ -e ${last.folder} ] && kill -0 ${last.pid}; do sleep 0.2; done`);
    }
    await this.#installer.install(session, signal);
    const log = new DeviceLog(session);
    await log.catchUp();
    return log;
  }

  async #leave(stay: Stay): Promise<void> {
    const [session, log] = await Promise.all([stay.session.catch(() => {}), stay.log.catch(() => {})]);
    try {
      if (session) await this.#installer.uninstall(session);
    } finally {
      await Promise.all([log?.close(), session?.close()]);
    }
  }

  async #collect(session: DeviceSession, collector: Collector): Promise<void> {
    if (await takeCoverage(session, this.#context.testApks.target, collector)) return;
    const message = `a class under Instrumentation left no coverage on ${this.place}; the app must be debuggable`;
    this.#context.emit({ type: 'notice', message });
  }

  #show(entry: LogEntry, running: TestId | undefined): void {
    const { options, settings, emit } = this.#context;
    const [device, stream] = [this.place, STREAMS.get(entry.tag)];
    const test = running && { test: running };
    if (stream && settings.showsOutput)
      emit({ type: 'live-output', device, ...test, stream, text: `${entry.message}\n` });
    else if (options.logcat) emit({ type: 'live-log', device, entry });
  }
}
