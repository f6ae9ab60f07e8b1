// What the report of a sanitizer or of memory tagging means.
import type { CrashFacts, Diagnosis, MemoryError } from '../../events/crash.js';

const HINTS: [RegExp, string][] = [
  [/after.(?:return|scope)/i, 'a pointer to a local variable outlived it'],
  [/after.free/i, 'the memory was used after its release: end that use earlier, or release it later'],
  [/double.free/i, 'the memory was released twice: give it one owner'],
  [/(?:over|under)flow/i, 'the access lies outside the buffer: check the index against the size that was allocated'],
  [/dealloc-mismatch|free/i, 'release memory with the function that matches its allocation, and only once'],
];

/** Undefined where the tool only caught an ordinary fault. */
export function diagnoseMemory({ signal = 'SIGABRT' }: CrashFacts, { tool, type }: MemoryError): Diagnosis | undefined {
  if (type === 'SEGV') return undefined;
  if (type === 'stack-overflow') {
    return { kind: 'stack-overflow', summary: `stack overflow (${tool})`, hint: 'look for unbounded recursion' };
  }
  const hint = HINTS.find(([pattern]) => pattern.test(type))?.[1] ?? 'look for a use after free or an overrun';
  const summary = `native memory error: ${type.toLowerCase()} (${tool})`;
  return { kind: signal === 'SIGABRT' ? 'abort' : 'unknown', summary, hint };
}
