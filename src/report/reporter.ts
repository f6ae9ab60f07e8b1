import type { RunEvent } from '../events/events.js';
import type { PackedPasses } from '../events/passes.js';

export interface Reporter {
  onEvent(event: RunEvent): void;
  /** Without this, a pack arrives as its `test-finished` events. */
  onPasses?(passes: PackedPasses): void;
  /** Called once at the end, however the run ended: possibly without a `run-finished`, or even a `run-started`. */
  close(): Promise<void> | void;
}
