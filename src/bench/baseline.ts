// Reads a saved result: artrun's, or one that JMH wrote on a JVM.
import { readFileSync } from 'node:fs';
import { labelOf } from '../build/files.js';
import { codeOf, messageOf, UserError } from '../core/errors.js';
import { decodeText } from '../core/text.js';
import { forkTimes } from './fork-times.js';
import { caseKey, runtimeOf, titleOf, type JmhResult } from './result.js';

const HOW_TO_SAVE = 'save one with: artrun bench --result FILE';
const RUNTIMES: unknown[] = ['interpreter', 'jit', 'aot', 'jvm'];

export function readBaseline(file: string): JmhResult[] {
  const refuse = (problem: string, hint = HOW_TO_SAVE): never => {
    throw new UserError(`the baseline ${labelOf(file)} ${problem}`, hint);
  };
  let value: unknown;
  try {
    const text = decodeText(readFileSync(file));
    value = text.trim() === '' ? [] : JSON.parse(text);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return refuse('does not exist');
    return refuse(`${error instanceof SyntaxError ? 'is not JSON' : 'cannot be read'} (${messageOf(error)})`);
  }
  if (!Array.isArray(value)) return refuse("is not JMH's JSON, which is a list of results");
  if (value.length === 0) return refuse('holds no results');
  const seen = new Set<string>();
  return value.map((entry: unknown, index) => {
    const fault = faultIn(entry);
    if (fault !== undefined) return refuse(`is not JMH's JSON: result ${index + 1} has no valid "${fault}"`);
    const result = entry as JmhResult;
    if (forkTimes(result) === undefined) return refuse(`has no times of forks for ${titleOf(result)}`);
    const key = runtimeOf(result) + caseKey(result);
    if (seen.has(key)) return refuse(`has ${titleOf(result)} twice`, 'keep one of them');
    seen.add(key);
    return result;
  });
}

/** The first key that is missing or wrong. */
function faultIn(entry: unknown): string | undefined {
  const { benchmark, mode, params = {}, threads, measurementBatchSize, primaryMetric, artrun } = fieldsOf(entry);
  const { scoreUnit, rawData, rawDataHistogram } = fieldsOf(primaryMetric);
  const checks = {
    benchmark: typeof benchmark === 'string',
    mode: typeof mode === 'string',
    params: fieldsOf(params) === params && Object.values(params).every((value) => typeof value === 'string'),
    threads: typeof threads === 'number',
    measurementBatchSize: typeof measurementBatchSize === 'number',
    'primaryMetric.scoreUnit': typeof scoreUnit === 'string',
    'primaryMetric.rawData': rawData === undefined ? isNested(rawDataHistogram, 4) : isNested(rawData, 2),
    artrun:
      artrun === undefined ||
      (RUNTIMES.includes(fieldsOf(artrun).runtime) && typeof fieldsOf(artrun).device === 'string'),
  };
  return Object.entries(checks).find(([, isRight]) => !isRight)?.[0];
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}

/** Whether it is lists of lists, so deep, of numbers. */
function isNested(value: unknown, depth: number): boolean {
  if (depth === 0) return typeof value === 'number';
  return Array.isArray(value) && value.every((item) => isNested(item, depth - 1));
}
