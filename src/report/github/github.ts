// Under GitHub Actions: annotations on the failing lines, and a job summary.
import { appendFileSync, statSync } from 'node:fs';
import { messageOf } from '../../core/errors.js';
import { fullTestName, withoutCaseIndex } from '../../core/test-id.js';
import type { JvmCompared, RunEvent, RunFinished, RunStarted, TestResult } from '../../events/events.js';
import { addToTotals, emptyTotals, isFailing, isFlaky } from '../../events/totals.js';
import { tellingAttempt } from '../describe-attempt.js';
import { annotation, type Level, testAnnotation } from './github-annotations.js';
import { jobSummary } from './github-summary.js';
import { joinComparisons } from '../jvm-groups.js';
import type { Reporter } from '../reporter.js';
import { SourceLocator } from '../source-location.js';

/** GitHub's limits for one step. It drops a larger summary whole. */
const MAX_ANNOTATIONS_OF_A_LEVEL = 10;
const MAX_SUMMARY_BYTES = 1024 ** 2;

const MAX_KEPT_RESULTS = 500;
const MAX_KEPT_NOTICES = 50;

export interface GitHubOptions {
  /** Writes to stdout, as it is. */
  write: (text: string) => void;
  /** GITHUB_STEP_SUMMARY. */
  summaryFile?: string;
  /** GITHUB_WORKSPACE. */
  workspace: string;
}

export class GitHubReporter implements Reporter {
  readonly #options: GitHubOptions;
  readonly #totals = emptyTotals();
  readonly #failing: TestResult[] = [];
  readonly #flaky: TestResult[] = [];
  readonly #notices: string[] = [];
  readonly #gates: string[] = [];
  readonly #sourceFiles = new Map<string, string | undefined>();
  #started: RunStarted | undefined;
  #finished: RunFinished | undefined;
  #comparison: JvmCompared | undefined;
  #locator: SourceLocator | undefined;

  constructor(options: GitHubOptions) {
    this.#options = options;
  }

  onEvent(event: RunEvent): void {
    if (event.type === 'test-finished') this.#add(event.result);
    else if (event.type === 'class-started') this.#sourceFiles.set(event.className, event.sourceFile);
    else if (event.type === 'notice') this.#notices.push(event.message);
    else if (event.type === 'gate-failed') this.#gates.push(event.message);
    else if (event.type === 'jvm-compared') this.#comparison = joinComparisons(this.#comparison, event);
    else if (event.type === 'run-started') this.#started = event;
    else if (event.type === 'run-finished') this.#finished = event;
  }

  close(): void {
    if (this.#started === undefined) return;
    const { failOnFlaky } = this.#started;
    this.#annotate('error', failOnFlaky ? [...this.#failing, ...this.#flaky] : this.#failing);
    if (!failOnFlaky) this.#annotate('warning', this.#flaky);
    for (const text of [...this.#gates, ...(this.#finished?.coverage?.shortfalls ?? [])]) {
      this.#options.write(annotation('error', text, { title: 'artrun' }));
    }
    this.#summarise();
  }

  #add(result: TestResult): void {
    addToTotals(this.#totals, result);
    const kept = isFailing(result.verdict) ? this.#failing : isFlaky(result) ? this.#flaky : undefined;
    if (kept !== undefined && kept.length < MAX_KEPT_RESULTS) kept.push(result);
  }

  #annotate(level: Level, results: TestResult[]): void {
    for (const result of oneOfEachMethodFirst(results).slice(0, MAX_ANNOTATIONS_OF_A_LEVEL)) {
      this.#locator ??= new SourceLocator(this.#options.workspace);
      const location = this.#locator.locate(result, tellingAttempt(result), this.#sourceFiles.get(result.className));
      this.#options.write(testAnnotation(level, result, location));
    }
  }

  #summarise(): void {
    const { summaryFile, write } = this.#options;
    if (!summaryFile) return;
    const facts = {
      finished: this.#finished ?? { totals: this.#totals },
      shard: this.#started?.shard,
      comparison: this.#comparison,
      notices: [...this.#gates, ...this.#notices.slice(-MAX_KEPT_NOTICES)],
      results: [...this.#failing, ...this.#flaky],
    };
    try {
      // Other commands of the same step write to this file too.
      const usedBytes = statSync(summaryFile, { throwIfNoEntry: false })?.size ?? 0;
      appendFileSync(summaryFile, jobSummary(facts, Math.floor((MAX_SUMMARY_BYTES - usedBytes) * 0.9)));
    } catch (error) {
      // A container may have the variable without the file, which is no reason to fail its tests.
      write(annotation('warning', `cannot write the job summary (${messageOf(error)})`, { title: 'artrun' }));
    }
  }
}

/** So that the many cases of one parameterised test do not use up the annotations. */
function oneOfEachMethodFirst(results: TestResult[]): TestResult[] {
  const firsts = new Map<string, TestResult>();
  for (const result of results) {
    const method = fullTestName({ ...result, name: withoutCaseIndex(result.name) });
    if (!firsts.has(method)) firsts.set(method, result);
  }
  return [...new Set([...firsts.values(), ...results])];
}
