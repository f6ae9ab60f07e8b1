// What every rule that names a cause is given, and what it answers. rules.ts lists them.
import type { Failure } from '../../../core/failure.js';
import type { Chain, Thrown } from '../../../crash/diagnose/root-cause.js';
import type { ClassPath } from '../../../dex/class-path.js';
import type { JvmCause } from '../../../events/events.js';

/** A failure on ART that the JVM did not have. */
export interface Evidence {
  failure: Failure;
  /** Followed through the failed initialisers of earlier tests. */
  chain: Chain;
  root: Thrown;
  /** The two sides of a failed comparison. */
  values: { expected: string; actual: string } | undefined;
  /** What the test wrote to both streams. */
  printed: string;
  device: { apiLevel: number; isVirtual: boolean; replacedClasses: ReadonlyMap<string, string> };
  /** The inputs, as DEX. */
  code: Pick<ClassPath, 'find'>;
}

/** Differences whose causes have the same title form one group. */
export type Cause = Omit<JvmCause, 'differences'>;

/** It answers only where the evidence leaves no doubt, since a wrong cause is worse than none. */
export type Rule = (evidence: Evidence) => Cause | undefined;
