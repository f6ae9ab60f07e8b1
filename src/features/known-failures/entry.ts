// One line of the file of known failures, and the results that it speaks of.
import { mayBeSameModule, withoutCaseIndex, type TestId } from '../../core/test-id.js';
import type { Attempt, DeviceSummary } from '../../events/events.js';
import { EVERY_LEVEL, hasLevel, type ApiRange } from './api-ranges.js';
import { steadyText, type SeenFailure } from './failure-text.js';

/** How a reason may name what an entry without `failure` would not excuse. */
const NAMED_BY: Partial<Record<Attempt['verdict'], RegExp>> = {
  crashed: /crash|\bSIG(SEGV|ABRT|BUS|ILL|FPE|TRAP|SYS|KILL)|\babort|segfault|\b(kill|end)s the (VM|process)/i,
  'timed-out': /\btime[sd]?[- ]?out|\bhangs?\b|deadlock/i,
};
const THROWABLE = /^[\w.$]*(Error|Exception)\b/;

export interface Failed extends SeenFailure {
  test: TestId;
  attempt: Attempt;
}

export interface KnownEntry {
  /** `Class#name` as reported, `Class#method[*]` for all of a method's cases, or `Class#*`. */
  test: string;
  /** Without one, it is for the tests of that name in every module. */
  module?: string;
  reason: string;
  /** The ways in which it is known to fail. */
  failure?: string[];
  row?: string;
  api?: ApiRange[];
  abi?: string;
}

export type Platform = Pick<DeviceSummary, 'apiLevel' | 'abi'>;

/** Every `test` of an entry that lists this test, the most exact first. */
export function namesFor(test: TestId): string[] {
  const method = withoutCaseIndex(test.name);
  const cases = method === test.name ? [] : [`${test.className}#${method}[*]`];
  return [`${test.className}#${test.name}`, ...cases, `${test.className}#*`];
}

export function holdsOn({ api = EVERY_LEVEL, abi }: KnownEntry, platform: Platform): boolean {
  return hasLevel(api, platform.apiLevel) && (abi === undefined || abi === platform.abi);
}

/** Those that list the test there, the most exact first. */
export function entriesFor(test: TestId, platform: Platform, byTest: Map<string, KnownEntry[]>): KnownEntry[] {
  const named = namesFor(test).flatMap((name) => byTest.get(name) ?? []);
  return named.filter((entry) => holdsOn(entry, platform) && mayBeSameModule(entry, test));
}

export function excuses({ failure, row, reason }: KnownEntry, failed: Failed): boolean {
  if (row !== undefined && row !== failed.row) return false;
  if (failure) return failure.includes(failed.text);
  const { verdict, crash } = failed.attempt;
  const words = NAMED_BY[verdict];
  if (words === undefined || steadyText(reason) === steadyText(failed.reason)) return true;
  const signals: string[] = reason.match(/\bSIG[A-Z]+/g) ?? [];
  return (
    words.test(reason) && !THROWABLE.test(reason) && (signals.length === 0 || signals.includes(crash?.signal ?? ''))
  );
}

export function classOf({ test }: KnownEntry): string {
  return test.slice(0, test.indexOf('#'));
}
