// Most results are passes with nothing to tell, for which reporters have fast paths.
import type { TestResult } from './events.js';

/** A pass at the first try, with no output. */
export function isSilentPass(result: TestResult): boolean {
  return (
    result.verdict === 'passed' &&
    result.stdout === undefined &&
    result.stderr === undefined &&
    result.log === undefined &&
    result.earlierAttempts === undefined
  );
}

/** A silent pass that is no more than its identity, device, repetition and duration. */
export function isPlainPass(result: TestResult): boolean {
  return result.displayName === undefined && result.reason === undefined && isSilentPass(result);
}
