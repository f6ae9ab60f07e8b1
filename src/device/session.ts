import { posix } from 'node:path';
import { DeviceLostError, type AdbDevice } from '../adb/device.js';
import { Shell } from '../adb/shell.js';
import { ApiLevel } from '../core/api-levels.js';
import { DeviceError } from '../core/errors.js';
import { within } from '../core/time.js';
import { parseProbe, PROBE_SCRIPT, type DeviceFacts } from './probe.js';

export const DEVICE_HOME = '/data/local/tmp/artrun';
export const DEVICE_CACHE = `${DEVICE_HOME}/cache`;
export const DEVICE_RUNS = `${DEVICE_HOME}/runs`;

const END_OF_ANSWER = '\u0004';
const ANSWER_TIMEOUT_MS = 60_000;
const CLOSE_TIMEOUT_MS = 3000;

/**
 * One shell that stays open for the length of a run and answers small scripts. The run's folder is named after its
 * pid, and it removes that folder when its connection closes, even if artrun was killed.
 */
export class DeviceSession {
  readonly device: AdbDevice;
  facts!: DeviceFacts;
  pid!: number;
  #shell!: Shell;
  #waiting: ((answer: string | undefined) => void)[] = [];
  #unread = '';
  #isOpen = true;

  static async open(device: AdbDevice): Promise<DeviceSession> {
    const session = new DeviceSession(device);
    await session.#start();
    return session;
  }

  private constructor(device: AdbDevice) {
    this.device = device;
  }

  get folder(): string {
    return `${DEVICE_RUNS}/${this.pid}`;
  }

  /** The top of the project's files. */
  get filesFolder(): string {
    return `${this.folder}/work`;
  }

  /** The working folder of a module's VMs. */
  workFolderOf({ files }: { files?: { workingFolder: string } }): string {
    return posix.join(this.filesFolder, files?.workingFolder ?? '');
  }

  /** Settles when the connection has closed. */
  get closed(): Promise<unknown> {
    return this.#shell.exited;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  /** Runs a script, and returns all that it printed. */
  async ask(script: string, timeoutMs = ANSWER_TIMEOUT_MS): Promise<string> {
    this.device.trace(script);
    if (!this.#isOpen) throw new DeviceLostError(this.device.serial);
    this.#shell.write(Buffer.from(`{ ${script}\n} </dev/null 2>&1; print -n '\\04'\n`));
    const answer = await within(timeoutMs, new Promise<string | undefined>((resolve) => this.#waiting.push(resolve)));
    if (answer !== undefined) return answer;
    const detail = this.#isOpen ? 'it stopped answering' : undefined;
    this.#shell.close();
    throw new DeviceLostError(this.device.serial, detail);
  }

  /** Has the device run a script when the connection closes, however that comes about. It replaces the last one. */
  async atClose(script: string): Promise<void> {
    await this.ask(`last() { :\n${script}\n}`);
  }

  async close(): Promise<void> {
    this.#shell.closeInput();
    await within(CLOSE_TIMEOUT_MS, this.#shell.exited);
    this.#shell.close();
  }

  async #start(): Promise<void> {
    const decoder = new TextDecoder();
    const folder = `${DEVICE_RUNS}/$$`;
    // A test may leave a folder that even its owner cannot empty.
    const removal = `[ ! -e ${folder} ] || rm -rf ${folder} || { chmod -R u+rwx ${folder}; rm -rf ${folder}; }`;
    this.#shell = await Shell.start(this.device, 'exec sh', {
      stdout: (data) => this.#receive(decoder.decode(data, { stream: true })),
      stderr: () => {},
    });
    this.#shell.acknowledgeAtOnce();
    void this.#shell.exited.then(() => {
      this.#isOpen = false;
      for (const resolve of this.#waiting.splice(0)) resolve(undefined);
    });
    const answer = await this.ask(
      `tidy() { ${removal}; }; last() { :; }; trap 'trap "" HUP PIPE; last; tidy' EXIT; trap : HUP PIPE; tidy; echo $$; ${PROBE_SCRIPT}`,
    );
    this.pid = parseInt(answer, 10);
    this.facts = parseProbe(answer.slice(answer.indexOf('\n') + 1));
    if (this.facts.apiLevel >= ApiLevel.oldestSupported) return;
    await this.close();
    throw new DeviceError(
      `${this.device.serial} does not answer as a supported Android does: ${answer.trim().slice(0, 200)}`,
      `use a device with Android 7 (API ${ApiLevel.oldestSupported}) or later`,
    );
  }

  #receive(text: string): void {
    const answers = (this.#unread + text).split(END_OF_ANSWER);
    this.#unread = answers.pop() ?? '';
    for (const answer of answers) this.#waiting.shift()?.(answer);
  }
}
