// The end of a run on the terminal.
import { shortTestName } from '../../core/test-id.js';
import { count, grouped } from '../../core/words.js';
import type { TestResult, Totals } from '../../events/events.js';
import type { Colors } from './console.js';
import { oneLine } from './problem.js';

const MAX_REASONS = 10;
const MAX_REASON_CHARS = 200;

export function totalsText(totals: Totals, colors?: Colors, known = 0): string {
  const part = (amount: number, word: string, paint = (text: string): string => text): string[] =>
    amount > 0 || word === 'passed' ? [paint(`${grouped(amount)} ${word}`)] : [];
  return [
    part(totals.passed, 'passed', colors?.green).join('') +
      part(totals.flaky, 'flaky', colors?.yellow)
        .map((text) => ` (${text})`)
        .join(''),
    ...part(totals.failed, 'failed', colors?.red),
    ...part(totals.crashed, 'crashed', colors?.red),
    ...part(totals.timedOut, 'timed out', colors?.red),
    ...part(totals.skipped, 'skipped', colors?.yellow).map((text) =>
      known > 0 ? `${text} (${count(known, 'known failure')})` : text,
    ),
    ...part(totals.notRun, 'not run', colors?.red),
  ].join(', ');
}

/** The tests that did not run, counted by reason. */
export class Reasons {
  readonly #byReason = new Map<string, { first: TestResult; amount: number }>();

  get amount(): number {
    return [...this.#byReason.values()].reduce((sum, { amount }) => sum + amount, 0);
  }

  add(result: TestResult): void {
    const reason = result.known?.reason ?? result.reason ?? '';
    const known = this.#byReason.get(reason);
    if (known) known.amount++;
    else this.#byReason.set(reason, { first: result, amount: 1 });
  }

  lines(label: string): string[] {
    const groups = [...this.#byReason].sort(([, a], [, b]) => b.amount - a.amount);
    const lines = groups.slice(0, MAX_REASONS).map(([reason, { first, amount }]) => {
      const tests = `${shortTestName(first)}${amount > 1 ? ` and ${grouped(amount - 1)} more` : ''}`;
      const shown = reason.length > MAX_REASON_CHARS ? `${reason.slice(0, MAX_REASON_CHARS)}[... cut]` : reason;
      return `${label}  ${oneLine(`${tests}  ${shown}`).trimEnd()}`;
    });
    const rest = groups.slice(MAX_REASONS).reduce((sum, [, { amount }]) => sum + amount, 0);
    return rest > 0 ? [...lines, `${label}  ${count(rest, 'more test')}, for other reasons`] : lines;
  }
}
