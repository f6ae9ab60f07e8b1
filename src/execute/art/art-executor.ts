import type { DeviceTraits } from '../../core/device-traits.js';
import { sleep, unlessAborted, within } from '../../core/time.js';
import type { Device } from '../../device/fleet.js';
import { chooseAbi, ownArchives, type Payload } from '../../device/payload.js';
import type { DeviceSession } from '../../device/session.js';
import { traitsOf } from '../../device/traits.js';
import type { DeviceSummary } from '../../events/events.js';
import type { Need } from '../../plan/plan.js';
import type { Executor, Worker } from '../executor.js';
import { RunnerWorker } from '../runner/runner-worker.js';
import type { RunnerSettings } from '../runner/settings.js';
import { DeviceTarget, type TargetContext } from './device-target.js';
import { endingAtMissingNatives } from './framework-natives.js';

const REJOIN_POLL_MS = 500;
/** How long a run that is over waits for a device that is still being made ready, so as to tidy it. */
const MAX_WAIT_FOR_OPENING_MS = 250;

export interface ArtContext extends TargetContext {
  settings: RunnerSettings;
  /** A new session with a device that was lost, if it is back. */
  reconnect(serial: string): Promise<DeviceSession | undefined>;
}

/** Runs one module's tests on one device's ART. */
export class ArtExecutor implements Executor {
  readonly serial: string;
  readonly offers = new Set<Need>();
  readonly #context: ArtContext;
  readonly #device: Device;
  #target: Promise<DeviceTarget> | undefined;
  /** The first lane's first worker, if it started before anyone asked. */
  #spare: Promise<RunnerWorker | undefined> | undefined;

  constructor(device: Device, context: ArtContext) {
    this.serial = device.session.device.serial;
    this.#device = device;
    this.#context = context;
  }

  /** Deploys and starts a VM before there is a plan. Never throws: what goes wrong is told when it is asked for. */
  async warmUp(signal: AbortSignal): Promise<void> {
    await (this.#spare = this.#startWorker(0, signal).catch(() => undefined));
  }

  /** Whether it deploys the class path that this payload needs. */
  serves(payload: Payload): boolean {
    const keyOf = (it: Payload): string =>
      ownArchives(it)
        .map(({ hash }) => hash)
        .join();
    return keyOf(payload) === keyOf(this.#context.payload);
  }

  get device(): DeviceSummary {
    const { session, model } = this.#device;
    const abi = chooseAbi(this.#context.payload, this.serial, session.facts, this.#context.options.abi);
    return { serial: this.serial, model, apiLevel: session.facts.apiLevel, abi };
  }

  async open(): Promise<DeviceSummary> {
    await this.#prepare();
    return this.device;
  }

  traits(): Promise<DeviceTraits> {
    return traitsOf(this.#device.session);
  }

  async start(lane: number, signal: AbortSignal): Promise<Worker> {
    const target = await this.#prepare();
    const spare = lane === 0 ? await this.#takeSpare() : undefined;
    // The spare started first of all, whatever another lane has found out since.
    const mayChange = spare ? target.hasChoiceOfLauncher : target.mayChangeLauncher;
    const worker = spare ?? (await RunnerWorker.start(target, lane, this.#context.settings, signal));
    return mayChange ? endingAtMissingNatives(worker, (need, user) => target.useAppProcess(need, user)) : worker;
  }

  async close(): Promise<void> {
    const target = await this.#wrapUp();
    try {
      await target?.collect();
    } finally {
      await target?.close();
    }
  }

  /** Gives up an executor that has run nothing. */
  async discard({ isPatient }: { isPatient: boolean }): Promise<void> {
    if (isPatient) await this.#spare;
    await (await this.#wrapUp())?.close({ hasRun: false });
  }

  async awaitReturn(signal: AbortSignal): Promise<boolean> {
    for (let session; !signal.aborted;) {
      const looking = sleep(REJOIN_POLL_MS).then(() =>
        signal.aborted ? undefined : this.#context.reconnect(this.serial),
      );
      session = await unlessAborted(signal, looking).catch(() => undefined);
      if (session === undefined) continue;
      this.#device.session = session;
      return true;
    }
    return false;
  }

  #prepare(): Promise<DeviceTarget> {
    return (this.#target ??= DeviceTarget.prepare(this.#device.session, this.#context));
  }

  async #startWorker(lane: number, signal: AbortSignal): Promise<RunnerWorker> {
    return RunnerWorker.start(await this.#prepare(), lane, this.#context.settings, signal);
  }

  #takeSpare(): Promise<RunnerWorker | undefined> | undefined {
    const spare = this.#spare;
    this.#spare = undefined;
    return spare;
  }

  /** The target, once no VM is left on it. Undefined if it is not ready, and the end of its session must do. */
  async #wrapUp(): Promise<DeviceTarget | undefined> {
    const [spare, target] = [this.#takeSpare(), this.#target?.catch(() => undefined)];
    this.#target = undefined;
    const ready = target && (await within(MAX_WAIT_FOR_OPENING_MS, target));
    if (ready) await (await spare)?.discard();
    return ready;
  }
}
