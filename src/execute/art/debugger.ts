import { Forward } from '../../adb/forward.js';
import { within } from '../../core/time.js';
import { JDWP_READY, jdwpFlags } from '../../device/jdwp.js';
import type { DeviceSession } from '../../device/session.js';
import type { DeviceVm, VmDebugger } from './device-target.js';

const FIRST_DEVICE_PORT = 20_000;
const DEVICE_PORTS = 10_000;
const POLL_MS = 50;

/** Makes a VM wait for a debugger, and leads a port of this machine to it. */
export class Debugger implements VmDebugger {
  readonly #forward = new Forward();
  readonly #onReady: () => void;
  #session: DeviceSession | undefined;
  #port = 0;
  #isReady = false;

  constructor(onReady: () => void) {
    this.#onReady = onReady;
  }

  get isReady(): boolean {
    return this.#isReady;
  }

  listen(port: number): Promise<number> {
    return this.#forward.listen(port);
  }

  flagsFor(session: DeviceSession): string[] {
    this.#session = session;
    this.#isReady = false; // A suite can need a second VM, which waits like the first.
    // The session's pid is this run's alone. Port 0 would not do: the agent picks anew each time a debugger leaves.
    this.#port = FIRST_DEVICE_PORT + (session.pid % DEVICE_PORTS);
    return jdwpFlags(session.facts.apiLevel, this.#port);
  }

  /** Looks for the VM's word that it listens. To try the port instead would take its only session. */
  async watch(vm: DeviceVm): Promise<void> {
    const ended = vm.exited.then(() => true);
    while (!this.#isReady && !(await within(POLL_MS, ended))) {
      this.read(vm.log.waiting.map(({ message }) => message).join('\n'));
      this.read((await this.#session?.ask(`head -c 4096 ${vm.folder}/stdout`).catch(() => '')) ?? '');
    }
  }

  /** Takes note of text that the VM printed. */
  read(text: string): void {
    if (this.#isReady || this.#session === undefined || !JDWP_READY.test(text)) return;
    this.#isReady = true;
    this.#forward.leadTo(this.#session.device, this.#port);
    this.#onReady();
  }

  close(): void {
    this.#forward.close();
  }
}
