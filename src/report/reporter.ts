import type { RunEvent } from '../events/events.js';
import { moduleHider } from '../events/modules.js';
import { unpack, type PackedPasses } from '../events/passes.js';
import type { Sink } from '../events/sink.js';

export interface Reporter {
  /** Without this, a test has its module only where its name is ambiguous. */
  readonly keepsModules?: boolean;
  onEvent(event: RunEvent): void;
  /** Without this, a pack arrives as its `test-finished` events. */
  onPasses?(passes: PackedPasses): void;
  /** Called once at the end, however the run ended: possibly without a `run-finished`, or even a `run-started`. */
  close(): Promise<void> | void;
}

export function sinkOf(reporter: Reporter): Sink {
  const hideModule = moduleHider();
  return {
    write(events) {
      for (const event of reporter.keepsModules ? events : events.map(hideModule)) {
        if (event.type !== 'passes') reporter.onEvent(event);
        else if (reporter.onPasses) reporter.onPasses(event);
        else for (const result of unpack(event)) reporter.onEvent({ type: 'test-finished', result });
      }
    },
    close: () => reporter.close(),
  };
}
