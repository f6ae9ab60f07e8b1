import { allSettled, unlessAborted } from '../core/time.js';
import type { DeviceSummary } from '../events/events.js';
import type { Need, Unit } from '../plan/plan.js';
import type { DeviceExecutor, Worker } from './executor.js';

export interface Closing {
  /** While all that the tests left is still on the device. */
  before(): Promise<void>;
  after(): Promise<void>;
}

/** One device for all of a run's modules. Each has an executor of its own there, which opens when it is first needed. */
export class ModulesExecutor implements DeviceExecutor {
  readonly serial: string;
  readonly offers: ReadonlySet<Need>;
  readonly lanes: DeviceExecutor['lanes'];
  readonly #byModule: Map<Unit['module'], DeviceExecutor>;
  readonly #first: DeviceExecutor;
  readonly #closing: Closing;
  readonly #opened = new Map<DeviceExecutor, Promise<DeviceSummary | undefined>>();

  constructor(byModule: Map<Unit['module'], DeviceExecutor>, closing: Closing, lanes?: DeviceExecutor['lanes']) {
    this.lanes = lanes;
    this.#byModule = byModule;
    this.#first = [...byModule.values()][0] as DeviceExecutor;
    this.#closing = closing;
    this.serial = this.#first.serial;
    this.offers = new Set([...byModule.values()].flatMap(({ offers }) => [...offers]));
  }

  get device(): DeviceSummary {
    return this.#first.device;
  }

  open(signal: AbortSignal): Promise<DeviceSummary | undefined> {
    return this.#open(this.#first, signal);
  }

  traits(): ReturnType<DeviceExecutor['traits']> {
    return this.#first.traits();
  }

  async start(lane: number, signal: AbortSignal, need?: Need, module?: string): Promise<Worker> {
    const executor = this.#byModule.get(module) ?? this.#first;
    await unlessAborted(signal, this.#open(executor, signal));
    return executor.start(lane, signal, need, module);
  }

  async close(): Promise<void> {
    const opened = [...this.#opened.keys()];
    this.#opened.clear();
    const closeAll = (): Promise<unknown> => allSettled(opened.map((executor) => executor.close()));
    await this.#closing
      .before()
      .finally(closeAll)
      .finally(() => this.#closing.after());
  }

  awaitReturn(signal: AbortSignal): Promise<boolean> {
    return this.#first.awaitReturn(signal);
  }

  #open(executor: DeviceExecutor, signal: AbortSignal): Promise<DeviceSummary | undefined> {
    const opening = this.#opened.get(executor) ?? executor.open(signal);
    this.#opened.set(executor, opening);
    return opening;
  }
}
