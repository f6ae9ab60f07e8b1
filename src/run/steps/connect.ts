import { UserError } from '../../core/errors.js';
import { unlessAborted, within } from '../../core/time.js';
import { chooseAbi, requireApiLevel, type Payload } from '../../device/payload.js';
import { ArtExecutor, type ArtDevice } from '../../execute/art/art-executor.js';
import { hideProperties } from '../../execute/art/hide-properties.js';
import type { DeviceExecutor } from '../../execute/executor.js';
import { runnerSettings, type RunnerSettings } from '../../execute/runner/settings.js';
import type { Plan } from '../../plan/plan.js';
import type { Fleet } from '../../device/fleet.js';
import { junitNeeds } from '../../session/junit-needs.js';
import type { Built } from './build.js';
import type { RunContext } from './context.js';
import { instrumentationFor } from './instrument.js';

/** Planning blocks all I/O, so it waits for the push. A mistake in the selection is told that much later at most. */
const MAX_WAIT_FOR_WARM_UP_MS = 250;

/** Makes an executor for each device that suits the code. */
export class Connector {
  readonly #fleet: Fleet;
  readonly #built: Built;
  readonly #context: RunContext;
  readonly #settings: RunnerSettings;
  #early: ArtExecutor | undefined;
  #isPlanned = false;

  constructor(fleet: Fleet, built: Built, context: RunContext) {
    this.#fleet = fleet;
    this.#built = built;
    this.#context = context;
    this.#settings = runnerSettings(built.options, context.debugger !== undefined, context.now);
  }

  /** Planning new code takes about as long as starting a VM, so on a single device the two overlap. */
  readonly warmUp = async (): Promise<void> => {
    const { options, pushes } = this.#built;
    // A watch's planner is warm, a debugged VM waits for its user, and the rest is too much work to risk doing twice.
    if (
      this.#context.watch ||
      this.#context.debugger ||
      options.mode === 'aot' ||
      pushes.length > 0 ||
      options.projectFiles
    )
      return;
    // Whatever goes wrong here goes wrong again in the ordinary way, after any error of the plan's.
    await within(
      MAX_WAIT_FOR_WARM_UP_MS,
      this.#warmUpOnlyDevice().catch(() => {}),
    );
  };

  async connect(plan: Plan): Promise<DeviceExecutor[]> {
    this.#isPlanned = true;
    if (plan.units.length === 0) return [];
    const instrument = await instrumentationFor(plan, this.#built, this.#context, this.#settings);
    const { mapping } = this.#built.options;
    const retrace =
      mapping.length > 0 &&
      (await (await import('../../features/retrace/retrace.js')).retracing(mapping, this.#context));
    const extend: typeof instrument = retrace ? (plain, device) => retrace(instrument(plain, device)) : instrument;
    const payload = { ...this.#payload, junit: await junitNeeds(plan, this.#payload.archives) };
    const devices = await unlessAborted(this.#context.signal, this.#fleet.suitedTo(payload));
    if (this.#context.debugger && devices.length > 1) {
      throw new UserError('a debugger takes one device', 'choose it with --serial');
    }
    const early = this.#early;
    this.#early = undefined;
    if (early?.serves(payload)) return devices.map((device) => extend(early, device.session.device));
    if (early) await unlessAborted(this.#context.signal, early.discard({ isPatient: true }));
    return devices.map((device) =>
      extend(this.#executorFor(device, payload, devices.length > 1), device.session.device),
    );
  }

  /** Ends what was started early and never handed out. */
  async close(): Promise<void> {
    this.#isPlanned = true;
    await this.#early?.discard({ isPatient: false });
  }

  get #payload(): Payload {
    return { archives: this.#built.code.archives, projectFiles: this.#built.options.projectFiles };
  }

  async #warmUpOnlyDevice(): Promise<void> {
    const member = await this.#fleet.onlyMember();
    if (member === undefined || this.#isPlanned) return;
    const payload = this.#payload;
    const { device, facts } = member.session;
    requireApiLevel(payload, device.serial, facts);
    const abi = chooseAbi(payload, device.serial, facts, this.#built.options.abi);
    this.#early = this.#executorFor({ ...member, abi }, payload, false);
    await this.#early.warmUp(this.#context.signal);
  }

  #executorFor(device: ArtDevice, payload: Payload, isOneOfMany: boolean): ArtExecutor {
    const { options, pushes, pulls, measures } = this.#built;
    const { emit, saveCrashReport, watch, debugger: attached } = this.#context;
    return new ArtExecutor(device, {
      ...{ payload, options, pushes, pulls, isOneOfMany, emit },
      saveCrashReport: (text) => saveCrashReport(hideProperties(text)),
      lanes: options.jobs,
      collectors: measures,
      preparesNextRun: watch === undefined,
      usesConsole: options.runner === 'console',
      debugger: attached,
      settings: this.#settings,
      reconnect: (serial) => this.#fleet.reconnect(serial),
    });
  }
}
