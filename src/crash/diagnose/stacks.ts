import type { CrashFacts, Frame } from '../../events/crash.js';

export interface Stack {
  frames?: Frame[];
}

/** Its own, its causes', and those of the memory's allocation and release. */
export function stacksOf(crash: CrashFacts): Stack[] {
  return [crash, { frames: crash.javaFrames }, ...(crash.causedBy ?? []), ...(crash.memoryError?.stacks ?? [])];
}
