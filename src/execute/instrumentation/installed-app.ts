// What is done to the app around each of its processes: its data is cleared, and its coverage and files are fetched.
import { pushFile } from '../../adb/files.js';
import { ApiLevel } from '../../core/api-levels.js';
import { DeviceError } from '../../core/errors.js';
import type { DeviceSession } from '../../device/session.js';
import type { RunEvent } from '../../events/events.js';
import type { Collector } from '../collector.js';
import type { TestApks } from './apks.js';
import type { Span } from './app-log.js';
import type { RunnerArguments } from './runner-arguments.js';
import { eventsOfFiles, TestOutput } from './test-output.js';

export const STORAGE_SERVICE = 'androidx.test.services';
const COVERAGE_FILE = 'artrun-coverage.ec';

export interface AppTerms {
  testApks: TestApks;
  runnerArguments: RunnerArguments;
  clearsData: boolean;
  /** The host's folder for the files that tests write for their report. Undefined if the build has turned those off. */
  outputFolder: string | undefined;
  /** Of coverage. */
  collector?: Collector;
  emit: (event: RunEvent) => void;
}

export class InstalledApp {
  readonly session: DeviceSession;
  /** The one in front, which is not 0 on Automotive or in a guest's session. */
  readonly user: number;
  readonly #terms: AppTerms;
  readonly #usesService: boolean;
  readonly #storage: string;
  readonly #output: TestOutput | undefined;

  static async on(session: DeviceSession, terms: AppTerms): Promise<InstalledApp> {
    const user = /^\d+$/m.exec(await session.ask('am get-current-user'))?.[0];
    return new InstalledApp(session, Number(user ?? 0), terms);
  }

  private constructor(session: DeviceSession, user: number, terms: AppTerms) {
    const { testApks, runnerArguments, outputFolder, emit } = terms;
    this.session = session;
    this.user = user;
    this.#terms = terms;
    this.#usesService = runnerArguments.get('useTestStorageService')?.toLowerCase() === 'true';
    this.#storage = user === 0 ? '/sdcard' : `/storage/emulated/${user}`;
    const kind = session.facts.apiLevel >= ApiLevel.appMediaFolder ? 'media' : 'data';
    const given = runnerArguments.get('additionalTestOutputDir');
    const folders = {
      own:
        given === undefined ? `${this.#storage}/Android/${kind}/${testApks.target}/artrun-${session.pid}` : undefined,
      others: [
        ...(given ? [given] : []),
        ...(this.#usesService ? [`${this.#storage}/googletest/test_outputfiles`] : []),
      ],
    };
    this.#output = outputFolder === undefined ? undefined : new TestOutput(session, folders, outputFolder, emit);
  }

  get runnerArguments(): RunnerArguments {
    return this.#terms.runnerArguments;
  }

  get removalOfLeftovers(): string {
    return this.#output?.removal ?? '';
  }

  /** Once it is installed. */
  async open(): Promise<void> {
    if (this.#usesService && this.session.facts.apiLevel >= ApiLevel.scopedStorage) {
      await this.session.ask(`appops set --user ${this.user} ${STORAGE_SERVICE} MANAGE_EXTERNAL_STORAGE allow`);
    }
    await this.#output?.ignoreExisting();
  }

  /** Returns the arguments for a process that runs tests. */
  async prepareProcess(): Promise<RunnerArguments> {
    const { clearsData, collector } = this.#terms;
    if (clearsData) await this.#clear();
    const all = new Map(this.runnerArguments);
    const folder = await this.#output?.makeFolder();
    if (folder !== undefined) all.set('additionalTestOutputDir', folder);
    if (collector)
      all.set('coverage', 'true').set('coverageFile', this.#usesService ? COVERAGE_FILE : this.#coveragePath);
    return all;
  }

  /** After such a process. What it returns gives the files to their tests, once those have been told. */
  async collect(hasFinished: boolean): Promise<(spans: Span[]) => RunEvent[]> {
    const { collector, emit, outputFolder = '' } = this.#terms;
    const { serial } = this.session.device;
    if (collector && !(hasFinished && (await this.#takeCoverage(collector)))) {
      const cause = hasFinished ? 'the app must be debuggable' : 'the runner saves it only at its end';
      emit({ type: 'notice', message: `a process under Instrumentation left no coverage on ${serial}; ${cause}` });
    }
    const files = (await this.#output?.fetchNew()) ?? [];
    return (spans) => eventsOfFiles(serial, outputFolder, files, spans);
  }

  /** Puts a text where the app can read it, and returns its path. */
  async save(name: string, text: string): Promise<string> {
    const path = `${this.session.folder}/${name}`;
    await pushFile(this.session.device, [Buffer.from(text)], path);
    return path;
  }

  get #coveragePath(): string {
    const { target } = this.#terms.testApks;
    if (this.#usesService) return `${this.#storage}/googletest/internal_use/${COVERAGE_FILE}`;
    return `${this.user === 0 ? '/data/data' : `/data/user/${this.user}`}/${target}/${COVERAGE_FILE}`;
  }

  async #takeCoverage(collector: Collector): Promise<boolean> {
    const path = this.#coveragePath;
    const take = `sh -c 'cat ${path} && rm ${path}'`;
    const asApp = `run-as ${this.#terms.testApks.target}${this.user === 0 ? '' : ` --user ${this.user}`}`;
    // A root shell needs no run-as, and may not have it. Nor does a file in shared storage.
    const answer = await this.session.ask(`{ ${asApp} ${take} || ${take}; } 2>/dev/null | base64`);
    if (answer.trim() === '') return false;
    await collector.receive([Buffer.from(answer, 'base64')], path);
    return true;
  }

  /** Both packages, as the Orchestrator does. Tests that count on it must not run on old data. */
  async #clear(): Promise<void> {
    const { target, testPackage } = this.#terms.testApks;
    for (const name of new Set([target, testPackage])) {
      const answer = await this.session.ask(`pm clear --user ${this.user} ${name}`);
      if (/^Success/m.test(answer)) continue;
      throw new DeviceError(
        `${this.session.device.serial} did not clear the data of ${name}: ${answer.trim().split('\n', 2).join(' ')}`,
        "some phones allow it only with the developer option for USB debugging's security settings; --no-clear-package-data does without",
      );
    }
  }
}
