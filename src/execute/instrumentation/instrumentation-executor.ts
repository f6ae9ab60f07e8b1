import type { AdbDevice } from '../../adb/device.js';
import type { DeviceTraits } from '../../core/device-traits.js';
import type { LogEntry } from '../../core/log-entry.js';
import type { TestId } from '../../core/test-id.js';
import { unlessAborted } from '../../core/time.js';
import { DeviceSession } from '../../device/session.js';
import type { DeviceSummary } from '../../events/events.js';
import { filteredOn } from '../../plan/android/filters.js';
import { type Need, type Unit, weightOf } from '../../plan/plan.js';
import { DeviceLog } from '../art/device-log.js';
import type { DeviceExecutor, Worker } from '../executor.js';
import type { LaunchOptions } from '../options.js';
import type { RunnerSettings } from '../runner/settings.js';
import { STREAMS } from './app-log.js';
import type { BatchTerms } from './batch.js';
import { InstalledApp, type AppTerms } from './installed-app.js';
import { Installer } from './installer.js';
import { InstrumentationWorker } from './instrumentation-worker.js';
import type { InstrumentationOptions } from './options.js';

export interface InstrumentationContext extends AppTerms {
  options: Pick<LaunchOptions, 'abi' | 'logcat'> & InstrumentationOptions & { isolate: string };
  settings: RunnerSettings;
  /** The module's instrumented units, if the run selects nothing that connectedCheck would not. */
  wholeModule: Unit[] | undefined;
  hasBuilder: boolean;
  /** False if no test runs directly and no file is copied, so that nothing has to be deployed. */
  needsPlain: boolean;
  /** Returns the report's path. */
  saveCrashReport: (text: string) => string;
}

/** One connection with the device. It has a session of its own, since installing holds one up for seconds. */
interface Connection {
  session: Promise<DeviceSession>;
  /** Settles once the APKs are installed. */
  ready: Promise<{ app: InstalledApp; log: DeviceLog }>;
  leaving: AbortController;
}

/** Adds `am instrument` to a device's plain executor. The two join and leave a run as one. */
export class InstrumentationExecutor implements DeviceExecutor {
  readonly serial: string;
  readonly offers: ReadonlySet<Need>;
  readonly #plain: DeviceExecutor;
  readonly #adb: AdbDevice;
  readonly #context: InstrumentationContext;
  readonly #abiWords: string[];
  readonly #installer: Installer;
  readonly #listings: BatchTerms['listings'] = new Map();
  #connection: Connection | undefined;
  #lastSession: DeviceSession | undefined;

  constructor(plain: DeviceExecutor, adb: AdbDevice, context: InstrumentationContext) {
    const { testApks, options, emit } = context;
    this.serial = plain.serial;
    this.offers = new Set([...plain.offers, 'instrumentation']);
    this.#plain = plain;
    this.#adb = adb;
    this.#context = context;
    const abiWords = (this.#abiWords = options.abi === undefined ? [] : ['--abi', options.abi]);
    const { abi } = plain.device;
    const installOptions = options.installOption.flatMap((words) => words.trim().split(/\s+/));
    this.#installer = new Installer({
      testApks,
      abi,
      abiWords,
      installOptions,
      keepsInstalled: options.keepInstalled,
      emit,
    });
  }

  get device(): DeviceSummary {
    return this.#plain.device;
  }

  /** The plain tests do not wait for the installation, and what goes wrong in it is told when it is needed. */
  open(signal: AbortSignal): Promise<DeviceSummary | undefined> {
    const [session, leaving] = [DeviceSession.open(this.#adb), new AbortController()];
    const ready = session.then((opened) => this.#prepare(opened, leaving.signal));
    ready.catch(() => {});
    this.#connection = { session, ready, leaving };
    return this.#context.needsPlain ? this.#plain.open(signal) : Promise.resolve(this.device);
  }

  traits(): Promise<DeviceTraits> {
    return this.#plain.traits();
  }

  async start(lane: number, signal: AbortSignal, need?: Need): Promise<Worker> {
    if (need !== 'instrumentation' || this.#connection === undefined) return this.#plain.start(lane, signal, need);
    const { app, log } = await unlessAborted(signal, this.#connection.ready);
    if (this.#installer.isDisplacedOn(this.serial))
      await this.#installer.install(app.session, app.user, app.removalOfLeftovers, signal);
    const { testApks, settings, saveCrashReport, options, hasBuilder, wholeModule } = this.#context;
    const traits = wholeModule?.some(({ conditional }) => conditional) ? await this.traits() : undefined;
    const terms: BatchTerms = {
      session: app.session,
      amOptions: [...this.#abiWords, ...(options.disableAnimations ? ['--no-window-animation'] : [])],
      timeoutMs: settings.timeoutMs,
      isolatesTests: options.isolate === 'test',
      listings: this.#listings,
      app,
      log,
      lane,
      signal,
      testApks,
      saveCrashReport,
      hasBuilder,
      isWholeModule: (units) => wholeModule !== undefined && coverAll(units, wholeModule, traits),
      onLine: (entry, test) => this.#show(entry, test),
    };
    return new InstrumentationWorker(terms, () => settings.now());
  }

  /** The plain executor goes first, since --pull may name the app's files. */
  async close(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    connection?.leaving.abort();
    try {
      await this.#plain.close();
    } finally {
      if (connection) await this.#leave(connection);
    }
  }

  awaitReturn(signal: AbortSignal): Promise<boolean> {
    return this.#plain.awaitReturn(signal);
  }

  async #prepare(session: DeviceSession, signal: AbortSignal): Connection['ready'] {
    const last = this.#lastSession;
    this.#lastSession = session;
    // The shell of a connection that was lost may still be uninstalling.
    if (last && last.pid !== session.pid) {
      await session.ask(`n=100; while ((n--)) && [ -e ${last.folder} ] && kill -0 ${last.pid}; do sleep 0.2; done`);
    }
    const log = new DeviceLog(session);
    const caughtUp = log.catchUp();
    const app = await InstalledApp.on(session, this.#context);
    await this.#installer.install(session, app.user, app.removalOfLeftovers, signal);
    await Promise.all([app.open(), caughtUp]);
    return { app, log };
  }

  async #leave(connection: Connection): Promise<void> {
    const [session, ready] = await Promise.all([connection.session.catch(() => {}), connection.ready.catch(() => {})]);
    try {
      if (session) await this.#installer.uninstall(session);
    } finally {
      await Promise.all([ready?.log.close(), session?.close()]);
    }
  }

  #show(entry: LogEntry, running: TestId | undefined): void {
    const { options, settings, emit } = this.#context;
    const [device, stream] = [this.serial, STREAMS.get(entry.tag)];
    const test = running && { test: running };
    if (stream && settings.showsOutput)
      emit({ type: 'live-output', device, ...test, stream, text: `${entry.message}\n` });
    else if (options.logcat) emit({ type: 'live-log', device, entry });
  }
}

/** Those that a device's filters rule out altogether never reach a worker. */
function coverAll(units: Unit[], all: Unit[], traits: DeviceTraits | undefined): boolean {
  const idOf = ({ name, framework }: Unit): string => `${name};${framework}`;
  const present = new Set(units.map(idOf));
  const isRuledOut = (unit: Unit): boolean =>
    traits !== undefined && filteredOn(traits, unit.conditional ?? []).length >= weightOf(unit);
  return all.every((unit) => present.has(idOf(unit)) || isRuledOut(unit));
}
