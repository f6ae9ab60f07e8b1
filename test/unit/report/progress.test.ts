import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { ObjectCounter } from '../../../src/device/virtual-build.js';
import { ProgressLine } from '../../../src/report/terminal/progress-line.js';

test('a terminal gets each count of a step, and a log the first and then one in ten seconds', () => {
  const linesFor = (isLive) => {
    const line = new ProgressLine(isLive);
    const at = (ms, index) => line.textOf({ message: 'dexing', part: { index: index + 1, total: 4 } }, ms);
    return [0, 4000, 11_000, 12_000].map(at).filter(Boolean);
  };
  expect(linesFor(true)).toHaveLength(4);
  expect(linesFor(false)).toEqual(['dexing (1 of 4)', 'dexing (3 of 4)']);
});

test("the virtual device's build is counted by its objects, and the script's own lines replace the count", () => {
  const folder = mkdtempSync(join(tmpdir(), 'artrun-objects-'));
  vi.stubEnv('TERM', 'xterm');
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  let written = '';
  const counter = new ObjectCounter(join(folder, 'obj'), { isTTY: true, write: (text) => (written += text) });
  counter.show();
  writeFiles(folder, { 'obj/art/a.cc.o': '', 'obj/b.o': '', 'obj/art.pch': '' });
  counter.show();
  counter.show();
  counter.print('next step\n');
  expect(written).toBe('\r\x1b[K  2 native sources compiled\r\x1b[Knext step\n');
});
