import type { Readable } from 'node:stream';
import type { AdbDevice } from '../../adb/device.js';
import { pullFile } from '../../adb/files.js';
import type { ShellListener } from '../../adb/shell.js';
import type { DeviceError } from '../../core/errors.js';
import type { Failure } from '../../core/failure.js';
import type { LogEntry } from '../../core/log-entry.js';
import type { Death } from '../../crash/diagnose/death.js';
import { appProcessNotices } from '../../device/app-process-limits.js';
import type { Filter } from '../../device/compile.js';
import { deploy, type Deployment } from '../../device/deploy.js';
import { abisOf, chooseAbi, type Payload } from '../../device/payload.js';
import { bitsOf } from '../../device/probe.js';
import type { DeviceSession } from '../../device/session.js';
import type { Transfer } from '../../device/transfer.js';
import { propertyFlags, vmCommand } from '../../device/vm-command.js';
import { VmProcess } from '../../device/vm-process.js';
import type { RunEvent } from '../../events/events.js';
import { propertiesFor, type Collector } from '../collector.js';
import type { LaunchOptions } from '../options.js';
import { FULL_DISK } from '../runner/evidence.js';
import { fullDisk } from '../runner/start-failure.js';
import { androidProperties, regionProperties } from './android-properties.js';
import { logOf, type DeviceLog } from './device-log.js';
import { VmLog } from '../runner/vm-log.js';
import type { Vm, VmHost } from '../runner/vm.js';
import { EscapedNames } from '../runner/wire/escaped-names.js';

export interface TargetContext {
  payload: Payload;
  options: LaunchOptions;
  lanes: number;
  /** Whether to have the code verified after this run, for the next. */
  preparesNextRun: boolean;
  usesConsole: boolean;
  debugger?: VmDebugger;
  pushes: Transfer[];
  /** The module's files are in place, and no VM has seen them. `pushed` are paths on the device. */
  onSent?(session: DeviceSession, pushed: string[]): Promise<void>;
  collectors?: Collector[];
  emit(event: RunEvent): void;
  /** Returns the report's path. */
  saveCrashReport(text: string): string;
}

export interface VmDebugger {
  /** The flags that make a VM wait for it. */
  flagsFor(session: DeviceSession): string[];
  watch(vm: DeviceVm): Promise<void>;
}

export interface DeviceVm extends Vm {
  process: VmProcess;
  folder: string;
  log: VmLog;
}

/** A device with a run's code on it. */
export class DeviceTarget implements VmHost {
  readonly session: DeviceSession;
  readonly abi: string;
  readonly hasNativeCode: boolean;
  readonly escapedNames: EscapedNames;
  readonly mayVerifyEarly: boolean;
  readonly #context: TargetContext;
  readonly #deployment: Deployment;
  readonly #log: DeviceLog;
  #launcher: LaunchOptions['launcher'];
  #overridesTold: Promise<void> | undefined;

  static async prepare(session: DeviceSession, context: TargetContext): Promise<DeviceTarget> {
    const { payload, options, lanes, pushes } = context;
    const abi = chooseAbi(payload, session.device.serial, session.facts, options.abi);
    const log = logOf(session);
    const folders = Array.from({ length: lanes }, (_, lane) => laneFolder(session, lane));
    if (lanes > 1) folders.push(...folders.map((folder) => `${folder}/tmp`));
    if (context.collectors?.length) folders.push(measuredFolder(session));
    const onProgress = (message: string): void => context.emit({ type: 'progress', message });
    const deployment = await deploy(session, { payload, abi, folders, compile: filterFor(context), onProgress });
    const transfer = pushes.length > 0 ? await import('../../device/transfer.js') : undefined;
    const pushed = await transfer?.pushData(session, pushes, deployment.workFolder);
    await context.onSent?.(session, pushed ?? []);
    return new DeviceTarget(session, abi, context, deployment, log);
  }

  private constructor(
    session: DeviceSession,
    abi: string,
    context: TargetContext,
    deployment: Deployment,
    log: DeviceLog,
  ) {
    this.session = session;
    this.abi = abi;
    this.hasNativeCode = deployment.libraryPath.length > 0 || context.pushes.length > 0;
    this.escapedNames = new EscapedNames(context.payload.archives.flatMap(({ escapedNames }) => escapedNames));
    this.mayVerifyEarly = !deployment.isCompiled && filterFor(context) === 'verify';
    this.#context = context;
    this.#deployment = deployment;
    this.#log = log;
    this.#launcher = context.options.launcher;
  }

  get name(): string {
    return this.session.device.serial;
  }

  get hasChoiceOfLauncher(): boolean {
    return this.#context.options.launcher === 'auto' && this.#hasAppProcess && !this.#context.debugger;
  }

  /** Whether the VM that starts next is a dalvikvm whose place app_process could take. */
  get mayChangeLauncher(): boolean {
    return this.hasChoiceOfLauncher && this.#launcher === 'auto';
  }

  get #hasAppProcess(): boolean {
    return this.session.facts.programs.has(`app_process${bitsOf(this.abi)}`);
  }

  /** For every later VM. */
  useAppProcess(need: string, className: string): void {
    if (!this.mayChangeLauncher) return;
    this.#launcher = 'app_process';
    const message = `${className} needs ${need}, which dalvikvm lacks, so ${this.name} runs it under app_process (--launcher)`;
    this.#context.emit({ type: 'notice', message });
  }

  async startVm(lane: number, onData: (data: Buffer) => void): Promise<DeviceVm> {
    // A change of launcher would cost the debugger its VM, so it gets the one that can run everything.
    if (this.#context.debugger && this.#launcher === 'auto' && this.#hasAppProcess) this.#launcher = 'app_process';
    const launcher = this.#launcher;
    return this.#follow(lane, await this.#start(lane, 'Main', [], { stdout: onData, stderr: ignore }), launcher);
  }

  async startProgram(mainClass: string, programArguments: string[], listener: ShellListener): Promise<DeviceVm> {
    return this.#follow(0, await this.#start(0, 'Program', [mainClass, ...programArguments], listener), this.#launcher);
  }

  /** Hands what the VMs have recorded to the collectors, once none of them is running. */
  async collect(): Promise<void> {
    const { collectors = [] } = this.#context;
    if (collectors.length === 0) return;
    const notices = await (
      await import('./collect.js')
    ).collect(this.session, measuredFolder(this.session), collectors);
    for (const message of notices) this.#context.emit({ type: 'notice', message });
  }

  /** Leaves the session open. Only the next run's speed is at stake. */
  async close({ hasRun } = { hasRun: true }): Promise<void> {
    await this.#deployment.finish(hasRun && this.#context.preparesNextRun).catch(() => {});
  }

  async #start(lane: number, main: string, mainArguments: string[], listener: ShellListener): Promise<VmProcess> {
    const { session, abi } = this;
    const { payload, usesConsole } = this.#context;
    const options = { ...this.#context.options, launcher: this.#launcher };
    const folder = laneFolder(session, lane);
    const flags = [
      ...(main === 'Main' ? androidProperties(payload, options) : []),
      ...regionProperties(options),
      ...propertyFlags(propertiesFor(this.#context.collectors ?? [], measuredFolder(session))),
      ...(this.#context.debugger?.flagsFor(session) ?? []),
    ];
    // VMs that run at once would clash over a temporary file of a fixed name.
    const temporary = this.#context.lanes > 1 ? `${folder}/tmp` : undefined;
    const start = { main, folder, arguments: mainArguments, flags, folderOnClassPath: usesConsole, temporary };
    const command = vmCommand({ session, abi, deployment: this.#deployment }, options, start);
    if (options.launcher === 'app_process') await (this.#overridesTold ??= this.#tellOverrides());
    return VmProcess.start(session, { command, folder, listener, streams: main === 'Main' ? 'runner' : 'program' });
  }

  async #tellOverrides(): Promise<void> {
    const notices = await appProcessNotices(this.session, this.#context.options);
    for (const message of notices) this.#context.emit({ type: 'notice', message });
  }

  #follow(lane: number, process: VmProcess, launcher: LaunchOptions['launcher']): DeviceVm {
    const { session } = this;
    const folder = laneFolder(session, lane);
    const startedAfter = this.#log.crashEntries.at(-1)?.time ?? 0;
    const log = new VmLog(this.name, () => this.#log.catchUp());
    void process.pid.then((pid) => {
      if (pid !== undefined) this.#log.watch(lane, pid, (entry) => this.#receive(log, entry));
    });
    const vm: DeviceVm = {
      process,
      folder,
      log,
      exited: process.exited,
      send: (bytes) => void process.shell.write(bytes),
      kill: () => process.kill(),
      readFile: (name, onData) => readAll(session.device, `${folder}/${name}`, onData),
      explainDeath: async (death) => this.#explain({ ...death, pid: await process.pid }, startedAfter, log),
      withHints: (failures, entries) => this.#withHints(failures, entries, launcher),
      checkDisk: () => checkDisk(session),
    };
    void this.#context.debugger?.watch(vm);
    return vm;
  }

  #receive(log: VmLog, entry: LogEntry): void {
    log.add(entry);
    if (this.#context.options.logcat) this.#context.emit({ type: 'live-log', device: this.name, entry });
  }

  async #explain(death: Death, startedAfter: number, log: VmLog): ReturnType<Vm['explainDeath']> {
    const { findCrash } = await import('./find-crash.js');
    const ownEntries = (): readonly LogEntry[] => log.waiting;
    const { crash, report } = await findCrash(this.session, this.#log, { ...death, startedAfter, ownEntries });
    const { symbols } = this.#context.options;
    if (symbols.length > 0 && crash.frames) {
      const { symbolize } = await import('../../crash/symbolize/symbolize.js');
      const deployed = this.#context.payload.archives.map(({ path }) => path);
      const warnings = await symbolize([crash], symbols, deployed).catch((error: Error) => [error.message]);
      for (const message of warnings) this.#context.emit({ type: 'notice', message });
    }
    return { crash, ...(report !== undefined && { crashReport: this.#context.saveCrashReport(report) }) };
  }

  async #withHints(failures: Failure[], log: LogEntry[], launcher: LaunchOptions['launcher']): Promise<Failure[]> {
    const { hintForFailure } = await import('../../crash/diagnose/failure-hint.js');
    const { withheldHint } = await import('../../crash/diagnose/withheld-hint.js');
    const { payload, options } = this.#context;
    const { stackSize, heap } = options;
    const archives = { archiveAbis: abisOf(payload), archiveCount: payload.archives.length };
    const context = {
      apiLevel: this.session.facts.apiLevel,
      abi: this.abi,
      launcher: launcher === 'auto' ? ('dalvikvm' as const) : launcher,
      hasAppProcess: this.#hasAppProcess,
      stackSize,
      heap,
      log,
      ...archives,
      hasApk: payload.archives.some(({ path }) => /\.apk$/i.test(path)),
      hasProjectFiles: payload.files !== undefined,
    };
    return failures.map((failure) => {
      const hint = (payload.files && withheldHint(failure, payload.files)) ?? hintForFailure(failure, context);
      return hint === undefined ? failure : { ...failure, hint };
    });
  }
}

function ignore(): void {}

function laneFolder(session: DeviceSession, lane: number): string {
  return `${session.folder}/vm${lane}`;
}

function measuredFolder(session: DeviceSession): string {
  return `${session.folder}/measured`;
}

/** A VM flag may change how classes are verified, so with one the work is not done ahead. */
function filterFor({ options: { mode, vmArg }, debugger: attached }: TargetContext): Filter | undefined {
  if (attached) return undefined;
  if (mode === 'aot') return 'speed';
  return vmArg.length === 0 ? 'verify' : undefined;
}

/** A device that is lost meanwhile shows elsewhere. */
async function checkDisk(session: DeviceSession): Promise<DeviceError | undefined> {
  const probe = `${session.folder}/room`;
  // Not every device has dd or head. The shell pads a variable to 1 MB, and cat says why a write failed.
  const script = `(typeset -R1048576 x=x; print -n "$x") | cat >${probe}; rm -f ${probe}`;
  const answer = await session.ask(script).catch(() => '');
  return FULL_DISK.test(answer) ? fullDisk(session.device.serial) : undefined;
}

function readAll(device: AdbDevice, path: string, onData: (data: Buffer) => void): Promise<void> {
  return pullFile(device, path, async (content: Readable) => {
    for await (const data of content) onData(data as Buffer);
  });
}
