// The native frames that say why a process died, for a report that says it in no other way.
import type { Frame } from '../../events/crash.js';
import { isInterpreter, isManaged, isSanitizer, nameOf } from './frame-roles.js';

/** How far down the stack they are looked for. */
const TOP_FRAMES = 24;
const DYING = /^(?:abort|raise|tgkill|__tgkill|pthread_kill|__libc_android_abort|__kernel_vsyscall|syscall)$/;

/** The first row that matches a frame decides. */
const CAUSES = [
  ['jni', /JniAbort|ScopedCheck::AbortF/],
  ['pending', /AssertNoPendingException/],
  ['memory', /bad_alloc|^operator new\b|reportOutOfMemory|dieOnMapUnmapError|handle_alloc_error|rust_oom/],
  [
    'corruption',
    /^scudo::report|^__(?:hw)?asan_(?:report|tag_mismatch)|ReportGenericError|__bionic_heap_(?:corruption|usage)_error/,
  ],
  ['check', /^__fortify_(?:chk_)?fa(?:tal|il)|^__stack_chk_fail/],
  ['descriptor', /^fdsan_error/],
  ['exception', /^__cxa_(?:re)?throw|^std::(?:__)?terminate|^__clang_call_terminate/],
  ['undefined', /^__ubsan_handle_/],
  ['panic', /^rust_panic|panicking::(?:panic|begin_panic)/],
  ['assertion', /^__assert2?$|^__android_log_assert|LogMessage(?:Fatal)?::~LogMessage/],
] as const;

export type AbortCause = (typeof CAUSES)[number][0];

export function isDying(frame: Frame): boolean {
  return DYING.test(nameOf(frame) ?? '');
}

/** Whether the frames are those of an abort, rather than of a fault inside an allocator or a throw. */
export function endsInAbort(frames: Frame[] = []): boolean {
  return frames
    .slice(0, TOP_FRAMES)
    .some((frame) =>
      /^(?:abort|__libc_android_abort)$|Runtime::Abort|__sanitizer::(?:Abort|Die)/.test(nameOf(frame) ?? ''),
    );
}

export function causeInFrames(frames: Frame[] = []): { cause: AbortCause; frame: Frame } | undefined {
  const top = frames.slice(0, TOP_FRAMES);
  // Below a Java method lies what called it, which is no part of the death.
  const end = top.findIndex(isManaged);
  const native = end < 0 ? top : top.slice(0, end);
  for (const [cause, pattern] of CAUSES) {
    const frame = native.findLast((each) => pattern.test(nameOf(each) ?? ''));
    if (frame) return { cause, frame };
  }
  const frame = native.findLast(isSanitizer);
  return frame && endsInAbort(frames) ? { cause: 'corruption', frame } : undefined;
}

/** The frame that names the cause of an abort, and the one that called it. Without one, what called abort. */
export function tellingFrames(frames: Frame[]): Frame[] {
  const found = causeInFrames(frames)?.frame;
  if (found === undefined && !endsInAbort(frames)) return [];
  const start = found ? frames.indexOf(found) : frames.slice(0, TOP_FRAMES).findLastIndex(isDying);
  const caller = frames.slice(start + 1).find((frame) => !isInterpreter(frame) && !isSanitizer(frame));
  return [found, caller].filter((frame): frame is Frame => frame?.symbol !== undefined);
}
