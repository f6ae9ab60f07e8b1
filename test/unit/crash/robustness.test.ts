import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatHang } from '../../../src/crash/format/format-hang.js';
import { formatCrash } from '../../../src/crash/format/format.js';
import { MAX_CRASHES } from '../../../src/crash/read/limits.js';
import { HANG_FORMS, JAVA_FORMS, MEMORY_FORMS, NATIVE_FORMS } from '../../fixtures/crash/forms.js';
import { LAYOUTS } from '../../fixtures/crash/layouts.js';
import { seeded, syntheticLog } from '../../fixtures/crash/synthetic.js';
import { backtrace, captured, protoTombstone, read, readAll } from './support.js';

const FATAL = (pid) => `Fatal signal 6 (SIGABRT), code -6 in tid ${pid} (a), pid ${pid} (a)\n`;

function mutate(bytes, random) {
  const [at, from, length] = [random(bytes.length), random(bytes.length), random(200)];
  const [before, after] = [bytes.subarray(0, at), bytes.subarray(at)];
  return [
    () => Buffer.concat([before, Buffer.from([random(256)]), after.subarray(1)]),
    () => Buffer.concat([before, after.subarray(length)]),
    () => Buffer.concat([before, bytes.subarray(from, from + length), after]),
    () => Buffer.concat([before, Buffer.alloc(length * 20, ' (9[\n"f'[random(7)]), after]),
    () => before,
  ][random(5)]();
}

test('mutated reports never throw', async () => {
  const originals = [
    ...LAYOUTS.map(({ write }, seed) => Buffer.from(write(syntheticLog(seed, true).entries))),
    ...Array(20).fill(protoTombstone()),
    ...['jni.log', 'large-frame.log'].map((name) => readFileSync(captured(name))),
  ];
  let found = 0;
  for (let seed = 0; seed < 600; seed++) {
    const random = seeded(seed);
    let bytes = originals[seed % originals.length];
    for (let count = 1 + random(6); count > 0; count--) bytes = mutate(bytes, random);
    for (const crash of await read(bytes)) {
      expect(formatCrash(crash).at(-1), `seed ${seed}`).toMatch(/^hint: ./);
      found++;
    }
  }
  expect(found).toBeGreaterThan(600);
});

test('every form, mutated, cut and interleaved with others, is read to its end', async () => {
  const forms = [JAVA_FORMS, NATIVE_FORMS, MEMORY_FORMS, HANG_FORMS].flatMap((each) => Object.values(each));
  const first = Number(process.env.ARTRUN_SEED ?? 0) * 1500;
  const found = { crashes: 0, hangs: 0 };
  for (let seed = first; seed < first + 1500; seed++) {
    const random = seeded(seed);
    const open = Array.from({ length: 1 + random(3) }, () => forms[random(forms.length)].split('\n'));
    const lines = [];
    while (open.some((rest) => rest.length > 0)) lines.push(...open[random(open.length)].splice(0, 1 + random(8)));
    let bytes = Buffer.from(lines.join('\n'));
    for (let count = random(5); count > 0; count--) bytes = mutate(bytes, random);
    const { crashes, hangs } = await readAll(bytes, () => {});
    for (const explained of [...crashes.map(formatCrash), ...hangs.map(formatHang)]) {
      expect(explained.at(-1), `seed ${seed}`).toMatch(/^hint: ./);
      expect(explained.join('\n'), `seed ${seed}`).not.toMatch(/undefined|\[object/);
    }
    found.crashes += crashes.length;
    found.hangs += hangs.length;
  }
  expect(Math.min(found.crashes / 4, found.hangs)).toBeGreaterThan(200);
});

test('a crash is found after a huge line, and after a long quiet stretch', async () => {
  const text = `${'x'.repeat(3_000_000)}\n${FATAL(1)}${'quiet\n'.repeat(30_000)}[ 03-09 14:05:06.789     2:    3 E/AndroidRuntime ]\nFATAL EXCEPTION: main`;
  expect(await read(text)).toMatchObject([{ pid: 1 }, { pid: 2, tid: 3 }]);
});

test('past the limit the oldest crashes go, with a warning', async () => {
  const warnings = [];
  const text = Array.from({ length: MAX_CRASHES + 7 }, (_, index) => FATAL(index + 1)).join('');
  const crashes = await read(text, (warning) => warnings.push(warning));
  expect([crashes.length, crashes[0].pid]).toEqual([MAX_CRASHES, 8]);
  expect(warnings).toEqual([expect.stringContaining('the first 7 are left out')]);
});

test('frames past the limit are counted', async () => {
  const [crash] = await read(FATAL(1) + 'pid: 1, tid: 1\n' + backtrace(...Array(20_000).fill('/a.so')));
  expect(crash.omittedFrames).toBeGreaterThan(0);
  expect(crash.frames.length + crash.omittedFrames).toBe(20_000);
});

test('where all frames do not fit, the oldest crashes keep their diagnosis and top frame', async () => {
  const overflow = `signal 11 (SIGSEGV), code 2 (SEGV_ACCERR)\n${backtrace(...Array(256).fill('/data/a.so (walk+4)'))}\n`;
  const crashes = await read(overflow.repeat(200));
  expect(crashes).toHaveLength(200);
  expect(crashes[0]).toMatchObject({
    frames: [{ index: 0 }],
    omittedFrames: 255,
    diagnosis: { kind: 'stack-overflow' },
  });
  expect(crashes.at(-1).frames).toHaveLength(256);
});

test('deeply nested JSON ends with a warning', async () => {
  const warnings = [];
  expect(await read(`{"metadata": ${'['.repeat(100_000)}`, (warning) => warnings.push(warning))).toEqual([]);
  expect(warnings).toHaveLength(1);
});

test('a name whose demangled form doubles forty times stays mangled', async () => {
  const doublings = Array.from({ length: 40 }, (_, index) => `S${index.toString(36).toUpperCase()}_`);
  const symbol = `_Z1f1AIiiE${doublings.map((last) => `S_I${last}${last}E`).join('')}`;
  const [{ frames }] = await read(backtrace(`/a.so (${symbol}+4)`, '/a.so (_Z1gv+4)'));
  expect(frames.map((frame) => frame.demangled)).toEqual([undefined, 'g()']);
});
