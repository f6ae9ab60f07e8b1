import type { JvmDifference } from '../../../events/events.js';
import type { Cause } from './rule.js';

/** A test that only one side has, when no failure accounts for that. */
export function oneSided({ art }: JvmDifference, isMethodOnBoth: boolean): Cause {
  const side = art ? 'ART' : 'the JVM';
  if (isMethodOnBoth) {
    return { kind: 'one-sided', title: `only ${side} has these cases of a test that both run` };
  }
  const advice = art ? undefined : 'They did not run on the device, so nothing is known of them there.';
  return { kind: 'one-sided', title: `only ${side} has these tests`, ...(advice && { advice }) };
}
