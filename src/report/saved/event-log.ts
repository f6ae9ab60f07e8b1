// Saves a run as it goes: its events for `artrun report`, and the device's log for people.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { formatLogEntry, type LogEntry } from '../../core/log-entry.js';
import { fullTestName, type TestId } from '../../core/test-id.js';
import type { RunEvent } from '../../events/events.js';
import type { PackedPasses } from '../../events/passes.js';
import { EVENT_LOG_FILE, EVENT_LOG_FORMAT, EVENT_LOG_VERSION } from '../../events/log-format.js';
import { isSaved, LOGCAT_FILES, LOGCAT_MARK } from '../../events/log-format.js';
import { GrowingFile } from './growing-file.js';
import { isPlainPass } from '../../events/plain-pass.js';
import type { Reporter } from '../reporter.js';
import { unwritableRunFolder } from './run-folder.js';
import { unlockRunFolder } from './run-lock.js';

const FLUSH_INTERVAL_MS = 100;

export class EventLogReporter implements Reporter {
  readonly keepsModules = true;
  readonly #folder: string;
  readonly #events: GrowingFile;
  readonly #logcat: GrowingFile;
  readonly #timer: NodeJS.Timeout;
  #passes: PackedPasses | undefined;
  #logHeading = '';

  /** `folder` comes from `prepareRunFolder`. No file in it is overwritten. */
  constructor(folder: string) {
    this.#folder = folder;
    try {
      mkdirSync(folder, { recursive: true });
      const header = JSON.stringify({ format: EVENT_LOG_FORMAT, version: EVENT_LOG_VERSION });
      this.#events = new GrowingFile(join(folder, EVENT_LOG_FILE), header);
      const [usual, spare] = LOGCAT_FILES;
      this.#logcat = new GrowingFile(join(folder, existsSync(join(folder, usual)) ? spare : usual), LOGCAT_MARK);
    } catch (error) {
      throw unwritableRunFolder(folder, error);
    }
    this.#timer = setInterval(() => this.#flush(), FLUSH_INTERVAL_MS).unref();
  }

  onEvent(event: RunEvent): void {
    if (event.type === 'test-finished' && isPlainPass(event.result)) {
      const { className, module, device, repetition, name, durationMs } = event.result;
      const microseconds = [Math.round(durationMs * 1000)];
      this.onPasses({ type: 'passes', className, module, device, repetition, names: [name], microseconds });
    } else if (isSaved(event)) this.#save(event);
  }

  onPasses(more: PackedPasses): void {
    const passes = this.#passes;
    if (
      passes?.className === more.className &&
      passes.module === more.module &&
      passes.device === more.device &&
      passes.repetition === more.repetition
    ) {
      passes.names.push(...more.names);
      passes.microseconds.push(...more.microseconds);
    } else {
      this.#endPack();
      this.#passes = { ...more, names: [...more.names], microseconds: [...more.microseconds] };
    }
  }

  close(): void {
    clearInterval(this.#timer);
    this.#endPack();
    const [eventsError, logcatError] = [this.#events.close(), this.#logcat.close()];
    unlockRunFolder(this.#folder);
    if (eventsError ?? logcatError) throw unwritableRunFolder(this.#folder, eventsError ?? logcatError);
  }

  #endPack(): void {
    if (this.#passes !== undefined) this.#events.addLine(JSON.stringify(this.#passes));
    this.#passes = undefined;
  }

  #save(event: RunEvent): void {
    this.#endPack();
    this.#events.addLine(JSON.stringify(event));
    if (event.type === 'log') this.#saveLog(event.entries, event.device, event.test);
    if (event.type === 'attempt-failed') this.#saveLog(event.attempt.log, event.attempt.device, event.test);
    if (event.type === 'test-finished') this.#saveLog(event.result.log, event.result.device, event.result);
    if (event.type === 'run-started' || event.type === 'run-finished') this.#flush();
  }

  #saveLog(entries: LogEntry[] | undefined, device: string | undefined, test: TestId | undefined): void {
    if (entries === undefined) return;
    const owner = test === undefined ? 'between tests' : fullTestName(test);
    const heading = `--------- ${owner}${device === undefined ? '' : ` on ${device}`}`;
    if (heading !== this.#logHeading) this.#logcat.addLine(heading);
    this.#logHeading = heading;
    for (const entry of entries) this.#logcat.addLine(formatLogEntry(entry));
  }

  #flush(): void {
    this.#endPack();
    this.#events.flush();
    this.#logcat.flush();
  }
}
