// Groups for the differences whose cause no rule names.
import { simpleName } from '../../../core/test-id.js';
import { headlineOf, type Thrown } from '../../../crash/diagnose/root-cause.js';
import type { Attempt } from '../../../events/events.js';
import type { Cause } from './rule.js';

/** `root` is that of the attempt's first failure. Numbers and quotations vary from test to test, and are left out. */
export function unnamedCause(side: 'ART' | 'the JVM', className: string, attempt: Attempt, root?: Thrown): Cause {
  const verdict = attempt.verdict.replace('-', ' ');
  const isAssertion = attempt.failures?.[0]?.isAssertion && /Assert|Comparison|MultipleFailures/.test(root?.type ?? '');
  const thrown = root && headlineOf({ ...root, message: withoutDetails(root.message) });
  const detail = isAssertion ? `assertions in ${simpleName(className)}` : (thrown ?? attempt.reason);
  const title = `${verdict} on ${side}${detail ? `: ${detail}` : ''}`;
  return {
    kind: 'unknown',
    title,
    ...(root && headlineOf(root) !== detail && { advice: `The first: ${headlineOf(root)}` }),
  };
}

function withoutDetails(message: string): string {
  // A linkage error's quotation is its whole point.
  if (message.startsWith("Didn't find class")) return message;
  return message.slice(0, 1000).replace(/"[^"\n]*"|(?<![\w.$-])\d+\b|(?<=@)[\da-f]{4,8}\b/g, '…');
}
