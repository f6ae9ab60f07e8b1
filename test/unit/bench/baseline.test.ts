import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readBaseline } from '../../../src/bench/baseline.js';
import { savedResult } from '../../fixtures/bench/benchmarks.js';
import { project } from '../../support/cli.js';

const GOOD = savedResult([[1], [2]]);
const read = (content) => readBaseline(join(project({ 'old.json': content }), 'old.json'));
const withMetric = (metric) => JSON.stringify([{ ...GOOD, primaryMetric: { ...GOOD.primaryMetric, ...metric } }]);

test.each(['utf8', 'utf16le'])('a file in %s with a BOM and CRLF is read', (encoding) => {
  const text = `\ufeff${JSON.stringify([GOOD], null, 2).replaceAll('\n', '\r\n')}`;
  expect(read(Buffer.from(text, encoding))).toEqual([GOOD]);
});

test.each([
  ['', 'holds no results'],
  ['[]', 'holds no results'],
  [JSON.stringify([GOOD]).slice(0, -9), 'is not JSON'],
  ['"Benchmark","Mode"', 'is not JSON'],
  ['{"benchmarks": []}', 'which is a list of results'],
  ['[null]', 'result 1 has no valid "benchmark"'],
  [JSON.stringify([GOOD, { ...GOOD, params: null }]), 'result 2 has no valid "params"'],
  [JSON.stringify([{ ...GOOD, artrun: { runtime: 'x' } }]), 'no valid "artrun"'],
  [withMetric({ rawData: [1] }), 'no valid "primaryMetric.rawData"'],
  [withMetric({ rawData: undefined }), 'no valid "primaryMetric.rawData"'],
  [withMetric({ rawData: [] }), 'has no times of forks for b.Plain.one'],
  [JSON.stringify([GOOD, GOOD]), 'has b.Plain.one twice'],
])('%s is refused', (content, message) => {
  expect(() => read(content)).toThrow(message);
});

test('a missing file and a folder are refused', () => {
  expect(() => readBaseline(join(project(), 'none'))).toThrow('does not exist');
  expect(() => readBaseline(project())).toThrow('cannot be read');
});
