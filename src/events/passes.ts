// Most results are passes with nothing to tell. A short run is over before V8 has warmed up, so they travel in packs.
import type { RunEvent, TestResult } from './events.js';

/** Stands for consecutive `test-finished` events of one class. */
export interface PackedPasses {
  type: 'passes';
  className: string;
  module?: string | undefined;
  device?: string | undefined;
  repetition?: number | undefined;
  names: string[];
  /** Whole numbers, which are much quicker to print than fractions. */
  microseconds: number[];
}

export function unpack({ className, module, device, repetition, names, microseconds }: PackedPasses): TestResult[] {
  return names.map((name, index) => {
    const result: TestResult = { className, name, verdict: 'passed', durationMs: (microseconds[index] ?? 0) / 1000 };
    if (module !== undefined) result.module = module;
    if (device !== undefined) result.device = device;
    if (repetition !== undefined) result.repetition = repetition;
    return result;
  });
}

export function resultsIn(event: RunEvent | PackedPasses): TestResult[] {
  return event.type === 'passes' ? unpack(event) : event.type === 'test-finished' ? [event.result] : [];
}
