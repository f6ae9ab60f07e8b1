// The lines under a crash's heading: its meaning first, its noise folded.
import { count } from '../../core/words.js';
import type { Crash, Frame, MemoryError, Throwable } from '../../events/crash.js';
import { isInterpreter, isManaged, isSanitizer, isUsers, libraryOf, nameOf } from '../diagnose/frame-roles.js';
import { foldRecursion, type Stretch } from '../diagnose/recursion.js';
import { tellingFrames } from '../diagnose/telling-frames.js';

const MAX_STRETCHES = 12;
const MAX_DETAIL_LINES = 3;
const MAX_LINE_CHARS = 500;
const MAX_CYCLE_NAMES = 6;
const DYING = /^(?:abort|raise|tgkill|pthread_kill|art::FaultManager)\b/;

export function formatCrash(crash: Crash): string[] {
  const { loggedError, cause, causedBy = [], memoryError } = crash;
  const told = [memoryError?.access, cause === undefined ? memoryError?.location : undefined].flatMap(
    (line) => line ?? [],
  );
  return [
    // A sanitizer's message is its whole report, of which the parts follow.
    ...(told.length > 0 ? told : formatAbortMessage(crash)),
    ...(loggedError === undefined ? [] : [`logged: ${loggedError}`]),
    ...(cause === undefined ? [] : [`cause: ${cause}`]),
    ...formatThrowable(crash, ''),
    ...causedBy.flatMap((throwable) => formatThrowable(throwable, 'caused by ')),
    ...(crash.javaFrames ? ['called from Java:', ...formatFrames(crash.javaFrames).map((line) => `  ${line}`)] : []),
    ...formatMemoryStacks(memoryError),
    ...formatLosses(crash),
    `hint: ${crash.diagnosis.hint}`,
  ].map(printable);
}

/** What the report holds and the explanation lacks. */
export function formatLosses({ omittedFrames, unread }: Pick<Crash, 'omittedFrames' | 'unread'>): string[] {
  const lines = omittedFrames ? [`${omittedFrames} more frames are past the size limit`] : [];
  if (unread === undefined) return lines;
  const numbers = [...unread.lines, ...(unread.count > unread.lines.length ? ['…'] : [])].join(', ');
  const where = unread.lines.length === 0 ? '' : ` (${unread.count === 1 ? 'line' : 'lines'} ${numbers})`;
  const what = unread.count === 1 ? 'looks like a frame and was' : 'look like frames and were';
  return [...lines, `${count(unread.count, 'line')} ${what} not understood${where}: ${unread.first}`];
}

function formatAbortMessage({ abortMessage, abortDetails = [] }: Crash): string[] {
  const [first, ...details] = [abortMessage ?? [], abortDetails].flat().filter((line) => !/^={9,}$/.test(line));
  return [
    ...(first === undefined ? [] : [`abort message: ${first}`]),
    ...details.slice(0, MAX_DETAIL_LINES).map((line) => `  ${line}`),
    ...(details.length > MAX_DETAIL_LINES ? ['  …'] : []),
  ];
}

function formatMemoryStacks(error: MemoryError | undefined): string[] {
  return (error?.stacks ?? []).flatMap(({ event, thread, frames = [] }) => [
    `${event}${thread === undefined ? '' : ` by thread ${thread}`}:`,
    ...formatFrames(frames).map((line) => `  ${line}`),
  ]);
}

function formatThrowable({ exception, message, frames = [] }: Throwable, label: string): string[] {
  const heading = exception === undefined ? [] : [label + exception + (message ? `: ${message}` : '')];
  return [...heading, ...formatFrames(frames)];
}

export function formatFrames(frames: Frame[]): string[] {
  const calls = frames.filter((frame) => !isInterpreter(frame));
  const telling = tellingFrames(frames);
  const own = frames.some(isUsers) ? frames.filter((frame) => isUsers(frame) || telling.includes(frame)) : [];
  const shown = [own, calls].find((some) => some.length > 0) ?? frames;
  const stretches = foldRecursion(shown);
  const lastTelling = stretches.findLastIndex((stretch) => stretch.frames.some((frame) => telling.includes(frame)));
  const visible = stretches.slice(0, Math.max(MAX_STRETCHES, lastTelling + 1));
  const lines = visible.flatMap(formatStretch);

  // A whole stack ends in the start of its thread, never in a recursion.
  const isCutOff =
    (stretches.at(-1)?.times ?? 0) > 2 && visible.length === stretches.length && shown.at(-1) === calls.at(-1);
  if (isCutOff) lines.push(`${lines.pop()}, then the report is cut off`);

  const folded = frames.length - visible.reduce((sum, { length }) => sum + length, 0);
  if (folded === 0) return lines;
  // Where the user's code called into a library, it matters which function failed.
  const [top = {}] = frames;
  const isTelling =
    top !== shown[0] &&
    top.symbol !== undefined &&
    !isInterpreter(top) &&
    !isSanitizer(top) &&
    !DYING.test(nameOf(top) ?? '');
  const innermost = isTelling ? `; the innermost is ${describe(top).replace('  ', ' in ')}` : '';
  return [...lines, `(${folded} other ${folded === 1 ? 'frame' : 'frames'} folded${innermost})`];
}

function formatStretch({ frames, times }: Stretch): string[] {
  const [first] = frames;
  if (first === undefined) return [];
  if (frames.length === 1) {
    const inlined = (first.source ?? [])
      .slice(0, -1)
      .map((at) => `${at.function ?? '?'}  ${at.file}:${at.line} (inlined)`);
    return [...inlined, describe(first) + (times > 1 ? `  × ${times}` : '')];
  }
  const names = frames.slice(0, MAX_CYCLE_NAMES).map((frame) => describe(frame).replace(/ {2}(.*)/, ' ($1)'));
  return [`${names.join(' ← ')}${frames.length > MAX_CYCLE_NAMES ? ' ← …' : ''}  × ${times}`];
}

function describe(frame: Frame): string {
  const { file = '?', line, pc, symbol = '' } = frame;
  if (isManaged(frame)) {
    const method = symbol.split('.').slice(-2).join('.');
    return (frame.isAlternative ? 'or ' : '') + (line === undefined ? method : `${method}  ${file}:${line}`);
  }
  const source = frame.source?.at(-1);
  const name = withoutParameters(source?.function ?? nameOf(frame) ?? '');
  const library = libraryOf(frame);
  if (source) return `${name || library}  ${source.file}:${source.line}`;
  if (name) return frame.file === undefined ? name : `${name}  ${library}`;
  return pc === undefined ? [library, frame.address].filter(Boolean).join(' at ') : `${library}+${pc}`;
}

function withoutParameters(name: string): string {
  const opening = /(?<!operator|[<,&] ?)\((?!anonymous namespace)/.exec(name);
  return opening?.index ? name.slice(0, opening.index).trimEnd() : name;
}

/** A report can hold anything, terminal escapes included. */
export function printable(line: string): string {
  const clipped = line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)}…` : line;
  return clipped.replace(/\p{Cc}/gu, ' ');
}
