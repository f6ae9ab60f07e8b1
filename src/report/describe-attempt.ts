// An attempt that did not pass, in the words that all the saved reports share.
import { summarizeHang } from '../crash/format/format-hang.js';
import { formatCrash } from '../crash/format/format.js';
import type { Attempt, TestResult } from '../events/events.js';

export interface Problem {
  /** The throwable's class, or a word for the verdict. */
  type: string;
  message: string;
  /** Traces, the crash or the threads, with hints. */
  details: string;
}

export function describeAttempt(attempt: Attempt): Problem {
  const { verdict, failures = [], crash, crashReport, threads, hang } = attempt;
  const thrown = verdict === 'failed' ? failures[0] : undefined;
  const details = [
    crash && formatCrash(crash).join('\n'),
    crashReport && `full report: ${crashReport}`,
    hang && summarizeHang(hang).join('\n'),
    threads,
    ...failures.flatMap(({ trace, hint }, index) => [
      index === 0 ? trace : `\nalso thrown: ${trace}`,
      hint && `hint: ${hint}`,
    ]),
  ];
  return {
    type: thrown?.type ?? verdict,
    message: thrown?.message || (reasonOf(attempt) ?? crash?.diagnosis.summary ?? ''),
    details: details.flatMap((part) => (part ? [part.trimEnd()] : [])).join('\n'),
  };
}

export function reasonOf({ known, reason }: Attempt): string | undefined {
  return known ? `known failure: ${known.reason}` : reason;
}

/** The attempt that shows what is wrong with a test: for a flaky one, its last failure. */
export function tellingAttempt(result: TestResult): Attempt {
  return result.verdict === 'passed' ? (result.earlierAttempts?.at(-1) ?? result) : result;
}
