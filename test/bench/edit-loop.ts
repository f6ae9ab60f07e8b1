// From saving one test file to its verdict: `artrun test --watch`, and the same steps by hand.
import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { CLI } from '../../scripts/support/script.js';
import { buildApk, junit5, JUNIT_5, mavenJars, runD8, writeFiles } from '../../scripts/support/toolchain.js';
import { findAdb } from '../../src/adb/program.js';
import { sleep } from '../../src/core/time.js';
import type { RunEvent } from '../../src/events/events.js';

const CLASSES = 40;
const TESTS_PER_CLASS = 25;
/** Odd, for the median. One more comes first, and is not counted. */
const EDITS = 7;
/** Its class runs in the middle of the others. */
const EDITED = 'Part27Test';
const PAUSE_BETWEEN_EDITS_MS = 500;
const LIBRARIES = junit5(JUNIT_5, 'console');
const DEVICE_FOLDER = '/data/local/tmp/artrun-by-hand';
const STEP_TIMEOUT_MS = 300_000;

/** Saves the file, and returns the text with which its test now fails. */
type Edit = () => string;

/** The medians over edits of one of 40 JUnit 5 classes, which hold 1,000 tests. */
export async function measureEditLoop(serial: string): Promise<{ artrunSeconds: number; byHandSeconds: number }> {
  const folder = mkdtempSync(join(tmpdir(), 'artrun-edit-loop-'));
  try {
    const save = (name: string, body = ''): void =>
      void writeFiles(folder, { [`src/loop/${name}.java`]: testClass(name, body) });
    for (let number = 0; number < CLASSES; number++) save(`Part${number}Test`);
    // New text each time, so that no cache has seen it and no earlier verdict can pass for this one.
    const edit: Edit = () => {
      const mark = randomUUID();
      save(EDITED, `fail("${mark}");`);
      return mark;
    };
    const mend = (): void => save(EDITED);
    return {
      artrunSeconds: await watching(folder, serial, edit, mend),
      byHandSeconds: await byHand(folder, serial, edit),
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function testClass(name: string, editedBody: string): string {
  const tests = Array.from(
    { length: TESTS_PER_CLASS - 1 },
    (_, index) => `  @Test void parses${index}() { assertEquals(${index}, Integer.parseInt("${index}")); }\n`,
  );
  return `package loop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.Test;
class ${name} {\n${tests.join('')}  @Test void edited() { ${editedBody} }\n}\n`;
}

/** The class is mended between edits, so that it never has the head start of one that failed before. */
async function watching(cwd: string, serial: string, edit: Edit, mend: () => void): Promise<number> {
  const words = [CLI, 'test', '--watch', '--src', 'src', '--serial', serial, '--reporter', 'json'];
  const artrun = execa(process.execPath, words, { cwd, timeout: STEP_TIMEOUT_MS, buffer: { stdout: false } });
  const lines = artrun[Symbol.asyncIterator]();
  const until = async (isAwaited: (event: RunEvent) => boolean): Promise<void> => {
    for (let line; !(line = await lines.next()).done;) if (isAwaited(JSON.parse(line.value) as RunEvent)) return;
    throw new Error('artrun stopped watching');
  };
  const untilIdle = async (status: number): Promise<void> => {
    await until((event) => event.type === 'run-finished' && event.status === status);
    await sleep(PAUSE_BETWEEN_EDITS_MS);
  };
  try {
    await untilIdle(0);
    return await medianSeconds(
      async () => {
        const mark = edit();
        await until((event) => event.type === 'test-finished' && event.result.failures?.[0]?.message === mark);
      },
      async () => {
        await untilIdle(1);
        mend();
        await untilIdle(0);
      },
    );
  } finally {
    artrun.stdin.end('q');
    await lines.return?.();
  }
}

/** In the hand's favour, JUnit is dexed and pushed once beforehand, and only the edited class is run. */
async function byHand(cwd: string, serial: string, edit: Edit): Promise<number> {
  const run = execa({ cwd, timeout: STEP_TIMEOUT_MS });
  const adb = (...words: string[]): Promise<{ stdout: string }> => run(findAdb(), ['-s', serial, ...words]);
  const classPath = (await mavenJars(LIBRARIES)).join(delimiter);
  const junit = await buildApk({ sources: { 'Empty.java': 'class Empty {}' }, libraries: LIBRARIES });
  const launch = `dalvikvm64 -cp tests.jar:junit.apk org.junit.platform.console.ConsoleLauncher execute -c loop.${EDITED}`;
  mkdirSync(join(cwd, 'classes'));
  try {
    await adb('push', junit, `${DEVICE_FOLDER}/junit.apk`);
    return await medianSeconds(async () => {
      const mark = edit();
      await run('javac', ['-g', '--release', '11', '-cp', classPath, '-d', 'classes', ...globSync('src/**', { cwd })]);
      await runD8(['--min-api', '26', '--output', 'tests.jar', ...globSync('classes/**', { cwd })], cwd);
      await adb('push', 'tests.jar', `${DEVICE_FOLDER}/tests.jar`);
      const { stdout } = await adb('shell', `cd ${DEVICE_FOLDER}; ${launch} 2>&1; true`);
      if (!stdout.includes(mark)) throw new Error(`ConsoleLauncher did not report the edit:\n${stdout}`);
    });
  } finally {
    await adb('shell', `rm -rf ${DEVICE_FOLDER}`);
  }
}

async function medianSeconds(timed: () => Promise<void>, afterwards?: () => Promise<void>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round <= EDITS; round++) {
    const start = performance.now();
    await timed();
    if (round > 0) times.push((performance.now() - start) / 1000);
    await afterwards?.();
  }
  return times.sort((a, b) => a - b)[EDITS >> 1] ?? NaN;
}
