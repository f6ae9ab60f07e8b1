// Runs the real CLI, as built in dist/.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa, type Options } from 'execa';
import { onTestFinished } from 'vitest';
import { writeFiles, type Files } from '../../scripts/support/toolchain.js';
import { packageFile } from '../../src/core/package-root.js';
import type { RunEvent, TestResult } from '../../src/events/events.js';

export const CLI = packageFile('dist', 'artrun.cjs');

/** A folder with these files, which is removed after the test. */
export function project(files: Files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'artrun-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  writeFiles(folder, files);
  return folder;
}

/** The running command, in a new empty folder unless `cwd` is given. Awaiting it never throws for its status. */
export function artrun(words: string[], options: Options = {}) {
  const sameEverywhere = {
    // Libraries act on this variable, so a developer's run sets it as CI does.
    CI: 'true',
    GITHUB_ACTIONS: undefined,
    GITHUB_STEP_SUMMARY: undefined,
    ANDROID_SERIAL: undefined,
    FORCE_COLOR: undefined,
    NO_COLOR: undefined,
  };
  return execa(process.execPath, [CLI, ...words], {
    timeout: 170_000,
    ...options,
    cwd: options.cwd ?? project(),
    env: { ...sameEverywhere, ...options.env },
    reject: false,
  } as { reject: false });
}

/** Waits for the end too: until then the command may write to its folder, which is removed next. */
export function stopAfterTest(running: ReturnType<typeof artrun>) {
  onTestFinished(async () => {
    running.kill();
    await running;
  });
}

export function parseEvents(stdout: string) {
  const events = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line) as RunEvent);
  const results = events.flatMap((event) => (event.type === 'test-finished' ? [event.result] : []));
  const nameOf = (result: TestResult) => `${result.className.replace(/.*\./, '')}#${result.name}`;
  return {
    events,
    results,
    /** `Class#name verdict`, in the order of the run, so that a test that is reported twice shows. */
    verdicts: results.map((result) => `${nameOf(result)} ${result.verdict}`),
    result(name: string) {
      const found = results.find((result) => nameOf(result) === name);
      if (!found) throw new Error(`no result for ${name}; there are: ${results.map(nameOf).join(', ')}`);
      return found;
    },
  };
}

/** `artrun test` with the JSON reporter. `text` is what the terminal reporter wrote. */
export async function runTests(serial: string, words: string[], options: Options = {}) {
  const { exitCode, stdout, stderr } = await artrun(['test', '-s', serial, '--reporter', 'json', ...words], options);
  return { status: exitCode, text: stderr, ...parseEvents(stdout) };
}

/** Collects a stream's text, and lets a test wait for a part of it. */
export function transcript(...streams: NodeJS.ReadableStream[]) {
  let text = '';
  let position = 0;
  for (const stream of streams) stream.on('data', (data) => (text += data));
  return {
    get text() {
      return text;
    },
    /** Returns all that came since the last wait, up to the end of the match. */
    async until(pattern: RegExp, timeoutMs = 120_000) {
      for (
        const deadline = Date.now() + timeoutMs;
        Date.now() < deadline;
        await new Promise((go) => setTimeout(go, 10))
      ) {
        const match = pattern.exec(text.slice(position));
        if (match) return text.slice(position, (position += match.index + match[0].length));
      }
      throw new Error(`${pattern} did not come; the text is:\n${text}`);
    },
  };
}

export function classes(...names: string[]) {
  return names.flatMap((name) => ['--class', name]);
}
