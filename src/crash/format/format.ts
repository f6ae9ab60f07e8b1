// The lines under a crash's heading: its meaning first, its noise folded.
import type { Crash, Frame, Throwable } from '../../events/crash.js';
import { isInterpreter, isManaged, isUsers, nameOf } from '../diagnose/frame-roles.js';
import { foldRecursion, type Stretch } from '../diagnose/recursion.js';

const MAX_STRETCHES = 12;
const MAX_DETAIL_LINES = 3;
const MAX_LINE_CHARS = 500;
const MAX_CYCLE_NAMES = 6;
const DYING = /^(?:abort|raise|tgkill|pthread_kill|art::FaultManager)\b/;

export function formatCrash(crash: Crash): string[] {
  const { abortMessage, abortDetails = [], loggedError, cause, causedBy = [], omittedFrames } = crash;
  return [
    ...(abortMessage === undefined ? [] : [`abort message: ${abortMessage}`]),
    ...abortDetails.slice(0, MAX_DETAIL_LINES).map((line) => `  ${line}`),
    ...(abortDetails.length > MAX_DETAIL_LINES ? ['  …'] : []),
    ...(loggedError === undefined ? [] : [`logged: ${loggedError}`]),
    ...(cause === undefined ? [] : [`cause: ${cause}`]),
    ...formatThrowable(crash, ''),
    ...causedBy.flatMap((throwable) => formatThrowable(throwable, 'caused by ')),
    ...(omittedFrames ? [`${omittedFrames} more frames are past the size limit`] : []),
    `hint: ${crash.diagnosis.hint}`,
  ].map(printable);
}

function formatThrowable({ exception, message, frames = [] }: Throwable, label: string): string[] {
  const heading = exception === undefined ? [] : [label + exception + (message ? `: ${message}` : '')];
  return [...heading, ...formatFrames(frames)];
}

function formatFrames(frames: Frame[]): string[] {
  const calls = frames.filter((frame) => !isInterpreter(frame));
  const shown = [frames.filter(isUsers), calls].find((some) => some.length > 0) ?? frames;
  const stretches = foldRecursion(shown);
  const visible = stretches.slice(0, MAX_STRETCHES);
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
    top !== shown[0] && top.symbol !== undefined && !isInterpreter(top) && !DYING.test(nameOf(top) ?? '');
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
    return line === undefined ? method : `${method}  ${file}:${line}`;
  }
  const source = frame.source?.at(-1);
  const name = withoutParameters(source?.function ?? nameOf(frame) ?? '');
  const library = file.startsWith('[') ? file : file.slice(file.lastIndexOf('/') + 1);
  if (source) return `${name || library}  ${source.file}:${source.line}`;
  return name ? `${name}  ${library}` : `${library}+${pc}`;
}

function withoutParameters(name: string): string {
  const opening = /(?<!operator|[<,&] ?)\((?!anonymous namespace)/.exec(name);
  return opening?.index ? name.slice(0, opening.index).trimEnd() : name;
}

/** A report can hold anything, terminal escapes included. */
function printable(line: string): string {
  const clipped = line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)}…` : line;
  return clipped.replace(/\p{Cc}/gu, ' ');
}
