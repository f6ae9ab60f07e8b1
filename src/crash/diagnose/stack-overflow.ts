// Recognises a stack overflow in a SIGSEGV. The dumper says so only for a fault within 256 bytes of the stack pointer.
import type { CrashFacts, Frame } from '../../events/crash.js';
import { isInterpreter, nameOf } from './frame-roles.js';
import { foldRecursion } from './recursion.js';

/** A push, a stack probe or ART's own check faults at or a little below the stack pointer. */
const BELOW_BYTES = 64 * 1024;
const ABOVE_BYTES = 4096;
/** The interpreter's largest frame: 65,535 registers of 8 bytes. */
const LARGE_FRAME_BYTES = 1024 * 1024;
const MIN_ROUNDS = { onGuardPage: 5, elsewhere: 30 };
const SIGNAL_DELIVERY = /FaultManager|art_sigsegv|SignalChain|libsigchain|\[vdso\]|\blibc\.so/;
const UNTAGGED = (1n << 56n) - 1n;

export function isStackOverflow(crash: CrashFacts): boolean {
  const { signal, code = 'SEGV_MAPERR', cause = '', faultAddress, stackPointer } = crash;
  if (signal !== 'SIGSEGV') return false;
  if (cause.includes('stack overflow')) return true;
  if (code !== 'SEGV_ACCERR' && code !== 'SEGV_MAPERR') return false;
  const interrupted = framesBelowFaultHandler(crash);
  if (interrupted.length > 0) {
    return endsInRecursion({ ...crash, code: 'SEGV_ACCERR' }) || isInCall(interrupted[0]);
  }
  if (faultAddress === undefined || stackPointer === undefined) {
    const isLow = faultAddress !== undefined && BigInt(faultAddress) < BELOW_BYTES;
    return !isLow && (isClearingInterpreterFrame(crash) || endsInRecursion(crash));
  }
  const distance = Number((BigInt(faultAddress) & UNTAGGED) - (BigInt(stackPointer) & UNTAGGED));
  if (distance < -BELOW_BYTES || distance > LARGE_FRAME_BYTES) return false;
  // A jump into the stack faults near the stack pointer too.
  if (/^\[(?:anon:)?stack/.test(crash.frames?.[0]?.file ?? '')) return false;
  // Further up, it may as well be a buffer that was overrun to the top of the stack.
  return distance < ABOVE_BYTES || isInInterpreter(crash) || endsInRecursion(crash);
}

/** Whether the interpreter itself faulted, or a helper in libc that it called. */
export function isInInterpreter(crash: CrashFacts): boolean {
  const top = [...framesBelowFaultHandler(crash), ...(crash.frames ?? [])].find(
    (frame) => !/\blibc\.so/.test(frame.file ?? ''),
  );
  return top !== undefined && top.symbol !== undefined && isInterpreter(top) && !/^art_(?:quick|jni)_/.test(top.symbol);
}

function isClearingInterpreterFrame({ frames = [] }: CrashFacts): boolean {
  return (frames[0]?.symbol ?? '').includes('memset') && isInCall(frames[1]);
}

function isInCall(frame: Frame = {}): boolean {
  return (nameOf(frame) ?? '').includes('interpreter::DoCall');
}

/**
 * ART's SIGSEGV handler reads the word at the stack pointer, so it faults too if that has left the stack. The report
 * then has the handler's registers, and these frames are the ones that it interrupted.
 */
function framesBelowFaultHandler({ frames = [] }: CrashFacts): Frame[] {
  if (!/FaultManager::(?:GetMethodAndReturnPcAndSp|IsInGeneratedCode)/.test(nameOf(frames[0] ?? {}) ?? '')) return [];
  const start = frames.findIndex((frame) => !SIGNAL_DELIVERY.test(`${frame.file} ${nameOf(frame)}`));
  return start < 0 ? [] : frames.slice(start);
}

/** Whether the report runs out inside a recursion that makes up most of it. */
function endsInRecursion({ frames = [], code }: CrashFacts): boolean {
  const calls = frames.filter((frame) => !isInterpreter(frame));
  const last = foldRecursion(calls).at(-1);
  const rounds = code === 'SEGV_ACCERR' ? MIN_ROUNDS.onGuardPage : MIN_ROUNDS.elsewhere;
  return last !== undefined && last.times >= rounds && last.length * 2 > calls.length;
}
