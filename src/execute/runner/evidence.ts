// Completes a failure: its log lines, its hints, and whether the device is to blame.
import type { Attempt } from '../../events/events.js';
import type { Fact } from '../executor.js';
import type { Draft } from './fact-queue.js';
import type { Vm } from './vm.js';

export const FULL_DISK = /No space left|ENOSPC/;

/** `start` and `end` are the frames' times. */
export function withEvidence(
  vm: Vm,
  attempt: Attempt,
  span: [number, number],
  factOf: (whole: Attempt) => Fact,
): Draft {
  // Asked now, so that the failures of one chunk share one wait.
  const caughtUp = vm.log?.catchUp();
  return async () => {
    await caughtUp;
    const log = vm.log?.take(...span) ?? [];
    const failures = attempt.failures && (await vm.withHints(attempt.failures, log));
    const fact = factOf({ ...attempt, ...(failures && { failures }), ...(log.length > 0 && { log }) });
    const cause = failures?.some(({ trace }) => FULL_DISK.test(trace)) && (await vm.checkDisk());
    return cause ? [{ kind: 'device-at-fault', cause }, fact] : [fact];
  };
}
