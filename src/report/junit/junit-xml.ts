// `--junit FILE`: a <testsuite> for each class, in Maven Surefire's schema, under one <testsuites>.
import type { RunEvent, RunFinished, TestResult } from '../../events/events.js';
import { countAttributes, type Counts, isAssertionFailure, plainSuiteXml, type Suite } from './junit-suite.js';
import { isSilentPass } from '../../events/plain-pass.js';
import { claimReportFile, writeReportFile } from '../report-file.js';
import type { Reporter } from '../reporter.js';

/** In a report of this many tests, suites of silent passes bypass junit-report-builder, which may then never load. */
const LONG_REPORT = 200;

export class JUnitXmlReporter implements Reporter {
  readonly #file: string;
  readonly #suites = new Map<string, Suite>();
  readonly #gates: string[] = [];
  #eachDevice = false;
  #latest: Suite | undefined;

  constructor(file: string) {
    this.#file = file;
    claimReportFile(file, '--junit');
  }

  onEvent(event: RunEvent): void {
    if (event.type === 'test-finished') this.#add(event.result);
    else if (event.type === 'run-started') this.#eachDevice = event.eachDevice;
    else if (event.type === 'gate-failed') this.#gates.push(event.message);
    else if (event.type === 'run-finished' && event.status !== 0) this.#keepRed(event);
  }

  async close(): Promise<void> {
    const suites = [...this.#suites.values()];
    const total = noCounts();
    for (const key of Object.keys(total) as (keyof Counts)[]) {
      for (const suite of suites) total[key] += suite.counts[key];
    }
    let xml = `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${countAttributes(total)}>\n`;
    for (const suite of suites) {
      if (suite.onlySilentPasses && total.tests >= LONG_REPORT) xml += plainSuiteXml(suite);
      else xml += (await import('./junit-builder.js')).builtSuiteXml(suite);
    }
    writeReportFile(this.#file, '--junit', `${xml}</testsuites>\n`);
  }

  /** A CI server may read nothing but this file, so a run that fails without a failed test gets one. */
  #keepRed({ stopped, coverage }: RunFinished): void {
    if ([...this.#suites.values()].some(({ counts }) => counts.failures + counts.errors > 0)) return;
    const reasons = [...this.#gates, ...(coverage?.shortfalls ?? []), ...(stopped === undefined ? [] : [stopped])];
    const message = reasons.join('; ') || 'a test passed only when retried';
    const failures = [{ type: 'run-failed', message, trace: message, isAssertion: false }];
    this.#add({ className: 'artrun', name: 'run', device: '', verdict: 'failed', durationMs: 0, failures });
  }

  #add(result: TestResult): void {
    const suite = this.#suiteOf(result);
    const { counts } = suite;
    suite.results.push(result);
    counts.tests++;
    counts.durationMs += result.durationMs;
    if (isSilentPass(result)) return;
    suite.onlySilentPasses = false;
    if (result.verdict === 'skipped') counts.skipped++;
    else if (isAssertionFailure(result)) counts.failures++;
    else if (result.verdict !== 'passed') counts.errors++;
  }

  #suiteOf({ className, module, device, repetition }: TestResult): Suite {
    let group = (this.#eachDevice && device) || undefined;
    if (repetition !== undefined) group = `${group === undefined ? '' : `${group}, `}repetition ${repetition}`;
    if (module !== undefined) group = group === undefined ? module : `${module}, ${group}`;
    if (this.#latest?.className === className && this.#latest.group === group) return this.#latest;
    const key = JSON.stringify([className, group]);
    this.#latest = this.#suites.get(key) ?? {
      className,
      group,
      results: [],
      onlySilentPasses: true,
      counts: noCounts(),
    };
    this.#suites.set(key, this.#latest);
    return this.#latest;
  }
}

function noCounts(): Counts {
  return { tests: 0, failures: 0, errors: 0, skipped: 0, durationMs: 0 };
}
