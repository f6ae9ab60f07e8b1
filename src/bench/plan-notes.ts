// What a plan asks for that artrun does otherwise.
import { count } from '../core/words.js';
import type { VmOptions } from '../device/options.js';
import { forkOptions } from './fork-options.js';
import type { Case } from './harness.js';

export function notesOn(cases: Case[], options: VmOptions): string[] {
  const leftOut = new Set(cases.flatMap(({ jvmArgs }) => forkOptions(options, 'jit', jvmArgs).leftOut));
  const jvms = new Set(cases.flatMap(({ jvm }) => jvm ?? []));
  const unforked = cases.filter(({ asksForNoFork }) => asksForNoFork).length;
  return [
    leftOut.size > 0 && `ART runs without these jvmArgs: ${[...leftOut].join(', ')}; its own options go in --vm-arg`,
    jvms.size > 0 && `the JVM ${[...jvms].join(', ')} is not used; for --compare-jvm, set JAVA_HOME`,
    unforked > 0 && `0 forks means 1 here, since nothing is measured in a shared VM (${count(unforked, 'benchmark')})`,
  ].filter((note) => note !== false);
}
