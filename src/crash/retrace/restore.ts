// Puts the original names, and the frames that R8 inlined, into crashes, hangs and failures.
import type { Crash, Frame, Hang, Throwable } from '../../events/crash.js';
import type { Attempt } from '../../events/events.js';
import { isManaged } from '../diagnose/frame-roles.js';
import { stacksOf } from '../diagnose/stacks.js';
import { parseJavaFrame } from '../read/java-trace.js';
import type { Retrace } from './r8.js';

/** A text for retrace, and what to do with the answer. */
export type Question = [text: string, take: (restored: string) => void];

const ALTERNATIVE = /^<OR(?: #\d+)?> /;

export async function restore(questions: Question[], retrace: Retrace): Promise<void> {
  const answers = await retrace(questions.map(([text]) => text));
  questions.forEach(([text, take], index) => answers[index] !== text && take(answers[index] ?? text));
}

/** The answers change `crash`. */
export function questionsOfCrash(crash: Crash): Question[] {
  const throwables: Throwable[] = [crash, ...(crash.causedBy ?? [])];
  const names = throwables.flatMap((throwable) =>
    ofClass(throwable.exception, (name) => {
      const { diagnosis } = crash;
      if (diagnosis.summary === `uncaught ${throwable.exception}`) diagnosis.summary = `uncaught ${name}`;
      throwable.exception = name;
    }),
  );
  return [...names, ...stacksOf(crash).flatMap((stack: Throwable) => ofFrames(stack.frames, stack.exception))];
}

export function questionsOfHang({ threads }: Hang): Question[] {
  return threads.flatMap(({ frames, waitsFor = {} }) => [
    ...ofClass(waitsFor.className, (name) => (waitsFor.className = name)),
    ...ofFrames(frames),
  ]);
}

export function questionsOfAttempt(attempt: Attempt): Question[] {
  const { failures = [], crash, hang, threads } = attempt;
  const questions = failures.flatMap((failure): Question[] => [
    ...ofClass(failure.type, (name) => (failure.type = name)),
    [failure.trace, (trace) => (failure.trace = trace)],
  ]);
  if (threads !== undefined) questions.push([threads, (text) => (attempt.threads = text)]);
  return [...questions, ...(crash ? questionsOfCrash(crash) : []), ...(hang ? questionsOfHang(hang) : [])];
}

function ofClass(name: string | undefined, take: (name: string) => void): Question[] {
  return name === undefined ? [] : [[name, (restored) => take(restored.split('\n')[0] ?? name)]];
}

/**
 * Java frames in a row are asked for together and under their exception, since what one stands for may depend on
 * both. Among native frames, each is asked for alone and keeps its place.
 */
function ofFrames(frames: Frame[] = [], exception?: string): Question[] {
  const isJava = (frame: Frame): boolean => (frame.pc ?? frame.index) === undefined;
  const runs: Frame[][] = [];
  frames.forEach((frame, index) => {
    if (!isManaged(frame)) return;
    const previous = frames[index - 1];
    if (isJava(frame) && previous && isJava(previous)) runs.at(-1)?.push(frame);
    else runs.push([frame]);
  });
  return runs.map((run): Question => {
    const first = run[0] as Frame;
    const lines = run.map((frame) => `\tat ${frame.symbol}(${isJava(frame) ? placeOf(frame) : 'Unknown Source'})`);
    const take = (answer: string): void => {
      const restored = answer.split('\n').flatMap(parseRestored);
      const replacements = isJava(first) ? restored : restored.map((frame) => withSymbolOf(frame, first));
      const after = frames.splice(frames.indexOf(first)).slice(run.length);
      for (const frame of [...replacements, ...after]) frames.push(frame);
    };
    return [[exception ?? [], lines].flat().join('\n'), take];
  });
}

function withSymbolOf({ symbol, isAlternative }: Frame, native: Frame): Frame {
  return { ...native, symbol, isAlternative };
}

function placeOf({ file = 'Unknown Source', line }: Frame): string {
  return line === undefined ? file : `${file}:${line}`;
}

function parseRestored(line: string): Frame[] {
  const text = line.trim();
  const frame = parseJavaFrame(text.replace(ALTERNATIVE, ''));
  if (frame === undefined) return [];
  return [ALTERNATIVE.test(text) ? { ...frame, isAlternative: true } : frame];
}
