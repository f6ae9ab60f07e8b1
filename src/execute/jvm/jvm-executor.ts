// The host's JVM as a place to run the same jobs, for --compare-jvm.
import { copyFileSync, createReadStream, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { javaEnvironment, type Jdk } from '../../build/tools/jdk.js';
import { makeScratchFolder } from '../../core/cache.js';
import type { ProjectFiles } from '../../core/project-files.js';
import { crashFromExit } from '../../crash/diagnose/death.js';
import type { VmOptions } from '../../device/options.js';
import { runnerArchive } from '../../device/payload.js';
import { pushedFiles, type Transfer } from '../../device/transfer.js';
import { heapFlag, parseSize, propertyFlags } from '../../device/vm-command.js';
import { withWorkFolder, workFolderSettings } from '../../device/work-folder.js';
import type { Need } from '../../plan/plan.js';
import type { Executor, Worker } from '../executor.js';
import { RunnerWorker } from '../runner/runner-worker.js';
import type { RunnerSettings } from '../runner/settings.js';
import type { Vm, VmHost } from '../runner/vm.js';
import { writeClassPathJar } from './class-path-jar.js';
import { copyProject } from './project-copy.js';

export interface JvmContext {
  jdk: Jdk;
  classPath: string[];
  options: VmOptions & { jvmArguments?: string[]; projectFiles?: ProjectFiles };
  pushes: Transfer[];
  settings: RunnerSettings;
}

const CLASS_PATH_JAR = 'class-path.jar';

/** It has one lane. */
export class JvmExecutor implements Executor {
  readonly place = 'JVM';
  readonly offers = new Set<Need>();
  readonly #context: JvmContext;
  readonly #folder = makeScratchFolder();
  readonly #workFolder = join(this.#folder, 'work');

  constructor(context: JvmContext) {
    this.#context = context;
  }

  async open(): Promise<undefined> {
    const { classPath: given, pushes, options } = this.#context;
    mkdirSync(this.#workFolder);
    const classPath = options.projectFiles ? copyProject(options.projectFiles, this.#workFolder, given) : given;
    for (const { source, target, stats } of pushedFiles(pushes)) {
      const path = join(this.#workFolder, target);
      mkdirSync(stats.isDirectory() ? path : dirname(path), { recursive: true });
      if (!stats.isDirectory()) copyFileSync(source, path);
    }
    await writeClassPathJar(join(this.#folder, CLASS_PATH_JAR), [runnerArchive().path, ...classPath, this.#folder]);
  }

  start(lane: number, signal: AbortSignal): Promise<Worker> {
    const startVm: VmHost['startVm'] = (_, onData) => Promise.resolve(this.#startVm(onData));
    const host = { name: this.place, hasNativeCode: false, mayVerifyEarly: false, startVm };
    return RunnerWorker.start(host, lane, this.#context.settings, signal);
  }

  close(): Promise<void> {
    return Promise.resolve(rmSync(this.#folder, { recursive: true, force: true }));
  }

  awaitReturn(): Promise<boolean> {
    return Promise.resolve(false);
  }

  #startVm(onData: (data: Buffer) => void): Vm {
    const [folder, { jdk, options }] = [this.#folder, this.#context];
    const { properties, environment } = workFolderSettings(this.#workFolder);
    for (const name of ['journal', 'stdout', 'stderr']) writeFileSync(join(folder, name), '');
    // Not in an @file, which Java reads in the system's code page. And -cp is relative, since it splits at any colon.
    const words = [
      heapFlag(options),
      '-ea',
      ...(options.jvmArguments ?? []),
      // Standard output carries the events.
      '-XX:+DisplayVMOutputToStderr',
      '-XX:+SuppressFatalErrorMessage',
      ...propertyFlags(['file.encoding=UTF-8', ...properties, ...withWorkFolder(options.define, this.#workFolder)]),
      ...['-cp', join('..', CLASS_PATH_JAR), 'dev.artrun.runner.Main', folder, String(parseSize(options.stackSize))],
    ];
    const env = Object.fromEntries(
      [...environment, ...withWorkFolder(options.env, this.#workFolder)].map(
        (pair) => pair.split(/=(.*)/s, 2) as [string, string],
      ),
    );
    mkdirSync(this.#workFolder, { recursive: true }); // A test may have removed it.
    const java = execa(jdk.java, words, {
      cwd: this.#workFolder,
      env: { ...javaEnvironment(jdk), ...env },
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
