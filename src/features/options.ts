// The options of all features. Each folder declares its own, and the option table takes them in.
import { flag, type OptionTable } from '../core/option-spec.js';
import type { RunOptions } from '../run/options.js';
import { COVERAGE_OPTIONS, type CoverageOptions } from './coverage/options.js';
import { KNOWN_OPTIONS, type KnownOptions } from './known-failures/options.js';

/** The features that have only a switch. */
interface Switches {
  compareJvm: boolean;
  profile: boolean;
  heapDump: boolean;
}

export type FeatureOptions = RunOptions & CoverageOptions & KnownOptions & Switches;

export const FEATURE_OPTIONS: OptionTable<CoverageOptions & KnownOptions & Switches> = {
  ...KNOWN_OPTIONS,
  compareJvm: flag('Schedule', "Also run on this machine's JVM, and say why verdicts differ"),
  ...COVERAGE_OPTIONS,
  profile: flag('Output', "Sample with ART's profiler, show the hottest methods, and save the trace"),
  heapDump: flag('Output', 'Save an .hprof when a test runs out of memory'),
};
