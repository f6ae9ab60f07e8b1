import { shortTestName, simpleName, withModule } from '../../core/test-id.js';
import { count, grouped, seconds } from '../../core/words.js';
import type {
  JvmCompared,
  LiveOutput,
  RunEvent,
  RunFinished,
  RunStarted,
  TestResult,
  Totals,
} from '../../events/events.js';
import { unpack, type PackedPasses } from '../../events/passes.js';
import { addToTotals, emptyTotals, isFailing, isFlaky } from '../../events/totals.js';
import { joinComparisons } from '../jvm-groups.js';
import type { Reporter } from '../reporter.js';
import { rerunCommand } from '../rerun.js';
import { visibleOutput } from '../visible-text.js';
import type { Console } from './console.js';
import { jvmSummaryLines } from './jvm-summary.js';
import { coloredLogEntry } from './log-line.js';
import { measuredLines } from './measured-lines.js';
import { oneLine, problemLines } from './problem.js';
import { ProgressLine } from './progress-line.js';
import { SameFailures } from './same-failures.js';
import { Reasons, totalsText } from './summary.js';

const REDRAW_MS = 100;
const PLAIN_PROGRESS_MS = 5000;
const MAX_LANES_SHOWN = 8;
/** Failures are printed as they happen until they have taken this many lines. The summary has the rest by cause. */
const MAX_FAILURE_LINES = 80;
const MAX_RETRY_LINES = 10;

export interface LiveRun {
  /** As in `run-started`, but with the values that no report may hold. */
  rerun: string[];
  showsPassed?: boolean;
}

/** Progress on stderr; each failure as it happens, and the summary, on stdout. */
export class TerminalReporter implements Reporter {
  readonly #progress: ProgressLine;
  readonly #console: Console;
  readonly #live: LiveRun | undefined;
  readonly #totals = emptyTotals();
  readonly #totalsByDevice = new Map<string, Totals>();
  readonly #skipped = new Reasons();
  readonly #known = new Reasons();
  readonly #same = new SameFailures();
  readonly #notRun = new Reasons();
  readonly #gates: string[] = [];
  readonly #classes = new Set<string>();
  readonly #notices = new Set<string>();
  readonly #runningByLane = new Map<string, string>();
  readonly #start = performance.now();
  #timer: NodeJS.Timeout | undefined;
  #run: RunStarted | undefined;
  #comparison: JvmCompared | undefined;
  #activity = 'reading the tests';
  #devices = 0;
  #results = 0;
  #retries = 0;
  #failureLinesLeft: number;
  #consoleLine = '';

  /** A saved run has no `live`, and shows no progress. */
  constructor(console: Console, live?: LiveRun, showsFailed = false) {
    this.#failureLinesLeft = showsFailed ? Infinity : MAX_FAILURE_LINES;
    this.#console = console;
    this.#live = live;
    this.#progress = new ProgressLine(console.isLive);
    if (!live) return;
    this.#timer = setInterval(() => this.#showProgress(), console.isLive ? REDRAW_MS : PLAIN_PROGRESS_MS).unref();
    if (console.isLive) this.#showProgress();
  }

  onEvent(event: RunEvent): void {
    if (event.type === 'test-finished') return this.#onResult(event.result);
    const console = this.#console;
    switch (event.type) {
      case 'progress': {
        const text = this.#progress.textOf(event);
        return text === undefined ? undefined : this.#announce(oneLine(text));
      }
      case 'notice':
        if (!this.#notices.has(event.message)) console.error(`note: ${visibleOutput(event.message)}`);
        return void this.#notices.add(event.message);
      case 'run-started':
        this.#run = event;
        return this.#announce(
          `running ${event.hasUnseenTests ? 'at least ' : ''}${count(event.tests, 'test')} in ${count(event.classes, 'class', 'classes')}`,
        );
      case 'device-joined':
        this.#devices++;
        return this.#announce(`starting on ${event.device.serial} (API ${event.device.apiLevel}, ${event.device.abi})`);
      case 'device-left':
        return this.#devices > 1 ? console.error(`note: ${oneLine(event.reason)}`) : undefined;
      case 'class-started':
        this.#activity = '';
        return void this.#runningByLane.set(`${event.lane} ${event.device}`, simpleName(event.className));
      case 'test-running':
        return void this.#runningByLane.set(`${event.lane} ${event.device}`, shortTestName(event.test));
      case 'class-finished':
        this.#classes.add(withModule(event.className, event));
        return void this.#runningByLane.delete(`${event.lane} ${event.device}`);
      case 'attempt-failed':
        if (++this.#retries > MAX_RETRY_LINES && this.#failureLinesLeft !== Infinity) return;
        return console.error(
          `retrying ${oneLine(shortTestName(event.test))}, which ${event.attempt.verdict.replace('-', ' ')}`,
        );
      case 'live-log':
        return console.out(coloredLogEntry(event.entry, console.colors));
      case 'live-output':
        return this.#printOutput(event);
      case 'console-output':
        return this.#printConsoleText(event.text);
      case 'jvm-compared':
        return void (this.#comparison = joinComparisons(this.#comparison, event));
      case 'gate-failed':
        return void this.#gates.push(event.message);
      case 'run-finished':
        return this.#finish(event);
      case 'log':
      case 'test-output':
    }
  }

  onPasses(passes: PackedPasses): void {
    const { names, device } = passes;
    if (this.#live?.showsPassed) this.#printPasses(unpack(passes));
    this.#results += names.length;
    for (const totals of this.#totalsFor(device)) totals.passed += names.length;
  }

  close(): void {
    clearInterval(this.#timer);
    this.#console.status([]);
  }

  #totalsFor(device: string | undefined): Totals[] {
    if (!this.#run?.eachDevice || device === undefined) return [this.#totals];
    const own = this.#totalsByDevice.get(device) ?? emptyTotals();
    this.#totalsByDevice.set(device, own);
    return [this.#totals, own];
  }

  #onResult(result: TestResult): void {
    this.#results++;
    for (const totals of this.#totalsFor(result.device)) addToTotals(totals, result);
    if (result.known) this.#known.add(result);
    else if (result.verdict === 'skipped') this.#skipped.add(result);
    else if (result.verdict === 'not-run') this.#notRun.add(result);
    else if (isFailing(result.verdict) || isFlaky(result)) {
      const hasRoom = this.#failureLinesLeft > 0;
      const folds = this.#failureLinesLeft !== Infinity && this.#same.folds(result, hasRoom);
      if (!folds) this.#printProblem(result);
    } else if (this.#live?.showsPassed) this.#printPasses([result]);
  }

  #printPasses(results: TestResult[]): void {
    const { colors } = this.#console;
    const lineOf = (result: TestResult): string =>
      `${colors.green('PASS')}  ${oneLine(this.#titleOf(result))}  ${colors.dim(`${grouped(Math.round(result.durationMs))} ms`)}`;
    this.#console.out(results.map(lineOf).join('\n'));
  }

  #printOutput({ test, device, text }: LiveOutput): void {
    const source = [test ? shortTestName(test) : 'outside a test', ...(this.#devices > 1 ? [device] : [])].join(' on ');
    const prefix = this.#console.colors.dim(`${oneLine(source)} |`);
    const lines = visibleOutput(text)
      .replace(/\r?\n$/, '')
      .split(/\r\n|\r|\n/);
    this.#console.out(lines.map((line) => `${prefix} ${line}`).join('\n'));
  }

  #titleOf(result: TestResult): string {
    const earlier = result.earlierAttempts ?? [];
    return [
      shortTestName(result),
      result.displayName === undefined ? '' : ` "${result.displayName}"`,
      this.#devices > 1 && result.device !== undefined ? ` on ${result.device}` : '',
      result.repetition === undefined ? '' : ` (repetition ${result.repetition})`,
      earlier.length === 0
        ? ''
        : ` (${isFlaky(result) ? 'passed at attempt ' + (earlier.length + 1) : count(earlier.length + 1, 'attempt')})`,
    ].join('');
  }

  #printProblem(result: TestResult): void {
    const { colors } = this.#console;
    const flaky = isFlaky(result) ? result.earlierAttempts?.at(-1) : undefined;
    const lines = problemLines(
      this.#titleOf(result),
      { ...(flaky ?? result), className: result.className },
      colors,
      flaky && colors.yellow('FLAKY'),
    );
    if (this.#run && result.scope !== 'run') {
      lines.push(colors.dim(`  rerun: ${oneLine(rerunCommand((this.#live ?? this.#run).rerun, result))}`));
    }
    this.#failureLinesLeft -= lines.length + 1;
    this.#console.out(`${lines.join('\n')}\n`);
  }

  #printConsoleText(text: string): void {
    const lines = (this.#consoleLine + text).split('\n');
    this.#consoleLine = lines.pop() ?? '';
    if (lines.length > 0) this.#console.out(visibleOutput(lines.join('\n')));
  }

  #announce(activity: string): void {
    if (this.#timer === undefined) return;
    this.#activity = activity;
    if (this.#console.isLive) this.#showProgress();
    else this.#console.error(activity);
  }

  #showProgress(): void {
    const elapsed = `${Math.floor((performance.now() - this.#start) / 1000)} s`;
    const planned = Math.max(this.#run?.tests ?? 0, this.#results);
    const share = this.#run?.hasUnseenTests
      ? `${grouped(this.#classes.size)}/${count(this.#run.classes, 'class', 'classes')}`
      : `${grouped(this.#results)}/${grouped(planned)}`;
    const counts = `${share}  ${totalsText(this.#totals)}`;
    const running = [...this.#runningByLane.values()].slice(0, MAX_LANES_SHOWN).map(oneLine);
    const headline = `[${elapsed}] ${this.#activity || counts}`;
    if (this.#console.isLive) this.#console.status([headline, ...running.map((test) => `  ${test}`)]);
    else if (running.length > 0) this.#console.error(`${headline}; running ${running.join(', ')}`);
  }

  #finish({ totals, durationMs, stopped, status, ...measured }: RunFinished): void {
    this.close();
    // The error that follows says it all.
    if (status === 2 && totals.notRun + totals.skipped === this.#results) return;
    const { colors } = this.#console;
    const lines = [
      ...this.#same.lines(colors, this.#comparison !== undefined),
      ...this.#known.lines(colors.yellow('KNOWN')),
      ...this.#skipped.lines(colors.yellow('SKIP')),
      ...this.#notRun.lines(colors.red('NOT RUN')),
      ...(this.#comparison ? jvmSummaryLines(this.#comparison, colors) : []),
      ...measuredLines(measured, colors),
      ...this.#gates.map((text) => `${colors.red('FAIL')}  ${oneLine(text)}`),
      ...(stopped === undefined ? [] : [`The run ended early: ${oneLine(stopped)}`]),
      ...[...this.#totalsByDevice].map(([device, each]) => `${oneLine(device)}: ${totalsText(each, colors)}`),
      `${totalsText(totals, colors, this.#known.amount)} in ${seconds(durationMs)}`,
    ];
    this.#console.out(lines.join('\n'));
  }
}
