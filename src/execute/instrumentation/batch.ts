// The jobs of one worker, run in one process.
import type { Unit } from '../../plan/plan.js';
import type { Ended, Job } from '../executor.js';
import { asides, type Draft } from '../runner/fact-queue.js';
import type { Blame } from '../runner/watchdog.js';
import type { AppLog } from './app-log.js';
import { AppProcess, type ProcessEnd, type ProcessTerms } from './app-process.js';
import { Choice, type Request } from './choice.js';
import type { InstalledApp } from './installed-app.js';
import { JobRun } from './job-run.js';
import { isInDoubt, settleJUnit4, settlePlatform } from './missing-tests.js';
import { Router } from './router.js';
import type { Named } from './run-reader.js';
import { withRequests, type RunnerArguments } from './runner-arguments.js';
import type { Turns } from './turns.js';

export interface BatchTerms extends ProcessTerms {
  app: InstalledApp;
  lane: number;
  /** Whether these units are all that connectedCheck would run on this device, and artrun has selected nothing. */
  isWholeModule(units: Unit[]): boolean;
  isolatesTests: boolean;
  /** Whether the runner has a `runnerBuilder`, from any source. */
  hasBuilder: boolean;
  /** What the runner has listed on this device, by the roots that it was asked for. */
  listings: Map<string, Named[]>;
}

type Death = Extract<ProcessEnd, { how: 'died' }>;

/** Thrown to leave a batch whose process has died or been stopped. */
class Over extends Error {
  readonly ended: Ended;

  constructor(ended: Ended) {
    super(ended.how);
    this.ended = ended;
  }
}

export class Batch {
  readonly #terms: BatchTerms;
  readonly #turns: Turns;
  /** The runner is started as connectedCheck starts it, and finds the tests by itself. */
  readonly #isBare: boolean;
  readonly #runs: JobRun[];
  readonly #requests = new Map<JobRun, Request>();
  /** What is told last of each process, since a failure that is found later takes its lines of the log. */
  readonly #afterwards: Draft[] = [];
  /** Those that a process was in when it ended. */
  readonly #interrupted = new Set<JobRun | undefined>();

  constructor(jobs: Job[], terms: BatchTerms, turns: Turns) {
    this.#terms = terms;
    this.#turns = turns;
    this.#isBare = jobs.every((job) => new Choice(job).isFirst) && terms.isWholeModule(jobs.map(({ unit }) => unit));
    const shared = { device: terms.session.device.serial, lane: terms.lane, turns, isBare: this.#isBare };
    const runs = jobs.map((job) => new JobRun(job, shared));
    this.#runs = this.#isBare ? inOrderOfSearch(runs) : thatCanShareAProcess(runs);
  }

  /** Jobs that it has not started are left for the next worker. */
  async run(): Promise<Ended> {
    try {
      for (const run of this.#runs) await this.#prepare(run);
      await this.#runTogether([...this.#requests.keys()]);
      return { kind: 'ended', how: 'done' };
    } catch (error) {
      if (error instanceof Over) return error.ended;
      throw error;
    } finally {
      for (const run of this.#runs.filter(({ job }) => this.#turns.isOpen(job))) {
        const isThrough = !this.#interrupted.has(run) && run.missing.length + run.awaited.length === 0;
        this.#turns.finish(run.job, isThrough ? this.#extentOf(run) : 'cut-off');
      }
      for (const draft of this.#afterwards) this.#turns.queue.add(draft);
    }
  }

  async #prepare(run: JobRun): Promise<void> {
    const { isolatesTests } = this.#terms;
    const isListed = !this.#isBare && hidesCases(run.unit) && (isolatesTests || !run.choice.isWhole);
    if (isListed) run.useListing(await this.#list([run]));
    run.passOverCasesBehindCrashes();
    const request = this.#isBare
      ? { included: run.unit.roots, leftOut: [] }
      : run.choice.request(run.cases, isolatesTests);
    if (request) return void this.#requests.set(run, request);
    if (isListed) settleJUnit4(run, new AppProcess(this.#terms).log);
    this.#turns.finish(run.job, 'wholly');
  }

  async #runTogether(runs: JobRun[]): Promise<void> {
    if (runs.length === 0) return;
    const { end, app, last } = await this.#start(runs, this.#isBare);
    if (end.how === 'finished') return this.#settle(runs, app, end.isJUnits);
    const culprit = end.running || last?.missing.length ? last : runs.length === 1 ? runs[0] : undefined;
    if (culprit) throw this.#blame(culprit, end, app);
    const next = runs.slice(last ? runs.indexOf(last) + 1 : 0).filter(({ isSilent }) => isSilent);
    let isExplained = false;
    try {
      isExplained = await this.#diesAgain(next, last === undefined);
    } finally {
      // Also if the search is cut short, since nothing else would tell of this death.
      if (last && !isExplained) this.#blame(last, end, app);
    }
    const outside = { ...end.blame, durationMs: 0, device: this.#terms.session.device.serial };
    throw new Over({ kind: 'ended', how: 'died', ...(!last && !isExplained && { outside }) });
  }

  /**
   * A process died between two classes, and nothing tells whether in the tear-down of one or the set-up of the next.
   * So the next get a process each, until one dies before its tests, or runs one. At the start, it may have been any.
   */
  async #diesAgain(runs: JobRun[], mayBeAny: boolean): Promise<boolean> {
    for (const run of runs) {
      const { end, app } = await this.#start([run], false);
      if (end.how === 'died') this.#blame(run, end, app);
      else await this.#settle([run], app, end.isJUnits);
      if (end.how === 'died' && !run.hasRunTests) return true;
      if (run.hasRunTests && !mayBeAny) break;
    }
    return false;
  }

  #blame(run: JobRun, { blame, running }: Pick<Death, 'blame' | 'running'>, app: AppLog): Over {
    this.#interrupted.add(run);
    run.finish(running ?? { className: run.unit.name }, blame, app, true);
    return new Over({ kind: 'ended', how: 'died' });
  }

  async #start(
    runs: JobRun[],
    isBare: boolean,
  ): Promise<{ end: Exclude<ProcessEnd, { how: 'stopped' }>; app: AppLog; last: JobRun | undefined }> {
    const { app } = this.#terms;
    const process = new AppProcess(this.#terms);
    const router = new Router(runs, process.log);
    const given = await app.prepareProcess();
    const requests = runs.flatMap((run) => this.#requests.get(run) ?? []);
    let end: ProcessEnd | undefined;
    try {
      end = await process.run(isBare ? given : await this.#asking(given, requests), router);
    } finally {
      router.addFromLog();
      if (end?.how !== 'finished') this.#interrupted.add(router.current);
    }
    const filesOf = await app.collect(end.how === 'finished');
    this.#afterwards.push(() => asides([...process.log.lines.release(Infinity), ...filesOf(process.log.spans)]));
    if (end.how === 'stopped') throw new Over({ kind: 'ended', how: 'stopped' });
    return { end, app: process.log, last: router.current };
  }

  async #settle(runs: JobRun[], app: AppLog, isJUnits: boolean): Promise<void> {
    const doubtful = isJUnits ? runs.filter(isInDoubt) : [];
    for (const run of runs.filter((each) => !doubtful.includes(each))) {
      if (isJUnits && run.unit.framework === 'junit4') settleJUnit4(run, app);
      this.#turns.finish(run.job, this.#extentOf(run));
    }
    const listing = doubtful.length > 0 ? await this.#list(doubtful) : [];
    for (const run of doubtful) {
      settlePlatform(run, app, listing, this.#terms.hasBuilder);
      this.#turns.finish(run.job, 'wholly');
    }
  }

  #extentOf(run: JobRun): 'wholly' | 'partly' {
    return this.#requests.get(run)?.isPart ? 'partly' : 'wholly';
  }

  /** A death is charged to the first of the jobs. */
  async #list(runs: JobRun[]): Promise<Named[]> {
    const { listings, app } = this.#terms;
    const included = runs.flatMap(({ unit }) => unit.roots);
    const known = listings.get(included.join());
    if (known) return known;
    const listing: Named[] = [];
    const process = new AppProcess(this.#terms);
    const dryRun = await this.#asking(new Map([...app.runnerArguments, ['log', 'true']]), [{ included, leftOut: [] }]);
    const end = await process.run(dryRun, { started: (test) => listing.push(test), ended: () => {} });
    if (end.how === 'stopped') throw new Over({ kind: 'ended', how: 'stopped' });
    if (end.how === 'died' || !end.isJUnits) {
      throw this.#blame(runs[0] as JobRun, { blame: end.how === 'died' ? end.blame : NO_LISTING }, process.log);
    }
    listings.set(included.join(), listing);
    return listing;
  }

  #asking(given: RunnerArguments, requests: Request[]): Promise<RunnerArguments> {
    return withRequests(given, requests, (name, text) => this.#terms.app.save(name, text));
  }
}

const NO_LISTING: Blame = {
  verdict: 'not-run',
  reason: 'the runner did not list its tests, as AndroidJUnitRunner does for -e log true',
};

/** Whether a part of it can be asked for only with the runner's own list of its tests at hand. */
function hidesCases({ opaque, framework, roots, classes }: Unit): boolean {
  const hasSuite = roots.some((root) => !classes.some(({ className }) => className === root));
  return framework === 'junit4' && (opaque || hasSuite);
}

/** ART lists the classes of an APK by their descriptors. */
function inOrderOfSearch(runs: JobRun[]): JobRun[] {
  const descriptorOf = ({ unit }: JobRun): string => `${unit.name.replaceAll('.', '/')};`;
  return runs.toSorted((a, b) => (descriptorOf(a) < descriptorOf(b) ? -1 : 1));
}

/** The runner has one filter for each class, and a suite that only the run can tell may hold any class. */
function thatCanShareAProcess(runs: JobRun[]): JobRun[] {
  const holdsAny = ({ unit, cases }: JobRun): boolean => unit.mayHoldClasses === true && cases.planned.length === 0;
  const [first] = runs;
  if (first && holdsAny(first)) return [first];
  const taken = new Set<string>();
  return runs.filter((run) => {
    if (holdsAny(run) || [...run.classNames].some((name) => taken.has(name))) return false;
    for (const name of run.classNames) taken.add(name);
    return true;
  });
}
