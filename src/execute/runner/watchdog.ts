import { deferred, within, type Deferred } from '../../core/time.js';
import type { Attempt } from '../../events/events.js';
import { Command } from './wire/commands.js';
import type { Vm } from './vm.js';

const THREAD_DUMP_TIMEOUT_MS = 1000;
/** The VM saves its coverage and its trace before it answers. */
const MEASURED_DUMP_TIMEOUT_MS = 15_000;

export type Blame = Omit<Attempt, 'durationMs'>;

type Watched = Pick<Vm, 'send' | 'kill' | 'exited'>;

/** How far a VM has come, by its frames. Times are the frames' own. */
export class Progress {
  /** Counts the frames that show progress, as output does not. */
  steps = 0;
  time = 0;
  seenAt = 0;

  /** An estimate of the frames' clock. */
  now(): number {
    return this.time + (performance.now() - this.seenAt) * 1000;
  }
}

/** Ends a VM whose time is up, after asking it for its threads. */
export class Watchdog {
  /** Set once it has ended the VM. */
  expiry: { blame: Blame; steps: number; time: number } | undefined;
  readonly #vm: Watched;
  readonly #progress: Progress;
  readonly #patienceMs: number;
  #timer: NodeJS.Timeout | undefined;
  #threads: Deferred<string> | undefined;
  #isOff = false;

  constructor(vm: Watched, progress: Progress, isMeasuring = false) {
    this.#patienceMs = isMeasuring ? MEASURED_DUMP_TIMEOUT_MS : THREAD_DUMP_TIMEOUT_MS;
    this.#vm = vm;
    this.#progress = progress;
  }

  /** Replaces the earlier limit. */
  allow(limitMs: number, onExpiry = (): void => void this.expire(`timed out after ${limitMs / 1000} s`, false)): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(onExpiry, limitMs);
  }

  switchOff(): void {
    this.#isOff = true;
    clearTimeout(this.#timer);
  }

  receiveThreads(dump: string): void {
    this.#threads?.resolve(dump);
  }

  /** Unless it `isFinal`, a VM that makes progress meanwhile is spared. */
  async expire(reason: string, isFinal: boolean): Promise<void> {
    const [steps, time] = [this.#progress.steps, this.#progress.now()];
    this.#threads = deferred();
    this.#vm.send(Command.dumpThreads);
    const threads = await within(this.#patienceMs, Promise.race([this.#threads.promise, this.#vm.exited]));
    if (this.#isOff || (this.#progress.steps !== steps && !isFinal)) return;
    const details =
      typeof threads === 'string' ? { reason, threads } : { reason: `${reason}, and the VM no longer answers` };
    this.expiry = { blame: { verdict: 'timed-out', ...details }, steps, time };
    this.#vm.kill();
  }
}
