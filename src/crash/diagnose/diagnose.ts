// What a crash means and what to do about it. Where the report does not show the cause, the kind is `unknown`.
import type { CrashFacts, Diagnosis } from '../../events/crash.js';
import { diagnoseAbort } from './diagnose-abort.js';
import { diagnoseMemory } from './diagnose-memory.js';
import { nameOf } from './frame-roles.js';
import { isInInterpreter, isStackOverflow } from './stack-overflow.js';
import { causeInFrames, endsInAbort } from './telling-frames.js';

const NULL_PAGE_BYTES = 4096;
const OVERFLOW_HINT = 'unbounded recursion, or try --stack-size 32m';
const CHECK_JNI = 'rerun with --vm-arg=-Xcheck:jni';

/** Up to Android 8, the `Fatal signal` line has only the number. */
const GENERAL_CODES = new Map<number | undefined, string>([
  [0, 'SI_USER'],
  [-1, 'SI_QUEUE'],
  [-6, 'SI_TKILL'],
  [128, 'SI_KERNEL'],
]);

/** Signals that show what happened, but not why. */
const OTHER_SIGNALS = new Map<string, [string, string]>([
  ['SIGSEGV', ['invalid memory access', `look for a stale pointer or an overrun; for JNI mistakes, ${CHECK_JNI}`]],
  ['SIGBUS', ['bus error', 'look for a misaligned access, or a mapped file that was truncated or replaced']],
  ['SIGFPE', ['arithmetic fault', 'look for an integer division by zero in native code']],
  ['SIGTRAP', ['trap', 'the code reached __builtin_trap or a breakpoint, often after a failed check; see the log']],
  ['SIGSYS', ['forbidden system call', "Android's seccomp filter does not allow this call"]],
  ['SIGPIPE', ['write to a closed pipe', 'the reading end of a pipe or socket went away']],
]);

export function diagnose(crash: CrashFacts): Diagnosis {
  return crash.kind === 'java' ? diagnoseJava(crash) : diagnoseNative(crash);
}

function diagnoseJava(crash: CrashFacts): Diagnosis {
  const chain = [crash, ...(crash.causedBy ?? [])].map(({ exception }) => exception);
  if (chain.includes('java.lang.StackOverflowError')) {
    return { kind: 'stack-overflow', summary: 'stack overflow (uncaught StackOverflowError)', hint: OVERFLOW_HINT };
  }
  if (chain.includes('java.lang.OutOfMemoryError')) {
    const summary = 'out of memory (uncaught OutOfMemoryError)';
    return { kind: 'out-of-memory', summary, hint: 'look for a leak or a huge allocation, or try a larger --heap' };
  }
  if (chain.at(-1) === 'java.lang.NullPointerException') {
    const summary = 'null dereference (uncaught NullPointerException)';
    return { kind: 'null-dereference', summary, hint: 'the top frame of that exception used a null reference' };
  }
  const summary = `uncaught ${crash.exception ?? 'exception'}`;
  if (crash.causedBy) return { kind: 'unknown', summary, hint: 'start with the last cause' };
  const hint = crash.frames
    ? 'start with the top frame of your own code'
    : 'the log lacks the trace; take it with adb logcat -b crash';
  return { kind: 'unknown', summary, hint };
}

function diagnoseNative(crash: CrashFacts): Diagnosis {
  const { signal, cause = '', faultAddress } = crash;
  const code = crash.code ?? GENERAL_CODES.get(crash.codeNumber) ?? '';
  const message = crash.abortMessage ?? crash.loggedError;
  const ofMemory = crash.memoryError && diagnoseMemory(crash, crash.memoryError);
  if (ofMemory) return ofMemory;
  if (isStackOverflow(crash)) {
    const summary = `stack overflow (SIGSEGV${isInInterpreter(crash) ? ' in the interpreter' : ''})`;
    return { kind: 'stack-overflow', summary, hint: OVERFLOW_HINT };
  }
  // Up to Android 4, abort() stored to this address.
  const isCaughtFault = crash.memoryError?.type === 'SEGV' && faultAddress !== undefined;
  if (isCaughtFault && signal !== 'SIGSEGV')
    return diagnoseNative({ ...crash, signal: 'SIGSEGV', code: undefined, codeNumber: undefined });
  if (signal === 'SIGABRT' || faultAddress === '0xdeadbaad') return diagnoseAbort(crash, message);
  if (message !== undefined && !signal?.startsWith('SIG')) return diagnoseAbort(crash, message);
  if (signal === 'SIGKILL') {
    const hint = 'the system ran short of memory, or something sent the signal; try a smaller --heap or fewer --jobs';
    return { kind: 'killed', summary: 'killed (SIGKILL)', hint };
  }
  if (signal === 'SIGILL') {
    const hint =
      'a trap (as where a C++ function lacks its return), or code built for a CPU feature that the device lacks';
    return { kind: 'illegal-instruction', summary: 'illegal instruction (SIGILL)', hint };
  }
  if (signal === undefined) return diagnoseFrames(crash);
  if (/^SI_(?:USER|TKILL|QUEUE)/.test(code)) {
    const hint = 'the signal was sent, not caused by a fault; a crash handler may have raised it again';
    return {
      kind: 'unknown',
      summary: `${signal} from ${crash.senderPid ? `process ${crash.senderPid}` : 'kill or raise'}`,
      hint,
    };
  }
  const where = faultAddress === undefined || code === 'SI_KERNEL' ? signal : `${signal} at ${faultAddress}`;
  if (isNullDereference({ ...crash, code })) {
    const hint = isInJni(crash)
      ? 'a JNI function was given a null or invalid reference or id'
      : 'native code used a null pointer; check the top frame and what it was passed';
    return { kind: 'null-dereference', summary: `null dereference (${where})`, hint };
  }
  if (code.startsWith('SEGV_MTE') || /^\[(?:MTE|GWP-ASan)\]/.test(cause)) {
    const hint =
      'look for a use after free or an overrun; the full report may show where the memory was allocated and freed';
    return { kind: 'unknown', summary: `native memory error (${where})`, hint };
  }
  const [meaning, hint] = OTHER_SIGNALS.get(signal) ?? ['ended by a signal', 'see what the process logged just before'];
  return { kind: 'unknown', summary: `${meaning} (${where})`, hint };
}

/** For a trace with no signal line, as the Play Console gives. */
function diagnoseFrames(crash: CrashFacts): Diagnosis {
  const { frames = [] } = crash;
  const cause = causeInFrames(frames)?.cause;
  if (endsInAbort(frames) || (cause && cause !== 'memory')) return diagnoseAbort(crash, undefined);
  if (isStackOverflow({ ...crash, signal: 'SIGSEGV' })) {
    return { kind: 'stack-overflow', summary: 'stack overflow (endless recursion)', hint: OVERFLOW_HINT };
  }
  const top = nameOf(frames[0] ?? {}) ?? '';
  if (isInJni(crash)) {
    return {
      kind: 'jni-error',
      summary: 'fault in a JNI function',
      hint: 'it was likely given a null or invalid reference or id',
    };
  }
  if (/^_{0,2}(?:mem(?:cpy|move|set|cmp|chr)|str(?:n?len|n?cmp|n?cpy|chr|cat))/.test(top)) {
    return {
      kind: 'unknown',
      summary: `invalid memory access in ${top}`,
      hint: 'its caller likely passed a bad pointer or length',
    };
  }
  if (/^(?:scudo::|je_|(?:dl)?(?:malloc|free|realloc)$)/.test(top)) {
    return {
      kind: 'unknown',
      summary: 'fault in the allocator',
      hint: 'the heap was likely corrupted earlier; HWASan shows where',
    };
  }
  const hint =
    frames.length > 0
      ? 'the report names no signal; start with the top frame of your own code'
      : 'the report lacks its signal line; give the whole of it';
  return { kind: 'unknown', summary: 'native crash', hint };
}

function isInJni({ frames = [] }: CrashFacts): boolean {
  return /\bart::.{0,40}(?:JNI|ScopedCheck)/.test(frames.slice(0, 3).map(nameOf).join());
}

function isNullDereference({ signal, code = '', cause = '', faultAddress }: CrashFacts): boolean {
  // For a general protection fault on x86, and for asynchronous MTE, the kernel gives 0 in place of the address.
  if (signal !== 'SIGSEGV' || code === 'SI_KERNEL' || code.startsWith('SEGV_MTE')) return false;
  return cause.includes('null pointer') || (faultAddress !== undefined && BigInt(faultAddress) < NULL_PAGE_BYTES);
}
