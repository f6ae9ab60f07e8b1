// The outcome of --compare-jvm in the words that all reports share.
import { shortTestName } from '../core/test-id.js';
import { count, grouped } from '../core/words.js';
import type { Attempt, JvmCompared, JvmDifference } from '../events/events.js';
import { groupBy } from '../core/collections.js';
import { describeAttempt } from './describe-attempt.js';

export interface JvmGroup {
  title: string;
  advice: string | undefined;
  isExplained: boolean;
  members: JvmDifference[];
}

/** Most tests first. */
export function jvmGroups({ differences, causes }: JvmCompared): JvmGroup[] {
  return causes
    .map(({ kind, title, advice, differences: indexes }) => ({
      title: kind === 'unknown' ? `no known cause; ${title}` : title,
      advice,
      isExplained: kind !== 'unknown',
      members: indexes.flatMap((index) => differences[index] ?? []),
    }))
    .sort((a, b) => b.members.length - a.members.length);
}

/** Modules and shards are each compared by themselves. */
export function joinComparisons(earlier: JvmCompared | undefined, later: JvmCompared): JvmCompared {
  if (!earlier) return later;
  const shifted = later.causes.map((cause) => ({
    ...cause,
    differences: cause.differences.map((index) => index + earlier.differences.length),
  }));
  const byTitle = groupBy([...earlier.causes, ...shifted], ({ title }) => title);
  return {
    type: 'jvm-compared',
    compared: earlier.compared + later.compared,
    differences: [...earlier.differences, ...later.differences],
    causes: [...byTitle.values()].map((alike) =>
      alike.reduce((a, b) => ({ ...a, differences: a.differences.concat(b.differences) })),
    ),
    failedOnBoth: earlier.failedOnBoth + later.failedOnBoth,
  };
}

export function jvmHeadline(event: JvmCompared): string {
  const { compared, differences, causes, failedOnBoth } = event;
  const unexplained = causes.reduce((sum, each) => sum + (each.kind === 'unknown' ? each.differences.length : 0), 0);
  return [
    `${grouped(differences.length)} of ${count(compared, 'verdict')} ${differences.length === 1 ? 'differs' : 'differ'}`,
    ' between ART and the JVM',
    unexplained > 0 ? `, ${grouped(unexplained)} with no known cause` : '',
    failedOnBoth ? `; ${count(failedOnBoth, 'test fails', 'tests fail')} on both` : '',
  ].join('');
}

export function firstNames({ members }: JvmGroup, limit: number): string {
  const names = members.slice(0, limit).map(({ test }) => shortTestName(test));
  return `${names.join(', ')}${members.length > limit ? ` and ${grouped(members.length - limit)} more` : ''}`;
}

export function sideText(attempt: Attempt | undefined): string {
  if (!attempt) return 'no such test';
  const { type, message } = describeAttempt(attempt);
  return [attempt.verdict, ...(attempt.failures?.length ? [type] : []), message].join('  ').trim();
}
