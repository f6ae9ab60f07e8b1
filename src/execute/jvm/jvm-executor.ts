// The host's JVM as a place to run the same jobs, for --compare-jvm.
import { createReadStream, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join, relative } from 'node:path';
import { execa } from 'execa';
import { findJdk, javaEnvironment, type Jdk } from '../../build/tools/jdk.js';
import { makeScratchFolder } from '../../core/cache.js';
import { crashFromExit } from '../../crash/diagnose/death.js';
import type { VmOptions } from '../../device/options.js';
import { runnerArchive } from '../../device/payload.js';
import { copyPushes, type Transfer } from '../../device/transfer.js';
import { heapFlag, parseSize, propertyFlags } from '../../device/vm-command.js';
import type { HostJvm } from '../../inputs/module.js';
import type { Need } from '../../plan/plan.js';
import type { Executor, Worker } from '../executor.js';
import { RunnerWorker } from '../runner/runner-worker.js';
import type { RunnerSettings } from '../runner/settings.js';
import type { Vm, VmHost } from '../runner/vm.js';
import { writeClassPathJar } from './class-path-jar.js';

export interface JvmContext extends HostJvm {
  /** In the place of the build's own. */
  arguments: string[];
  /** The user's, without the build's settings. */
  options: VmOptions;
  pushes: Transfer[];
  settings: RunnerSettings;
}

/** It has one lane. A build's tests run in the build's own folder, as they do under it. */
export class JvmExecutor implements Executor {
  readonly serial = 'JVM';
  readonly offers = new Set<Need>();
  readonly #context: JvmContext;
  readonly #folder = makeScratchFolder();
  readonly #classPathJar = join(this.#folder, 'class-path.jar');
  readonly #workFolder: string;
  #jdk!: Jdk;
  #pushed: string[] = [];

  constructor(context: JvmContext) {
    this.#context = context;
    this.#workFolder = context.ofBuild?.workingFolder ?? join(this.#folder, 'work');
  }

  async open(): Promise<undefined> {
    const { classPath, pushes } = this.#context;
    this.#jdk = await findJdk();
    this.#pushed = copyPushes(pushes, this.#workFolder);
    await writeClassPathJar(this.#classPathJar, [runnerArchive().path, ...classPath, this.#folder]);
  }

  start(lane: number, signal: AbortSignal): Promise<Worker> {
    const startVm: VmHost['startVm'] = (_, onData) => Promise.resolve(this.#startVm(onData));
    const host = { name: this.serial, hasNativeCode: false, mayVerifyEarly: false, startVm };
    return RunnerWorker.start(host, lane, this.#context.settings, signal);
  }

  close(): Promise<void> {
    for (const path of [...this.#pushed, this.#folder]) rmSync(path, { recursive: true, force: true });
    return Promise.resolve();
  }

  awaitReturn(): Promise<boolean> {
    return Promise.resolve(false);
  }

  #startVm(onData: (data: Buffer) => void): Vm {
    const { ofBuild, options } = this.#context;
    const folder = this.#folder;
    const work = this.#workFolder;
    for (const name of ['journal', 'stdout', 'stderr']) writeFileSync(join(folder, name), '');
    // Not in an @file, which Java reads in the system's code page. And -cp is relative, since it splits at any colon.
    const words = [
      ...(ofBuild ? [] : [heapFlag(options), ...propertyFlags([`java.io.tmpdir=${work}`, `user.home=${work}`])]),
      ...this.#context.arguments,
      // Standard output carries the events.
      '-XX:+DisplayVMOutputToStderr',
      '-XX:+SuppressFatalErrorMessage',
      ...propertyFlags(options.define),
      ...['-cp', relative(work, this.#classPathJar)],
      ...['dev.artrun.runner.Main', folder, String(parseSize(options.stackSize))],
    ];
    const variables = [
      ...(ofBuild?.environment ?? Object.entries({ HOME: work, TMPDIR: work })),
      ...options.env.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]),
    ];
    mkdirSync(work, { recursive: true }); // A test may have removed it.
    const java = execa(ofBuild?.java ?? this.#jdk.java, words, {
      cwd: work,
      env: { ...javaEnvironment(this.#jdk), ...Object.fromEntries(variables) },
      stderr: { file: join(folder, 'stderr'), append: true },
      encoding: 'buffer',
      buffer: false,
      reject: false,
    });
    java.stdout.on('data', onData);
    return {
      exited: java.then(({ exitCode, signal }) => exitCode ?? (signal ? 128 + constants.signals[signal] : 1)),
      send: (command) => void java.stdin.write(command),
      kill: () => void java.kill('SIGKILL'),
      readFile: async (name, onFileData) => {
        for await (const data of createReadStream(join(folder, name))) onFileData(data as Buffer);
      },
      explainDeath: (death) => Promise.resolve({ crash: crashFromExit(death) }),
      withHints: (failures) => Promise.resolve(failures),
      checkDisk: () => Promise.resolve(undefined),
    };
  }
}
