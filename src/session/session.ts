// Devices, and the modules to deploy on them: how `test`, `debug`, `run` and `bench` all begin.
import type { Build } from '../build/request.js';
import { UserError } from '../core/errors.js';
import { hideInCommand } from '../core/secrets.js';
import { unlessAborted } from '../core/time.js';
import { Fleet, type Device } from '../device/fleet.js';
import type { Payload } from '../device/payload.js';
import type { Pulls } from '../device/pulls.js';
import type { Transfer } from '../device/transfer.js';
import type { TargetContext } from '../execute/art/device-target.js';
import { hideProperties } from '../execute/art/hide-properties.js';
import type { LaunchOptions } from '../execute/options.js';
import type { BuildHooks } from '../inputs/build-hooks.js';
import { loadModules } from '../inputs/load-modules.js';
import type { Module, Modules } from '../inputs/module.js';
import { needsBuild, type ModuleOptions } from '../inputs/options.js';
import type { RunEnvironment } from './environment.js';

export type SessionOptions = ModuleOptions & LaunchOptions;

export class Session<Options extends SessionOptions> {
  readonly fleet: Fleet;
  readonly options: Options;
  modules!: Modules<Options>;
  pushes: Transfer[] = [];
  #pulls: Pulls | undefined;
  readonly #environment: RunEnvironment;

  /** Starts connecting at once, so that it overlaps with the build. */
  constructor(options: Options, environment: RunEnvironment) {
    // The build's own properties and variables are known only to the modules.
    const shown = (command: string): string => hideInCommand(command, this.modules?.map((it) => it.options) ?? []);
    this.#environment = {
      ...environment,
      trace: (command) => environment.trace(options.verbose ? shown(command) : command),
    };
    this.fleet = new Fleet(options, this.#environment);
    this.options = options;
  }

  async load(purpose: Build['purpose'], hooks: BuildHooks[] = []): Promise<Modules<Options>> {
    const { options, fleet } = this;
    if (options.push.length + options.pull.length > 0) {
      const { parseTransfer, pushedFiles } = await import('../device/transfer.js');
      this.pushes = options.push.map((value) => parseTransfer('push', value));
      if (options.pull.length > 0) this.#pulls = new (await import('../device/pulls.js')).Pulls(options.pull);
      pushedFiles(this.pushes); // So that a missing file is told before the build.
    }
    const { signal } = this.#environment;
    const apiLevel = needsBuild(options) ? await unlessAborted(signal, fleet.lowestApiLevel()) : undefined;
    return (this.modules = await loadModules(options, { ...this.#environment, purpose, hooks, apiLevel }));
  }

  async devicesFor(payloads: Payload[]): Promise<Device[]> {
    const devices = await unlessAborted(this.#environment.signal, this.fleet.suitedTo(payloads));
    for (const { session } of devices) await this.#pulls?.noteOld(session, this.modules);
    return devices;
  }

  /** `problem` is what to say if there are several. */
  async onlyDevice(problem: string): Promise<Device> {
    const [device, another] = await this.devicesFor(this.modules);
    if (device && !another) return device;
    throw new UserError(problem, 'choose it with --serial');
  }

  /** What it takes to deploy the module, and to start one VM at a time. */
  contextFor(module: Module<Options>): TargetContext {
    const { emit, saveCrashReport } = this.#environment;
    return {
      payload: module,
      options: module.options,
      pushes: this.pushes,
      onSent: async (session, pushed) => this.#pulls?.noteSent(session, this.modules, pushed),
      lanes: 1,
      preparesNextRun: true,
      usesConsole: false,
      emit,
      saveCrashReport: (text) => saveCrashReport(hideProperties(text)),
    };
  }

  /** Each of several devices has a folder of its own for what is pulled. */
  async pull({ session }: Device, isOneOfMany = false): Promise<void> {
    const warnings = session.isOpen ? await this.#pulls?.fetch(session, this.modules, isOneOfMany) : [];
    for (const message of warnings ?? []) this.#environment.emit({ type: 'notice', message });
  }

  close(): Promise<void> {
    return this.fleet.close();
  }
}
