// What a run shows on the terminal and writes as XML, whatever its tests print or throw.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import { measuredCli } from '../../scripts/support/measured-cli.js';
import { buildApk, junit5 } from '../../scripts/support/toolchain.js';
import { hostCommand } from '../../src/core/shell-quote.js';
import { artrun, CLI, project } from '../support/cli.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';

const SOURCE = String.raw`import org.junit.jupiter.api.*;
class Sums {
  @Test void adds() {
    System.out.println("about to add");
    Assertions.assertEquals(3, 1 + 1);
  }
  @Test void passes() { System.out.println("not shown"); }
  @Test @Disabled("later") void waits() {}
}
class Slow { @Test void sleeps() throws Exception { Thread.sleep(1500); } }
class Awkward {
  static final String TEXT = "]]>]]> <a b=\"&\"> \0\1\33[31m \ud800 \udc00 \uffff \ud83d\ude00 end";
  @Test @DisplayName(TEXT) void throwsIt() { System.out.print(TEXT); System.err.print(TEXT); throw new Error(TEXT); }
  @Test @Disabled(TEXT) void skips() {}
  @Test void printsBytes() { for (int b = 0; b < 256; b++) System.out.write(b); System.out.flush(); }
  @Test void throwsMuch() { throw new Error(new String(new char[5_000_000]).replace('\0', 'x')); }
  @Test void throwsBadly() { throw new Error() { public String getMessage() { throw new IllegalStateException(); } }; }
}
class Flood {
  static void flood(java.io.OutputStream out) throws Exception {
    byte[] block = new byte[1 << 20];
    java.util.Arrays.fill(block, (byte) 'x');
    out.write("first".getBytes());
    for (int count = 0; count < 1024; count++) out.write(block);
    Thread.sleep(200);
    out.write("last".getBytes());
    Assertions.fail();
  }
  @Test void java() throws Exception { flood(System.out); }
  @Test void descriptor() throws Exception { flood(new java.io.FileOutputStream(java.io.FileDescriptor.out)); }
}`;

const device = useDevice();
let words;
beforeAll(async () => {
  const apk = await buildApk({ sources: { 'Sums.java': SOURCE }, libraries: junit5() });
  words = ['test', '-s', device.serial, '--apk', apk];
});

test.each(['spec', 'junit'])('a failure under %s has values, own frames, output and a rerun', async (runner) => {
  const { exitCode, stdout, stderr } = await artrun([...words, '--class', 'Sums', '--runner', runner]);
  expect(stdout.replace(/[\d.]+ m?s$/, 'TIME').split('\n')).toEqual([
    'FAIL  Sums#adds',
    '  org.opentest4j.AssertionFailedError: expected: <3> but was: <2>',
    '    expected: 3',
    '    actual:   2',
    '    at Sums.adds(Sums.java:5)',
    '  stdout:',
    '    about to add',
    expect.stringMatching(new RegExp(`^  rerun: artrun test --apk .* --runner ${runner} --class .?Sums#adds.?$`)),
    '',
    'SKIP  Sums#waits  later',
    '1 passed, 1 failed, 1 skipped in TIME',
  ]);
  expect(stderr).toMatch(/^(pushing .*\n)?running (at least )?3 tests in 1 class\n(pushing .*\n)?starting on .*$/);
  expect(stderr).not.toMatch(/pushing[^]*pushing/);
  expect(exitCode).toBe(1);
});

test('passes, output and the seed are shown on request', async () => {
  const { stdout, stderr } = await artrun([
    ...words,
    '--class',
    'Sums#passes',
    '--show-passed',
    '--show-output',
    '--shuffle',
  ]);
  expect(stdout).toMatch(/^Sums#passes \| not shown\nPASS {2}Sums#passes {2}[\d,]+ ms\n1 passed/);
  expect(stderr).toMatch(/--seed \d+ gives this order again/);
});

test.runIf(process.platform === 'linux')(
  'a terminal shows the running test, and is left with the summary',
  async () => {
    const command = hostCommand([process.execPath, CLI, ...words, '--class', 'Slow']);
    const env = { TERM: 'xterm', GITHUB_ACTIONS: undefined, NO_COLOR: '1' };
    const { stdout } = await execa('script', ['-qec', `stty cols 100 rows 30; ${command}`, '/dev/null'], {
      cwd: project(),
      env,
    });
    expect(stdout).toMatch(/\[0 s\] reading the tests[^]*starting on[^]*0\/1 {2}0 passed[^]*Slow#sleeps/);
    expect(stdout.slice(stdout.lastIndexOf('\u001b[G') + 3).trim()).toMatch(/^1 passed in [\d.]+ s$/);
  },
);

test.runIf(hasVirtualDevice).each(['spec', 'junit'])('any text under %s gives valid XML', async (runner) => {
  const cwd = project();
  const { stdout } = await artrun([...words, '--class', 'Awkward', '--runner', runner, '--junit', 'a.xml'], { cwd });
  expect(stdout).toMatch(/1 passed, 3 failed, 1 skipped/);
  expect(stdout).not.toContain('\u001b');
  const read = async (path) => (await execa('xmllint', ['--xpath', `string(${path})`, 'a.xml'], { cwd })).stdout;
  for (const part of ['error/@message', 'error', 'system-out', 'system-err']) {
    expect(await read(`//testcase[@name="throwsIt"]/${part}`)).toMatch(/]]>]]> <a b="&"> .* 😀 end/);
  }
  expect(await read('//testcase[@name="throwsMuch"]/error')).toMatch(/xx\s*\[\.\.\. [\d,]+ \w+ cut \.\.\.]/);
  expect(readFileSync(join(cwd, 'a.xml')).length).toBeLessThan(500_000);
});

test.runIf(hasVirtualDevice).each(['java', 'descriptor'])('1 GB through %s costs bounded memory', async (way) => {
  const { stdout, peakMegabytes } = await measuredCli([...words, '--class', `Flood#${way}`, '--reporter', 'json']);
  const { result } = stdout
    .split('\n')
    .map((line) => JSON.parse(line))
    .find(({ type }) => type === 'test-finished');
  const [, head, cut, tail] = /^(firstx*)\n\[\.\.\. ([\d,]+) bytes cut \.\.\.]\n(x*last)$/.exec(result.stdout);
  const counted = head.length + Number(cut.replaceAll(',', '')) + tail.length;
  // What reaches a descriptor's file while it is being emptied is not counted.
  if (way === 'java') expect(counted).toBe(2 ** 30 + 9);
  else expect(counted).toBeGreaterThan(2 ** 28);
  expect(peakMegabytes).toBeLessThan(250);
});
