import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { formatCrash } from '../../../src/crash/format/format.js';
import { backtrace, captured, read } from './support.js';

const format = async (content) => formatCrash((await read(content))[0]);

test("a real overflow folds to the user's method", async () => {
  const [crash] = await read(readFileSync(captured('large-frame.log')));
  expect(crash.diagnosis.summary).toBe('stack overflow (SIGSEGV in the interpreter)');
  expect(formatCrash(crash)).toEqual([
    'LargeFrame.recurse  × 42, then the report is cut off',
    '(214 other frames folded)',
    'hint: unbounded recursion, or try --stack-size 32m',
  ]);
});

test('mutual recursion is one line', async () => {
  const [first] = await format(readFileSync(captured('native-recursion.log')));
  expect(first).toMatch(/^p[io]ng \(libfaults.so\) ← p[io]ng \(libfaults.so\) {2}× 128, then the report is cut off$/);
});

test("the user's frames lead, demangled, without the runner's", async () => {
  const deployed = '/data/local/tmp/artrun/0123';
  const frames = backtrace(
    '/apex/com.android.runtime/lib64/bionic/libc.so (strlen+16)',
    `${deployed}/libgame.so (_ZN4game4drawEi+8)`,
    `${deployed}/libgame.so`,
    '/apex/com.android.art/lib64/libart.so (art_quick_generic_jni_trampoline+148)',
    ...Array(3).fill(`${deployed}.apk (com.example.GameTest.walk+2)`),
    `${deployed}.apk (org.junit.runners.ParentRunner.run+2)`,
    `${deployed}.jar (dev.artrun.runner.Main.run+2)`,
  );
  expect((await format(frames)).slice(0, -1)).toEqual([
    'game::draw  libgame.so',
    'libgame.so+0x1000',
    'GameTest.walk  × 3',
    '(4 other frames folded; the innermost is strlen in libc.so)',
  ]);
});

test('a Java crash shows its causes', async () => {
  const trace = 'FATAL EXCEPTION: main\na.Bad: no\n\tat a.B.c(B.java:1)\nCaused by: a.Root\n\tat a.B.d(B.java:2)';
  expect(await format(trace)).toEqual([
    'a.Bad: no',
    'B.c  B.java:1',
    'caused by a.Root',
    'B.d  B.java:2',
    'hint: start with the last cause',
  ]);
});

test('a report cannot drive the terminal or flood it', async () => {
  const frames = Array.from({ length: 500 }, (_, index) => `/data/a.so (f${index}+4)`);
  const lines = await format(`Abort message: 'a\x1b]0;title\x07${'b'.repeat(9000)}'\n${backtrace(...frames)}`);
  expect(lines.join('')).not.toMatch(/\p{Cc}/u);
  expect(lines[0]).toMatch(/^abort message: a .{400,500}…$/);
  expect(lines.at(-2)).toBe('(488 other frames folded)');
});
