// The host's JVM as a place to run the same jobs, for --compare-jvm.
import { copyFileSync, createReadStream, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { javaEnvironment, type Jdk } from '../../build/tools/jdk.js';
import { makeScratchFolder } from '../../core/cache.js';
import { crashFromExit } from '../../crash/diagnose/death.js';
import { runnerArchive } from '../../device/payload.js';
import { pushedFiles, type Transfer } from '../../device/transfer.js';
import type { VmOptions } from '../../device/options.js';
import { heapFlag, parseSize, propertyFlags } from '../../device/vm-command.js';
import { workFolderSettings } from '../../device/work-folder.js';
import type { Target, Vm } from '../runner/vm.js';

export class JvmTarget implements Target {
  readonly name = 'JVM';
  readonly hasNativeCode = false;
  readonly mayVerifyEarly = false;
  readonly #workFolder: string;
  readonly #folder = makeScratchFolder();
  readonly #jdk: Jdk;
  readonly #options: VmOptions;

  constructor(jdk: Jdk, classPath: string[], options: VmOptions) {
    this.#jdk = jdk;
    this.#options = options;
    this.#workFolder = join(this.#folder, 'work');
    mkdirSync(this.#workFolder);
    const words = [
      heapFlag(options),
      // Standard output carries the events.
      '-XX:+DisplayVMOutputToStderr',
      '-XX:+SuppressFatalErrorMessage',
      ...propertyFlags(['file.encoding=UTF-8', ...workFolderSettings(this.#workFolder).properties, ...options.define]),
      '-cp',
      [runnerArchive().path, ...classPath, this.#folder].join(delimiter),
    ];
    writeFileSync(join(this.#folder, 'arguments'), words.map((word) => JSON.stringify(word)).join('\n'));
  }

  push(pushes: Transfer[]): void {
    for (const { source, target, stats } of pushedFiles(pushes)) {
      const path = join(this.#workFolder, target);
      mkdirSync(stats.isDirectory() ? path : dirname(path), { recursive: true });
      if (!stats.isDirectory()) copyFileSync(source, path);
    }
  }

  startVm(_lane: number, onData: (data: Buffer) => void): Promise<Vm> {
    const folder = this.#folder;
    for (const name of ['journal', 'stdout', 'stderr']) writeFileSync(join(folder, name), '');
    const main = ['dev.artrun.runner.Main', folder, String(parseSize(this.#options.stackSize))];
    const pairs = [...workFolderSettings(this.#workFolder).environment, ...this.#options.env];
    const env = Object.fromEntries(pairs.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]));
    const java = execa(this.#jdk.java, [`@${join(folder, 'arguments')}`, ...main], {
      cwd: this.#workFolder,
      env: { ...javaEnvironment(this.#jdk), ...env },
      stderr: { file: join(folder, 'stderr'), append: true },
      encoding: 'buffer',
      buffer: false,
      reject: false,
    });
    java.stdout.on('data', onData);
    return Promise.resolve({
      exited: java.then(({ exitCode, signal }) => exitCode ?? (signal ? 128 + constants.signals[signal] : 1)),
      send: (command) => void java.stdin.write(command),
      kill: () => void java.kill('SIGKILL'),
      readFile: async (name, onFileData) => {
        for await (const data of createReadStream(join(folder, name))) onFileData(data as Buffer);
      },
      explainDeath: (death) => Promise.resolve({ crash: crashFromExit(death) }),
      addHints: () => Promise.resolve(),
    });
  }

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }
}
