// A trace without the frames of test libraries. The reports keep them all.
import { isFrameworkFrame, isOwnFrame } from '../../crash/diagnose/framework-frames.js';

const FRAME = /^(\t+)at (.*)/;
/** A library may itself be what is broken, so an error keeps the place where it was thrown. */
const TOP_FRAMES_OF_ERROR = 3;

export function trimFrames(trace: string, testClass: string, isAssertion: boolean): string {
  const kept: string[] = [];
  let run: string[] = [];
  let depth = 0;
  let isFirstThrowable = true;
  const endRun = (): void => {
    kept.push(...(run.length > 1 ? [`${FRAME.exec(run[0] ?? '')?.[1]}... ${run.length} framework frames`] : run));
    run = [];
  };
  for (const line of trace.split('\n')) {
    const frame = FRAME.exec(line)?.[2];
    if (frame === undefined) [depth, isFirstThrowable] = [0, isFirstThrowable && depth === 0];
    const isTop = frame !== undefined && ++depth <= TOP_FRAMES_OF_ERROR && !(isAssertion && isFirstThrowable);
    // The platform's frames count as those of the library that they serve.
    const isNoise =
      frame !== undefined &&
      !isTop &&
      !isOwnFrame(frame, testClass) &&
      (run.length > 0 || isFrameworkFrame(frame, testClass));
    if (isNoise) run.push(line);
    else {
      endRun();
      kept.push(line);
    }
  }
  endRun();
  return kept.join('\n');
}
