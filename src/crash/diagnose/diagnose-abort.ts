// What an abort means, from its message.
import type { CrashFacts, Diagnosis, DiagnosisKind } from '../../events/crash.js';
import { nameOf } from './frame-roles.js';

/** The first row that matches the abort message decides. */
const ABORTS: [RegExp, DiagnosisKind, string, string][] = [
  [
    /pending exception|No pending exception expected/,
    'jni-error',
    'JNI call with an exception pending',
    'an earlier JNI call threw: test ExceptionCheck after it, then return or clear the exception',
  ],
  [
    /JNI ERROR \(app bug\).{0,40}table overflow/,
    'jni-error',
    'too many JNI references',
    'release references with DeleteLocalRef or DeleteGlobalRef',
  ],
  [/JNI DETECTED ERROR|JNI ERROR \(app bug\)/, 'jni-error', 'JNI error', 'mend the JNI call that the message names'],
  [
    /out of memory|OutOfMemoryError|bad_alloc|failed to allocate|memory allocation of \d+ bytes failed/i,
    'out-of-memory',
    'out of memory',
    'look for a leak or a huge allocation; --heap raises only the Java heap',
  ],
  [
    /Scudo ERROR|double free|invalid pointer|corrupted|heap corruption|Invalid address .{1,30} passed to free|AddressSanitizer/,
    'abort',
    'native memory corruption',
    'look for a double free, a use after free or an overrun; HWASan shows where it began',
  ],
  [
    /FORTIFY|stack corruption detected|stack smashing|buffer overflow detected/,
    'abort',
    'failed safety check in libc',
    'check the sizes and arguments that the caller passes',
  ],
  [
    /fdsan|attempted to close file descriptor/,
    'abort',
    'file descriptor misuse',
    'a descriptor was closed twice, or by code that does not own it',
  ],
  [
    /terminat(?:ing|e called).{0,40}(?:exception|throwing)/,
    'abort',
    'uncaught C++ exception',
    'catch C++ exceptions before they reach the JNI boundary',
  ],
];

export function diagnoseAbort(crash: CrashFacts, message: string | undefined): Diagnosis {
  const suffix = crash.signal?.startsWith('SIG') ? ` (${crash.signal})` : '';
  const row = ABORTS.find(([pattern]) => pattern.test(message ?? ''));
  if (row) return { kind: row[1], summary: row[2] + suffix, hint: row[3] };
  if (crash.frames?.some((frame) => nameOf(frame)?.includes('JniAbort'))) {
    return { kind: 'jni-error', summary: `JNI error${suffix}`, hint: 'the log before the crash names the mistake' };
  }
  const hint =
    message === undefined
      ? 'native code called abort() or failed an assertion; see what it printed or logged just before'
      : 'the abort message names the check that failed';
  return { kind: 'abort', summary: `abort${suffix}`, hint };
}
