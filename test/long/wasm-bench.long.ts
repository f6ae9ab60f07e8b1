// The Wasm example's JMH benchmarks. Each checks its output against the JVM's before it is timed.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { project } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();

test('the Wasm example measures each of its benchmarks', async () => {
  const result = join(project(), 'result.json');
  const once = ['-f', '1', '-wi', '0', '-i', '1', '-r', '100ms'];
  const words = ['bench', '-s', device.serial, '--result', result, '--', ...once];
  await execa(process.execPath, ['--import', 'tsx', 'examples/wasm-to-dex/run.ts', ...words], { timeout: 900_000 });
  const measured = JSON.parse(readFileSync(result, 'utf8')).filter(({ primaryMetric }) => primaryMetric.score > 0);
  expect(measured.map(({ benchmark }) => benchmark).sort()).toEqual([
    'wasmtodex.CompileBenchmark.compile',
    'wasmtodex.RunBenchmark.chicoryInterpreter',
    'wasmtodex.RunBenchmark.plainJava',
    'wasmtodex.RunBenchmark.wasmToDex',
  ]);
});
