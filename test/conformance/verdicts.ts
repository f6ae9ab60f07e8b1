// Verdicts in a form that artrun and plain JUnit share, and their comparison.

/** As in PlainJUnit.java. */
export const WHOLE_CLASS = '(class)';

export interface Verdict {
  className: string;
  /** The method's name alone, which its cases and overloads share. */
  method: string;
  verdict: string;
  /** What a failure threw. */
  cause: string;
}

export interface Difference {
  className: string;
  method: string;
  /** Each side's verdicts for the method, in the order of the run. */
  left: Verdict[];
  right: Verdict[];
}

/** A test that is missing on one side, or that ran more often there, differs too. */
export function differences(left: Verdict[], right: Verdict[]): Difference[] {
  const byMethod = new Map<string, Difference>();
  for (const [side, verdicts] of [['left', left] as const, ['right', right] as const]) {
    for (const each of verdicts) {
      const { className, method } = each;
      const pair = byMethod.get(`${className}#${method}`) ?? { className, method, left: [], right: [] };
      byMethod.set(`${className}#${method}`, pair);
      pair[side].push(each);
    }
  }
  const sequence = (verdicts: Verdict[]): string => verdicts.map(({ verdict }) => verdict).join();
  return [...byMethod.values()].filter((pair) => sequence(pair.left) !== sequence(pair.right));
}

/** Such as `3 passed, 1 failed`. */
export function tally(verdicts: Verdict[]): string {
  const counts = new Map<string, number>();
  for (const { verdict } of verdicts) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  const parts = [...counts].sort((a, b) => b[1] - a[1]).map(([verdict, count]) => `${count} ${verdict}`);
  return parts.join(', ') || 'no such test';
}
