// What the page in templates/report shows. All text in it is ready to display.
import { formatLogEntry, type LogEntry } from '../../core/log-entry.js';
import type { Attempt, DeviceSummary, Shard, Verdict } from '../../events/events.js';
import { describeAttempt } from '../describe-attempt.js';
import { visibleOutput } from '../visible-text.js';
import type { PageProfile } from './html-profile.js';

export type Outcome = Verdict | 'flaky';

/** A titled block of preformatted text. */
export type Section = [title: string, text: string];

/** A file that a test wrote, with its address relative to the page. */
export type PageFile = [name: string, href: string];

export interface PageAttempt {
  verdict: Verdict;
  durationMs: number;
  device: string | undefined;
  sections: Section[];
}

export interface PageDetails {
  /** One line on what went wrong. */
  headline?: string;
  displayName?: string;
  repetition?: number;
  rerun?: string;
  files?: PageFile[];
  /** Oldest first. Absent for a test with nothing to show. */
  attempts?: PageAttempt[];
  /** Set if some of its text did not fit the page's size limit. */
  isCut?: true;
}

/** Classes and devices are indexes into the page's lists, and the device is -1 if there was none. */
export type PageTest = [
  className: number,
  name: string,
  outcome: Outcome,
  durationMs: number,
  device: number,
  details?: PageDetails,
];

export interface PageClass {
  name: string;
  sections: Section[];
}

export interface PageDevice extends Partial<DeviceSummary> {
  serial: string;
  departures: { at: number; reason: string }[];
}

export interface PageSpan {
  className: number;
  device: number;
  lane: number;
  from: number;
  to: number;
  failed: boolean;
}

export interface PageCause {
  title: string;
  advice: string | undefined;
  isExplained: boolean;
  tests: [className: string, name: string, onArt: string, onJvm: string][];
}

export interface PageData {
  startedAt?: string;
  shard?: Shard;
  durationMs: number;
  /** Absent if the run did not finish. */
  status?: number;
  notices: string[];
  classes: PageClass[];
  devices: PageDevice[];
  tests: PageTest[];
  spans: PageSpan[];
  /** What belongs to no test: the log between tests, and the console's output. */
  sections: Section[];
  files?: PageFile[];
  profile?: PageProfile;
  /** Under --compare-jvm. */
  jvm?: { headline: string; causes: PageCause[] };
}

export function sectionsOf(texts: Record<string, string | undefined>): Section[] {
  return Object.entries(texts).flatMap(([title, text]): Section[] => (text ? [[title, visibleOutput(text)]] : []));
}

export function logText(entries: LogEntry[] | undefined): string | undefined {
  return entries?.map((entry) => `${formatLogEntry(entry)}\n`).join('');
}

export function attemptSections(attempt: Attempt): Section[] {
  const { message, details } = describeAttempt(attempt);
  const { expected, actual } = attempt.failures?.[0] ?? {};
  const title = attempt.verdict === 'crashed' ? 'Crash' : attempt.verdict === 'timed-out' ? 'Threads' : 'Trace';
  return sectionsOf({
    Reason: details.includes(message) ? undefined : message,
    Expected: expected === '' ? '(empty)' : expected,
    Actual: actual === '' ? '(empty)' : actual,
    [title]: details,
    'Standard output': attempt.stdout,
    'Standard error': attempt.stderr,
    Log: logText(attempt.log),
  });
}
