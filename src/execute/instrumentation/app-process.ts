import { deferred, sleep, type Deferred } from '../../core/time.js';
import type { DeviceLog } from '../art/device-log.js';
import { VmLog } from '../runner/vm-log.js';
import type { Blame } from '../runner/watchdog.js';
import { runAm, type AmEnd, type AmTerms } from './am-process.js';
import { explainDeath } from './app-crash.js';
import { AppLog, type OnLine } from './app-log.js';
import { startFailure } from './install-failure.js';
import type { Named, RunListener } from './run-reader.js';
import type { RunnerArguments } from './runner-arguments.js';

/** To catch up with the log starts a process on the device, so the tests that end within this time share one. */
const LOG_DELAY_MS = 100;

export interface ProcessTerms extends AmTerms {
  log: DeviceLog;
  /** Told of each line that the app logs, as it arrives. */
  onLine: OnLine;
  /** Returns the report's path. */
  saveCrashReport(text: string): string;
}

export type ProcessEnd =
  | Extract<AmEnd, { how: 'finished' | 'stopped' }>
  /** It crashed or timed out. */
  | { how: 'died'; blame: Blame; running?: Named };

/** One instrumented process, with its log and the cause of its death. */
export class AppProcess {
  readonly log: AppLog;
  readonly #terms: ProcessTerms;
  #catchingUp: Deferred<void> | undefined;

  constructor(terms: ProcessTerms) {
    this.#terms = terms;
    const lines = new VmLog(terms.session.device.serial, () => this.#catchUpSoon());
    this.log = new AppLog(terms.testApks.target, lines, terms.onLine);
  }

  async run(runnerArguments: RunnerArguments, listener: RunListener): Promise<ProcessEnd> {
    const { log, session, testApks } = this.#terms;
    const startedAfter = log.crashEntries.at(-1)?.time ?? 0;
    log.onEntry = (entry) => this.log.add(entry);
    const end = await runAm(this.#terms, runnerArguments, listener);
    if (end.how === 'refused') throw startFailure(session.device.serial, testApks, end.message);
    await this.#catchUp();
    if (end.how === 'finished' || end.how === 'stopped') return end;
    const { running, message } = end;
    if (end.how === 'timed-out') return { how: 'died', running, blame: { verdict: 'timed-out', reason: message } };
    const { crash, report } = await explainDeath(session, log, {
      stack: end.stack,
      message,
      app: this.log,
      startedAfter,
    });
    const saved = report !== undefined && { crashReport: this.#terms.saveCrashReport(report) };
    return { how: 'died', running, blame: { verdict: 'crashed', reason: crash.diagnosis.summary, crash, ...saved } };
  }

  #catchUpSoon(): Promise<void> {
    if (this.#catchingUp) return this.#catchingUp.promise;
    const own = (this.#catchingUp = deferred());
    void sleep(LOG_DELAY_MS).then(() => (this.#catchingUp === own ? this.#catchUp() : undefined));
    return own.promise;
  }

  async #catchUp(): Promise<void> {
    const waiting = this.#catchingUp;
    this.#catchingUp = undefined;
    await this.#terms.log.catchUp();
    waiting?.resolve();
  }
}
