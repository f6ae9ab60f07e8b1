// Shows and saves a run of benchmarks as it goes, and decides its exit status.
import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { ExitStatus, UserError } from '../core/errors.js';
import { count } from '../core/words.js';
import type { Profile } from '../events/measured.js';
import { writeProfilePage } from '../report/html/html-profile.js';
import { claimReportFile, isSameFile, writeReportFile, type ReportFlag } from '../report/report-file.js';
import type { Console } from '../report/terminal/console.js';
import { profileLines } from '../report/terminal/measured-lines.js';
import { oneLine, problemLines, shortPath } from '../report/terminal/problem.js';
import type { BenchListener } from './bench-run.js';
import { CONFIDENCE } from './change.js';
import { checkGate, compare, failsGate, type Pairing } from './comparison.js';
import type { BenchPlan, Case, Outcome } from './harness.js';
import type { Runtime } from './runtime.js';
import { resultFileText, titleOf, type JmhResult } from './result.js';
import { changeTable, scoreTable, type Cell } from './tables.js';

export interface Baseline {
  file: string;
  results: JmhResult[];
  /** Such as 0.05. */
  tolerance: number;
  failsOnRegression: boolean;
}

export interface ReportOptions {
  runtimes: Runtime[];
  resultFile: string | undefined;
  baseline: Baseline | undefined;
  /** For the flame graphs. */
  pageFile?: string;
}

/** What JMH calls the file when it is given only a format. */
const DEFAULT_RESULT_FILE = 'jmh-result.json';

export class BenchReport implements BenchListener {
  readonly #options: ReportOptions;
  readonly #console: Console;
  readonly #cells: Cell[] = [];
  readonly #warnings = new Set<string>();
  readonly #resultFiles = new Set<string>();
  readonly #profiles: [title: string, profile: Profile][] = [];
  #plan: BenchPlan | undefined;

  constructor(options: ReportOptions, console: Console) {
    this.#options = options;
    this.#console = console;
    if (options.resultFile !== undefined) this.#claim(options.resultFile, '--result');
    if (options.pageFile !== undefined) this.#empty(options.pageFile, '--html');
  }

  readonly print = (line: string): void => {
    this.#console.status([]);
    const { logFile, isSilent } = this.#plan ?? {};
    if (logFile !== undefined) appendFileSync(logFile, `${line}\n`);
    else if (!isSilent) this.#console.out(oneLine(line));
  };

  readonly onWarning = (warning: string): void => {
    if (!this.#warnings.has(warning)) this.#warn(warning);
    this.#warnings.add(warning);
  };

  readonly onProfile = (title: string, profile: Profile): void => {
    const { pageFile } = this.#options;
    this.#profiles.push([title, profile]);
    this.#console.out([...profileLines(profile, this.#console.colors), ''].join('\n'));
    if (pageFile !== undefined) writeProfilePage(pageFile, this.#profiles);
  };

  onPlan(plan: BenchPlan): void {
    const { baseline, runtimes } = this.#options;
    const { resultFile, resultFormat, logFile } = plan;
    if (baseline?.failsOnRegression) checkGate(baseline.results, plan.cases, runtimes);
    // Given only a file, JMH would write CSV.
    if (resultFormat === undefined ? resultFile?.endsWith('.json') === false : resultFormat !== 'JSON') {
      throw new UserError("of JMH's formats, artrun writes only JSON", 'give --result FILE, or -rf json');
    }
    if (resultFile !== undefined || (resultFormat !== undefined && this.#resultFiles.size === 0)) {
      this.#claim(resolve(resultFile ?? DEFAULT_RESULT_FILE), '-rff');
    }
    if (logFile !== undefined) this.#empty(resolve(logFile), '-o');
    this.#plan = plan;
  }

  onOutcome(planned: Case, runtime: Runtime, { answer, problem }: Outcome<JmhResult>): void {
    this.#cells.push({ name: planned, runtime, result: answer });
    if (problem) {
      const attempt = { ...problem, durationMs: 0, className: planned.benchmark.replace(/\.[^.]*$/, '') };
      const title = `${titleOf(planned)} (${planned.mode}, ${runtime})`;
      this.#console.out([...problemLines(title, attempt, this.#console.colors), ''].join('\n'));
    }
    // After each case, so that a run which is cut short keeps what it has measured.
    const text = resultFileText(this.#results, this.#options.runtimes.length > 1);
    for (const file of this.#resultFiles) writeReportFile(file, '--result', text);
  }

  /** Also for a run that was cut short. */
  finish(): ExitStatus {
    const plan = this.#plan;
    if (plan === undefined) return ExitStatus.passed;
    const { baseline, runtimes } = this.#options;
    const { colors } = this.#console;
    const measured = this.#results.length;
    const failed = this.#cells.length - measured;
    const unrun = plan.cases.length * runtimes.length - this.#cells.length;
    if (this.#cells.length > 0) this.#console.out(['', ...scoreTable(this.#cells, runtimes)].join('\n'));
    const pairings = baseline && this.#cells.length > 0 ? this.#showChanges(baseline) : [];
    this.#console.out('');
    // Again, since the first have long scrolled away.
    for (const warning of this.#warnings) this.#warn(warning);
    if (measured > 0) for (const file of this.#resultFiles) this.#console.out(`result: ${oneLine(shortPath(file))}`);

    const isRegressed = baseline?.failsOnRegression === true && pairings.some((it) => failsGate(it, plan, runtimes));
    const hasPassed = failed + unrun === 0 && !isRegressed;
    const totals = [`${measured} measured`, failed > 0 && `${failed} failed`, unrun > 0 && `${unrun} not run`];
    const summary = [...totals.filter((part) => part !== false), ...tally(pairings)].join(', ');
    this.#console.out(colors.bold(hasPassed ? summary : colors.red(`FAILED  ${summary}`)));
    return hasPassed ? ExitStatus.passed : ExitStatus.failed;
  }

  get #results(): JmhResult[] {
    return this.#cells.flatMap(({ result }) => result ?? []);
  }

  #showChanges({ file, results, tolerance }: Baseline): Pairing[] {
    const { pairings, warnings } = compare(results, this.#results, tolerance);
    for (const warning of warnings) this.#warnings.add(warning);
    const terms = `${CONFIDENCE * 100}% confidence, tolerance ${Number((tolerance * 100).toPrecision(6))}%`;
    const heading = `Time for an operation, against ${oneLine(shortPath(file))} (${terms})`;
    const unclear = pairings.filter((each) => each.kind === 'compared' && each.change.verdict === 'unclear').length;
    const advice = `${count(unclear, 'change is', 'changes are')} unclear: more forks (-f) in both runs narrow an interval`;
    const table = changeTable(pairings, this.#console.colors);
    this.#console.out(['', heading, ...table, ...(unclear > 0 ? [advice] : [])].join('\n'));
    return pairings;
  }

  #warn(warning: string): void {
    this.#console.error(`warning: ${oneLine(warning)}`);
  }

  #claim(file: string, flag: ReportFlag): void {
    this.#empty(file, flag);
    this.#resultFiles.add(file);
  }

  #empty(file: string, flag: ReportFlag): void {
    // A run that failed or regressed would leave nothing to compare the next with.
    if (this.#options.baseline && isSameFile(file, this.#options.baseline.file)) {
      throw new UserError(`${flag} would overwrite the baseline`, 'write another file, and move it once you accept it');
    }
    claimReportFile(file, flag);
  }
}

function tally(pairings: Pairing[]): string[] {
  const words = pairings.map((each) => (each.kind === 'compared' ? each.change.verdict : each.kind));
  return (['slower', 'faster', 'same', 'unclear', 'unlike', 'new', 'missing'] as const).flatMap((word) => {
    const amount = words.filter((each) => each === word).length;
    return amount === 0 ? [] : `${amount} ${word === 'unlike' ? 'not comparable' : word}`;
  });
}
