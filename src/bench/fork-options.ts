// What becomes of a benchmark's jvmArgs on ART.
import type { VmOptions } from '../device/options.js';
import { parseSize } from '../device/vm-command.js';
import type { ArtMode } from './runtime.js';

export interface ForkOptions<Options> {
  options: Options;
  /** The jvmArgs that have their effect. */
  applied: string[];
  /** Each of the others, with a word on what to do about it where there is one. */
  leftOut: string[];
}

export function forkOptions<Options extends VmOptions>(
  given: Options,
  mode: ArtMode,
  jvmArgs: string[],
): ForkOptions<Options> {
  const [applied, leftOut, properties]: [string[], string[], string[]] = [[], [], []];
  let { heap, stackSize } = given;
  for (const word of jvmArgs) {
    const [, flag, value = ''] = /^-(D|Xmx|Xss)(.+)/s.exec(word) ?? [];
    const bytes = parseSize(value);
    if (flag === 'D') properties.push(value);
    else if (flag === 'Xss' && bytes) stackSize = value;
    // The gigabytes that a JVM is often given are more than ART can reserve.
    else if (flag === 'Xmx' && bytes && bytes <= (parseSize(given.heap) ?? 0)) heap = value;
    else {
      leftOut.push(word + adviceFor(word, given));
      continue;
    }
    applied.push(word);
  }
  const options = {
    ...given,
    heap,
    stackSize,
    define: [...given.define, ...properties],
    // For tests `jit` compiles each method at its first call. That leaves the JIT no profile to inline by, so a
    // benchmark gets the JIT as an app has it, which is ART's default, and its warm-up does the rest.
    mode: mode === 'jit' ? undefined : mode,
    // JMH measures on threads of its own, which take the VM's default stack.
    vmArg: [`-Xss${Math.ceil((parseSize(stackSize) ?? 0) / 1024)}k`, ...given.vmArg],
  };
  return { options, applied, leftOut };
}

function adviceFor(word: string, { heap }: VmOptions): string {
  if (word.startsWith('-Xmx')) return ` (more than --heap ${heap})`;
  return word === '-Xint' ? ' (see --mode interpreter)' : '';
}
