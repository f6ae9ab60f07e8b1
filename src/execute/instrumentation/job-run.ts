import { pushFile } from '../../adb/files.js';
import type { TestId } from '../../core/test-id.js';
import type { Unit } from '../../plan/plan.js';
import type { DeviceLog } from '../art/device-log.js';
import type { Job } from '../executor.js';
import type { FactQueue } from '../runner/fact-queue.js';
import { VmLog } from '../runner/vm-log.js';
import type { Blame } from '../runner/watchdog.js';
import { runAm, type AmEnd, type AmTerms } from './am-process.js';
import { explainDeath } from './app-crash.js';
import { AppLog, type OnLine } from './app-log.js';
import { Cases } from './cases.js';
import { Choice } from './choice.js';
import { startFailure } from './install-failure.js';
import { asides, JobFacts, skippedFor } from './job-facts.js';
import type { Named, Told } from './run-reader.js';
import { withRequest, type RunnerArguments } from './runner-arguments.js';

export interface RunTerms extends AmTerms {
  log: DeviceLog;
  lane: number;
  runnerArguments: RunnerArguments;
  /** What the runner has listed on this device, by a unit's roots. */
  listings: Map<string, Told[]>;
  /** Told of each line that the app logs, as it arrives. */
  onLine: OnLine;
  /** Called after each process that has run tests to its end. */
  afterTests?: () => Promise<void>;
  /** Returns the report's path. */
  saveCrashReport(text: string): string;
}

const NO_PLATFORM = 'the runner found no test in it; JUnit 5 needs -e runnerBuilder, as android-junit5 sets it';

export type JobEnd = 'finished' | 'died' | 'stopped';

/** One job, in a process of its own. Where the DEX does not show the tests, another process lists them first. */
export class JobRun {
  readonly #unit: Unit;
  readonly #choice: Choice;
  readonly #terms: RunTerms;
  readonly #queue: FactQueue;

  constructor(job: Job, terms: RunTerms, queue: FactQueue) {
    this.#unit = job.unit;
    this.#choice = new Choice(job);
    this.#terms = terms;
    this.#queue = queue;
  }

  async run(): Promise<JobEnd> {
    const unit = this.#unit;
    const listing = needsListing(unit) ? await this.#list() : undefined;
    if (typeof listing === 'string') return listing;
    const cases = new Cases(unit, listing?.map(testOf));
    const request = this.#choice.request(cases, listing !== undefined);
    if (request === undefined) return this.#skipFiltered(cases.all.map(plannedTestOf));
    const runnerArguments = await withRequest(this.#terms.runnerArguments, request, (text) => this.#save(text));
    const { facts, app, end } = await this.#instrument(runnerArguments, cases);
    if (end !== 'finished') return end;

    for (const [className, why] of app.failedAssumptions) facts.finish({ className }, skippedFor(why), false);
    if (facts.isSilent && request.only.length > 0) {
      // Asked for a method of an ignored class, the runner says nothing.
      const whole = await this.#list();
      if (typeof whole === 'string') return whole;
      for (const told of whole) if (told.test.given === undefined) facts.ended(told);
    }
    if (facts.isSilent && unit.framework === 'platform' && !this.#terms.runnerArguments.has('filter')) {
      facts.finish({ className: unit.name }, { verdict: 'not-run', reason: NO_PLATFORM }, false);
    }
    const unseen = cases.unseen.filter((each) => this.#choice.wants(each));
    const lost: Blame = { verdict: 'not-run', reason: 'the runner listed it, and then did not run it' };
    if (listing) for (const each of unseen) facts.passOver(each, lost);
    if (facts.hasObstacles) return 'finished';
    return this.#skipFiltered(cases.all.filter((each) => listing ?? !unseen.includes(each)).map(plannedTestOf));
  }

  /** The ledger says what it means that a planned test did not turn up, unless the user's own filter explains it. */
  #skipFiltered(present: TestId[]): JobEnd {
    if (!this.#terms.runnerArguments.has('filter')) return 'finished';
    const device = this.#terms.session.device.serial;
    const attempt = { verdict: 'skipped', durationMs: 0, reason: 'left out by -e filter', device } as const;
    for (const each of new Cases(this.#unit).all) {
      const { test } = each;
      const isPresent = present.some(({ className, name }) => className === test.className && name === each.method);
      if (!isPresent && this.#choice.wants(each)) this.#queue.add({ kind: 'passed-over', test, attempt });
    }
    return 'finished';
  }

  async #list(): Promise<Told[] | Exclude<JobEnd, 'finished'>> {
    const { listings, runnerArguments } = this.#terms;
    const roots = this.#unit.roots.join(',');
    const known = listings.get(roots);
    if (known) return known;
    const listing: Told[] = [];
    const dryRun = new Map([...runnerArguments, ['class', roots], ['log', 'true']]);
    const { end } = await this.#instrument(dryRun, new Cases(this.#unit), listing);
    if (end !== 'finished') return end;
    listings.set(roots, listing);
    return listing;
  }

  /** With a `listing` to fill, only a death is told to the ledger. */
  async #instrument(
    runnerArguments: RunnerArguments,
    cases: Cases,
    listing?: Told[],
  ): Promise<{ facts: JobFacts; app: AppLog; end: JobEnd }> {
    const [terms, queue] = [this.#terms, this.#queue];
    const { log, lane, testApks } = terms;
    const device = terms.session.device.serial;
    const lines = new VmLog(device, () => log.catchUp());
    const app = new AppLog(testApks.target, lines, terms.onLine);
    const facts = new JobFacts({ unit: this.#unit, choice: this.#choice, cases, app, device, lane, queue });
    const startedAfter = log.crashEntries.at(-1)?.time ?? 0;
    log.onEntry = (entry) => app.add(entry);
    const lister = listing && { started: () => {}, ended: (told: Told) => void listing.push(told) };
    let end = await runAm(terms, runnerArguments, lister ?? facts);
    if (end.how === 'refused') throw startFailure(device, testApks, end.message);
    if (listing && end.how === 'finished' && !end.isJUnits) {
      end = { how: 'died', message: 'the runner did not list its tests, as AndroidJUnitRunner does for -e log true' };
    }
    if (!listing && end.how === 'finished') await terms.afterTests?.();
    await log.catchUp();
    if (end.how === 'died' || end.how === 'timed-out') {
      const blame = await this.#blameFor(end, app, startedAfter);
      facts.finish((!listing && end.running) || { className: this.#unit.name }, blame, true);
    }
    if (!listing) queue.add(() => asides(lines.release(Infinity)));
    return { facts, app, end: end.how === 'finished' || end.how === 'stopped' ? end.how : 'died' };
  }

  async #blameFor(
    end: Extract<AmEnd, { how: 'died' | 'timed-out' }>,
    app: AppLog,
    startedAfter: number,
  ): Promise<Blame> {
    if (end.how === 'timed-out') return { verdict: 'timed-out', reason: end.message };
    const { session, log } = this.#terms;
    const { crash, report } = await explainDeath(session, log, { stack: undefined, ...end, app, startedAfter });
    const saved = report !== undefined && { crashReport: this.#terms.saveCrashReport(report) };
    return { verdict: 'crashed', reason: crash.diagnosis.summary, crash, ...saved };
  }

  async #save(text: string): Promise<string> {
    const { device, folder } = this.#terms.session;
    await pushFile(device, [Buffer.from(text)], `${folder}/tests.txt`);
    return `${folder}/tests.txt`;
  }
}

/** To name a suite's members would leave the suite out, so the unwanted ones are named, which takes their list. */
function needsListing({ opaque, framework, roots, classes }: Unit): boolean {
  const hasSuite = roots.some((root) => !classes.some(({ className }) => className === root));
  return opaque || framework === 'platform' || hasSuite;
}

function testOf({ test }: Told): Named {
  return test;
}

function plannedTestOf({ test, method }: { test: TestId; method: string }): TestId {
  return { className: test.className, name: method };
}
