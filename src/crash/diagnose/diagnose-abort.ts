// What an abort means, from its message or else from its frames.
import type { CrashFacts, Diagnosis, DiagnosisKind } from '../../events/crash.js';
import { causeInFrames, type AbortCause } from './telling-frames.js';

type Meaning = [kind: DiagnosisKind, summary: string, hint: string];

const MEANINGS: Record<AbortCause | 'references', Meaning> = {
  pending: [
    'jni-error',
    'JNI call with an exception pending',
    'an earlier JNI call threw: test ExceptionCheck after it, then return or clear the exception',
  ],
  references: ['jni-error', 'too many JNI references', 'release references with DeleteLocalRef or DeleteGlobalRef'],
  jni: ['jni-error', 'JNI error', 'mend the JNI call that the message names'],
  memory: ['out-of-memory', 'out of memory', 'look for a leak or a huge allocation; --heap raises only the Java heap'],
  corruption: [
    'abort',
    'native memory corruption',
    'look for a double free, a use after free or an overrun; HWASan shows where it began',
  ],
  check: ['abort', 'failed safety check in libc', 'check the sizes and arguments that the caller passes'],
  descriptor: ['abort', 'file descriptor misuse', 'a descriptor was closed twice, or by code that does not own it'],
  exception: ['abort', 'uncaught C++ exception', 'catch C++ exceptions before they reach the JNI boundary'],
  undefined: ['abort', 'undefined behaviour', "UBSan's frame names the kind, and the one below it the place"],
  panic: ['abort', 'Rust panic', 'catch the panic before it reaches the JNI boundary; its message is in the log'],
  assertion: ['abort', 'failed assertion', 'the frame below the assertion made the check; its message is in the log'],
};

/** The first row that matches the abort message decides. */
const MESSAGES: [RegExp, keyof typeof MEANINGS][] = [
  [/pending exception|No pending exception expected/, 'pending'],
  [/JNI ERROR \(app bug\).{0,40}table overflow/, 'references'],
  [/JNI DETECTED ERROR|JNI ERROR \(app bug\)/, 'jni'],
  [/out of memory|OutOfMemoryError|bad_alloc|failed to allocate|memory allocation of \d+ bytes failed/i, 'memory'],
  [
    /Scudo ERROR|double free|invalid pointer|corrupted|heap corruption|Invalid address .{1,30} passed to free|AddressSanitizer/,
    'corruption',
  ],
  [/FORTIFY|stack corruption detected|stack smashing|buffer overflow detected/, 'check'],
  [/fdsan|attempted to close file descriptor/, 'descriptor'],
  [/terminat(?:ing|e called).{0,40}(?:exception|throwing)/, 'exception'],
];

export function diagnoseAbort(crash: CrashFacts, message: string | undefined): Diagnosis {
  const suffix = crash.signal?.startsWith('SIG') ? ` (${crash.signal})` : '';
  const stated = MESSAGES.find(([pattern]) => pattern.test(message ?? ''))?.[1];
  const shown = causeInFrames(crash.frames)?.cause;
  // A message says more than the frames of the check that printed it.
  const cause = stated ?? (message === undefined || shown === 'jni' ? shown : undefined);
  if (cause) {
    const [kind, summary, hint] = MEANINGS[cause];
    const lacksMessage = cause === 'jni' && stated === undefined;
    return {
      kind,
      summary: summary + suffix,
      hint: lacksMessage ? 'the log before the crash names the mistake' : hint,
    };
  }
  const hint =
    message === undefined
      ? 'native code called abort() or failed an assertion; see what it printed or logged just before'
      : 'the abort message names the check that failed';
  return { kind: 'abort', summary: `abort${suffix}`, hint };
}
