import { UserError } from '../../core/errors.js';
import { unlessAborted, within } from '../../core/time.js';
import type { Device } from '../../device/fleet.js';
import { requireApiLevel, type Payload } from '../../device/payload.js';
import { ArtExecutor } from '../../execute/art/art-executor.js';
import type { Collector } from '../../execute/collector.js';
import type { DeviceExecutor } from '../../execute/executor.js';
import { ModulesExecutor } from '../../execute/modules-executor.js';
import { runnerSettings, type RunnerSettings } from '../../execute/runner/settings.js';
import { hasTestApk, instrumentsAll } from '../../plan/android/test-apk.js';
import type { Plan } from '../../plan/plan.js';
import { junitNeeds } from '../../session/junit-needs.js';
import type { Session } from '../../session/session.js';
import type { Feature, TestModule } from '../feature.js';
import type { RunOptions } from '../options.js';
import type { Selected } from '../select.js';
import type { RunContext } from './context.js';
import { instrumentationFor } from './instrument.js';
import { lanesOn } from './lanes.js';

/** Planning blocks all I/O, so it waits for the push. A mistake in the selection is told that much later at most. */
const MAX_WAIT_FOR_WARM_UP_MS = 250;

interface Deployable {
  module: TestModule;
  payload: Payload;
  /** Adds Instrumentation and the features to a device's plain executor. */
  extend: (plain: DeviceExecutor, device: Device) => DeviceExecutor;
}

/** Makes an executor for each device that suits the code. */
export class Connector {
  readonly #session: Session<RunOptions>;
  readonly #features: Feature[];
  readonly #collectors: Collector[];
  readonly #context: RunContext;
  readonly #settings: RunnerSettings;
  #early: ArtExecutor | undefined;
  #isPlanned = false;

  constructor(session: Session<RunOptions>, features: Feature[], context: RunContext) {
    this.#session = session;
    this.#features = features;
    this.#collectors = features.flatMap(({ collector }) => collector ?? []);
    this.#context = context;
    this.#settings = runnerSettings(session.options, context.debugger !== undefined, context.now, this.#collectors);
  }

  /** Planning new code takes about as long as starting a VM, so on a single device the two overlap. */
  readonly warmUp = async (): Promise<void> => {
    const { options, pushes, modules } = this.#session;
    const [module, another] = modules;
    // A watch's planner is warm, a debugged VM waits for its user, and the rest is too much work to risk doing twice.
    const isCostly = options.mode === 'aot' || pushes.length > 0 || module.files || another;
    if (this.#isResident || this.#context.debugger || isCostly || instrumentsAll(module.archives, options)) return;
    // Whatever goes wrong here goes wrong again in the ordinary way, after any error of the plan's.
    await within(
      MAX_WAIT_FOR_WARM_UP_MS,
      this.#warmUpOnlyDevice(module).catch(() => {}),
    );
  };

  async connect({ plans }: Selected): Promise<DeviceExecutor[]> {
    this.#isPlanned = true;
    const all: Deployable[] = [];
    for (const [module, plan] of plans) if (plan.units.length > 0) all.push(await this.#deployable(module, plan));
    if (all[0] === undefined) return [];
    if (this.#session.options.instrument && !this.#session.modules.some(({ archives }) => hasTestApk(archives))) {
      this.#context.emit({
        type: 'notice',
        message: 'no input is a test APK with a runner, so --instrument has no effect',
      });
    }
    const devices = await this.#session.devicesFor(all.map(({ payload }) => payload));
    if (this.#context.debugger && devices.length + all.length > 2) {
      throw devices.length > 1
        ? new UserError('a debugger takes one device', 'choose it with --serial')
        : new UserError('a debugger takes one module', `choose it with --module, such as ${all[0].module.id}`);
    }
    let early = this.#early;
    this.#early = undefined;
    if (early && !early.serves(all[0].payload)) {
      await unlessAborted(this.#context.signal, early.discard({ isPatient: true }));
      early = undefined;
    }
    const executorOn = async (device: Device): Promise<DeviceExecutor> => {
      const lanes = await lanesOn(device.session, this.#session.modules);
      const executorOf = ({ module, payload, extend }: Deployable): DeviceExecutor =>
        extend(early ?? this.#executorFor(device, module, payload, Math.max(...lanes.values())), device);
      const closing = {
        before: () => this.#session.pull(device, devices.length > 1),
        after: () => device.session.close(),
      };
      return new ModulesExecutor(new Map(all.map((each) => [each.module.id, executorOf(each)])), closing, lanes);
    };
    return unlessAborted(this.#context.signal, Promise.all(devices.map(executorOn)));
  }

  /** Ends what was started early and never handed out. */
  async close(): Promise<void> {
    this.#isPlanned = true;
    await this.#early?.discard({ isPatient: false });
  }

  get #isResident(): boolean {
    return this.#features.some(({ isResident }) => isResident);
  }

  async #deployable(module: TestModule, plan: Plan): Promise<Deployable> {
    const instrument = await instrumentationFor(plan, module, this.#collectors, this.#context, this.#settings);
    const wrappers = await Promise.all(this.#features.map(async (feature) => feature.wrapExecutor?.(module)));
    return {
      module,
      payload: { ...module, junit: await junitNeeds(plan, module.archives) },
      extend: (plain, { session }) =>
        wrappers.reduce((inner, wrap) => wrap?.(inner) ?? inner, instrument(plain, session.device)),
    };
  }

  async #warmUpOnlyDevice(module: TestModule): Promise<void> {
    const device = await this.#session.fleet.onlyDevice();
    const lanes = device && (await lanesOn(device.session, [module])).get(module.id);
    if (device === undefined || this.#isPlanned) return;
    requireApiLevel(module, device.session.device.serial, device.session.facts);
    this.#early = this.#executorFor(device, module, module, lanes);
    await this.#early.warmUp(this.#context.signal);
  }

  #executorFor(device: Device, module: TestModule, payload: Payload, lanes = 1): ArtExecutor {
    const { options, fleet } = this.#session;
    return new ArtExecutor(device, {
      ...this.#session.contextFor(module),
      payload,
      lanes,
      collectors: this.#collectors,
      preparesNextRun: !this.#isResident,
      usesConsole: options.runner === 'console',
      debugger: this.#context.debugger,
      settings: this.#settings,
      reconnect: (serial) => fleet.reconnect(serial),
    });
  }
}
