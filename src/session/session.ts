// Devices, and the modules to deploy on them: how `test`, `debug`, `run` and `bench` all begin.
import type { Build } from '../build/request.js';
import { UserError } from '../core/errors.js';
import { unlessAborted } from '../core/time.js';
import { Fleet, type Device } from '../device/fleet.js';
import type { Payload } from '../device/payload.js';
import type { Transfer } from '../device/transfer.js';
import type { TargetContext } from '../execute/art/device-target.js';
import { hideProperties } from '../execute/art/hide-properties.js';
import type { LaunchOptions } from '../execute/options.js';
import type { BuildHooks } from '../inputs/build-hooks.js';
import { loadModules, type Modules } from '../inputs/load-modules.js';
import type { Module } from '../inputs/module.js';
import { needsBuild, type ModuleOptions } from '../inputs/options.js';
import type { RunEnvironment } from './environment.js';

export type SessionOptions = ModuleOptions & LaunchOptions;

export class Session<Options extends SessionOptions> {
  readonly fleet: Fleet;
  readonly options: Options;
  modules!: Modules<Options>;
  pushes: Transfer[] = [];
  pulls: Transfer[] = [];
  readonly #environment: RunEnvironment;

  /** Starts connecting at once, so that it overlaps with the build. */
  constructor(options: Options, environment: RunEnvironment) {
    this.fleet = new Fleet(options, environment);
    this.options = options;
    this.#environment = environment;
  }

  async load(purpose: Build['purpose'], hooks: BuildHooks[] = []): Promise<Modules<Options>> {
    const { options, fleet } = this;
    if (options.push.length + options.pull.length > 0) {
      const { parseTransfer, pushedFiles } = await import('../device/transfer.js');
      this.pushes = options.push.map((value) => parseTransfer('push', value));
      this.pulls = options.pull.map((value) => parseTransfer('pull', value));
      pushedFiles(this.pushes); // So that a missing file is told before the build.
    }
    const { signal } = this.#environment;
    const apiLevel = needsBuild(options) ? await unlessAborted(signal, fleet.lowestApiLevel()) : undefined;
    return (this.modules = await loadModules(options, { ...this.#environment, purpose, hooks, apiLevel }));
  }

  devicesFor(payloads: Payload[]): Promise<Device[]> {
    return unlessAborted(this.#environment.signal, this.fleet.suitedTo(payloads));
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
      lanes: 1,
      preparesNextRun: true,
      usesConsole: false,
      emit,
      saveCrashReport: (text) => saveCrashReport(hideProperties(text)),
    };
  }

  /** Each of several devices has a folder of its own for what is pulled. */
  async pull({ session }: Device, isOneOfMany = false): Promise<void> {
    if (this.pulls.length === 0 || !session.isOpen) return;
    const { inFolderOf, pullData } = await import('../device/transfer.js');
    const pulls = isOneOfMany ? this.pulls.map((pull) => inFolderOf(session.device.serial, pull)) : this.pulls;
    const folders = new Set(this.modules.map((module) => session.workFolderOf(module)));
    for (const message of await pullData(session, pulls, [...folders])) {
      this.#environment.emit({ type: 'notice', message });
    }
  }

  close(): Promise<void> {
    return this.fleet.close();
  }
}
