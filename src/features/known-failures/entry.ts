// One line of the file of known failures, and the results that it speaks of.
import { withoutCaseIndex, type TestId } from '../../core/test-id.js';
import type { DeviceSummary } from '../../events/events.js';
import { EVERY_LEVEL, hasLevel, type ApiRange } from './api-ranges.js';

export interface KnownEntry {
  /** `Class#name` as reported, `Class#method[*]` for all of a method's cases, or `Class#*`. */
  test: string;
  /** Without one, it is for the tests of that name in every module. */
  module?: string;
  reason: string;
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

export function classOf({ test }: KnownEntry): string {
  return test.slice(0, test.indexOf('#'));
}
