import type { TestResult, Totals, Verdict } from './events.js';

export function emptyTotals(): Totals {
  return { passed: 0, failed: 0, skipped: 0, crashed: 0, timedOut: 0, notRun: 0, flaky: 0 };
}

export function addToTotals(totals: Totals, result: TestResult): void {
  const { verdict } = result;
  totals[verdict === 'timed-out' ? 'timedOut' : verdict === 'not-run' ? 'notRun' : verdict]++;
  if (isFlaky(result)) totals.flaky++;
}

export function isFlaky(result: TestResult): boolean {
  return result.verdict === 'passed' && result.earlierAttempts !== undefined;
}

export function isFailing(verdict: Verdict): boolean {
  return verdict === 'failed' || verdict === 'crashed' || verdict === 'timed-out';
}

/** Whether these totals fail a run. A test that was not run has not passed. */
export function failsRun(totals: Totals, failOnFlaky: boolean): boolean {
  return totals.failed + totals.crashed + totals.timedOut + totals.notRun > 0 || (failOnFlaky && totals.flaky > 0);
}
