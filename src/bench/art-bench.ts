// Benchmarks on a device. JMH cannot fork there, so each fork is a VM that starts from here.
import { hashValue } from '../core/hash.js';
import { unlessAborted } from '../core/time.js';
import { chooseAbi, ownArchive } from '../device/payload.js';
import { bitsOf } from '../device/probe.js';
import type { Transfer } from '../device/transfer.js';
import { DeviceTarget, type TargetContext } from '../execute/art/device-target.js';
import { frameworkNeedOfProgram } from '../plan/android/program-natives.js';
import type { Device } from '../device/fleet.js';
import type { LaunchOptions } from '../execute/options.js';
import { runOnArt, type ArtStep } from './art-step.js';
import { awaitQuiet, warningsFor } from './conditions.js';
import { forkOptions } from './fork-options.js';
import { PROFILER_WARNING, type ForkProfiles } from './fork-profiles.js';
import { harnessJar, planFrom, type BenchPlan, type Case, type Outcome } from './harness.js';
import type { BenchEnvironment, Place } from './place.js';
import type { ArtMode } from './runtime.js';
import { resultFrom, titleOf, type JmhResult } from './result.js';

export interface ArtBenchContext extends TargetContext {
  jmhArguments: string[];
  profiles?: ForkProfiles;
  /** Told of what spoils figures, each time that it is seen. */
  onWarning(warning: string): void;
}

export class ArtBench {
  readonly #device: Device;
  readonly #context: ArtBenchContext;
  readonly #environment: BenchEnvironment;
  /** A target has one set of VM options, so it is replaced when a case needs others. */
  #current: { key: string; target: DeviceTarget } | undefined;
  #unpushed: Transfer[];

  constructor(device: Device, context: ArtBenchContext, environment: BenchEnvironment) {
    const harness = { ...ownArchive(harnessJar()), label: "artrun's harness for JMH" };
    this.#device = device;
    this.#context = { ...context, payload: { archives: [...context.payload.archives, harness] } };
    this.#environment = environment;
    this.#unpushed = context.pushes;
  }

  async plan(): Promise<BenchPlan> {
    const { options, jmhArguments } = this.#context;
    const target = await this.#targetFor(forkOptions(options, 'jit', []).options);
    return planFrom(await this.#run(target, { name: 'plan', jmhArguments }), target.name);
  }

  /** Gets all compiling over with, so that nothing is measured beside it, or before a device proves unable. */
  async prepare(modes: ArtMode[], cases: Case[]): Promise<Place[]> {
    const { emit, signal } = this.#environment;
    if (modes.includes('aot')) await this.#targetFor(forkOptions(this.#context.options, 'aot', []).options);
    const message = 'waiting for the dex2oat that an earlier run started';
    await awaitQuiet(this.#device.session, signal, () => emit({ type: 'progress', message }));
    return modes.map((mode) => ({
      runtime: mode,
      measure: async (index) => {
        const planned = cases[index] as Case;
        const outcome = await this.#measure(mode, planned, index);
        this.#context.profiles?.afterCase(`${titleOf(planned)} (${planned.mode}, ${mode})`);
        return outcome;
      },
    }));
  }

  /** Leaves the session open. */
  async close(): Promise<void> {
    const current = this.#current;
    this.#current = undefined;
    await current?.target.close();
  }

  async #measure(mode: ArtMode, planned: Case, index: number): Promise<Outcome<JmhResult>> {
    const { session, model } = this.#device;
    const { jmhArguments } = this.#context;
    const { print } = this.#environment;
    const { options, applied } = forkOptions(await this.#withLauncherFor(planned), mode, planned.jvmArgs);
    const target = await this.#targetFor(options);
    const warnings = new Set<string>();
    const lookAround = async (): Promise<void> => {
      for (const warning of [
        ...(await warningsFor(session, model)),
        ...(this.#context.profiles ? [PROFILER_WARNING] : []),
      ]) {
        warnings.add(warning);
        this.#context.onWarning(warning);
      }
    };

    const { forks, warmupForks, limitMs } = planned;
    await lookAround();
    for (let fork = 1 - warmupForks; fork <= forks; fork++) {
      print(fork > 0 ? `# Fork: ${fork} of ${forks}` : `# Warmup Fork: ${fork + warmupForks} of ${warmupForks}`);
      const step = { name: 'fork' as const, index, fork: Math.max(fork, 0), jmhArguments, limitMs };
      const { problem } = await this.#run(target, step);
      if (problem) return { problem };
      await lookAround();
    }
    const sum = await this.#run<{ result: string }>(target, { name: 'sum', index, jmhArguments });
    if (sum.problem) return sum;
    const device = `${model || target.name} (API ${session.facts.apiLevel}, ${target.abi})`;
    const origin = { runtime: mode, device, warnings: [...warnings] };
    const jvm = options.launcher === 'app_process' ? 'app_process' : 'dalvikvm';
    return { answer: { ...resultFrom(sum.answer.result), jvm, jvmArgs: applied, artrun: origin } };
  }

  async #run<Answer>(target: DeviceTarget, step: ArtStep): Promise<Outcome<Answer>> {
    const outcome = await runOnArt<Answer>(target, step, this.#environment);
    await this.#context.profiles?.afterVm(target, step.name === 'fork' && step.fork !== 0);
    return outcome;
  }

  /** A fork cannot be started over as a test can, so its need for the framework's natives is read from its code. */
  async #withLauncherFor({ generatedClass }: Case): Promise<LaunchOptions> {
    const { options, payload } = this.#context;
    const { session } = this.#device;
    const abi = chooseAbi(payload, session.device.serial, session.facts, options.abi);
    if (!session.facts.programs.has(`app_process${bitsOf(abi)}`)) return options;
    const need = options.launcher === 'auto' && (await frameworkNeedOfProgram(payload.archives, generatedClass));
    if (!need) return options;
    this.#environment.print(`# Launcher: app_process, for ${need}`);
    return { ...options, launcher: 'app_process' };
  }

  async #targetFor(options: LaunchOptions): Promise<DeviceTarget> {
    const key = hashValue(options);
    if (this.#current?.key === key) return this.#current.target;
    await this.close();
    const preparing = DeviceTarget.prepare(this.#device.session, {
      ...this.#context,
      options,
      pushes: this.#unpushed,
      collectors: this.#context.profiles && [this.#context.profiles],
      // That would leave dex2oat at work beside the next benchmarks, and their classes verified where these are not.
      preparesNextRun: false,
    });
    this.#current = { key, target: await unlessAborted(this.#environment.signal, preparing) };
    this.#unpushed = [];
    return this.#current.target;
  }
}
