// Writes a <testsuite> with junit-report-builder, in the order that Surefire's schema demands.
import reportBuilder, { type TestCase } from 'junit-report-builder';
import { formatLogEntry } from '../../core/log-entry.js';
import type { Attempt, TestResult } from '../../events/events.js';
import { isFailing } from '../../events/totals.js';
import { describeAttempt, reasonOf } from '../describe-attempt.js';
import { caseClassName, isAssertionFailure, plainCasesXml, seconds, type Suite, suiteName } from './junit-suite.js';
import { isSilentPass } from '../../events/plain-pass.js';
import { visibleOutput, visibleText } from '../visible-text.js';

type Element = ReturnType<TestCase['build']>;

/** From this many silent passes in a row, they bypass the library. */
const LONG_RUN = 20;

export function builtSuiteXml(suite: Suite): string {
  // The package's types describe its ES module, but Node and the bundler give its CommonJS one.
  const builder = (reportBuilder as unknown as typeof reportBuilder.default).newBuilder();
  const { durationMs, ...counts } = suite.counts;
  const group = suite.group === undefined ? {} : { group: visibleText(suite.group) };
  const element = builder
    .testSuite()
    .name(visibleText(suiteName(suite)))
    .build();
  element.att({ time: seconds(durationMs), ...counts, ...group });
  for (const run of runsOf(suite.results)) {
    if (run.length >= LONG_RUN) {
      element.raw(plainCasesXml(suite, run));
      continue;
    }
    for (const result of run) {
      const testCase = builder
        .testCase()
        .className(visibleText(caseClassName(suite)))
        .name(visibleText(result.name));
      addOutcome(testCase.build(element).att({ time: seconds(result.durationMs), ...group }), result);
    }
  }
  return element.toString({ pretty: true, offset: 1 });
}

/** Consecutive silent passes together, and every other result alone. */
function runsOf(results: TestResult[]): TestResult[][] {
  const runs: TestResult[][] = [];
  let passes: TestResult[] | undefined;
  for (const result of results) {
    if (!isSilentPass(result)) {
      runs.push([result]);
      passes = undefined;
    } else if (passes === undefined) runs.push((passes = [result]));
    else passes.push(result);
  }
  return runs;
}

// The library knows no flaky or rerun elements, and its CDATA breaks at a second `]]>`, so the children are added to
// its element, as escaped text.
function addOutcome(testCase: Element, result: TestResult): void {
  const { verdict, earlierAttempts = [] } = result;
  const reason = reasonOf(result);
  const retry = verdict === 'passed' ? 'flaky' : 'rerun';
  if (isAssertionFailure(result)) addProblem(testCase, 'failure', result);
  for (const attempt of earlierAttempts)
    if (isAssertionFailure(attempt)) addRetry(testCase, `${retry}Failure`, attempt);
  if (verdict === 'skipped') testCase.ele('skipped', reason === undefined ? {} : { message: visibleOutput(reason) });
  // CI servers show a skip as green.
  if (verdict === 'not-run')
    testCase.ele('error', { message: reason ? `not run: ${visibleOutput(reason)}` : 'not run', type: verdict });
  if (isFailing(verdict) && !isAssertionFailure(result)) addProblem(testCase, 'error', result);
  for (const attempt of earlierAttempts) if (!isAssertionFailure(attempt)) addRetry(testCase, `${retry}Error`, attempt);
  addOutput(testCase, result);
}

function addProblem(testCase: Element, name: string, attempt: Attempt): void {
  const { type, message, details } = describeAttempt(attempt);
  testCase.ele(name, { message: visibleOutput(message), type: visibleText(type) }, visibleOutput(details));
}

function addRetry(testCase: Element, name: string, attempt: Attempt): void {
  const { type, message, details } = describeAttempt(attempt);
  const retry = testCase.ele(name, { message: visibleOutput(message), type: visibleText(type) });
  retry.ele('stackTrace', {}, visibleOutput(details));
  addOutput(retry, attempt);
}

function addOutput(parent: Element, { stdout, stderr, log }: Attempt): void {
  const logcat = log && `--------- logcat\n${log.map(formatLogEntry).join('\n')}\n`;
  const errors = [stderr, logcat].filter(Boolean).join('\n');
  if (stdout) parent.ele('system-out', {}, visibleOutput(stdout));
  if (errors) parent.ele('system-err', {}, visibleOutput(errors));
}
