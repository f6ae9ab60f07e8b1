// Whether a benchmark has become slower.
import { studentBound } from './student.js';

export const CONFIDENCE = 0.99;
/** On each side. One fork shows nothing of how forks differ. */
export const MIN_FORKS = 2;

export interface Change {
  /** The new time over the old. */
  ratio: number;
  /** Absent with too few forks. */
  interval?: [low: number, high: number];
  /** `unclear`: the interval lies neither wholly within the tolerance nor wholly beyond it. */
  verdict: 'slower' | 'faster' | 'same' | 'unclear';
}

/**
 * A t-test on the logarithms of the forks' times. A fork is one sample, since its iterations share the JIT's decisions
 * and the heap's layout, and so agree with each other far better than with another fork's. Noise grows with the time
 * measured, so in logarithms both sides have the same variance, and pooling it gets the most from a few forks.
 */
export function changeBetween(before: number[], after: number[], tolerance: number): Change {
  const [old, now] = [before.map(Math.log), after.map(Math.log)];
  const difference = meanOf(now) - meanOf(old);
  const ratio = Math.exp(difference);
  if (Math.min(old.length, now.length) < MIN_FORKS) return { ratio, verdict: 'unclear' };
  const degrees = old.length + now.length - 2;
  const variance = (squaredDeviations(old) + squaredDeviations(now)) / degrees;
  const margin = studentBound(CONFIDENCE, degrees) * Math.sqrt(variance * (1 / old.length + 1 / now.length));
  const interval: Change['interval'] = [Math.exp(difference - margin), Math.exp(difference + margin)];
  return { ratio, interval, verdict: verdictOn(interval, 1 + tolerance) };
}

function verdictOn([low, high]: [number, number], bound: number): Change['verdict'] {
  if (low > bound) return 'slower';
  if (high < 1 / bound) return 'faster';
  return low >= 1 / bound && high <= bound ? 'same' : 'unclear';
}

function meanOf(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

function squaredDeviations(values: number[]): number {
  const mean = meanOf(values);
  return values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
}
