// `--runner junit` against JUnit's ConsoleLauncher started by hand, both as whole commands on the generated suite.
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { CLI } from '../../scripts/support/script.js';
import { findAdb } from '../../src/adb/program.js';
import { specSuiteApk, TESTS_PER_CLASS } from './spec-suite.js';

const LIMIT_MS = 15 * 60_000;

export async function measureJUnitRunner(
  serial: string,
  classCount = 100,
): Promise<{ artrunSeconds: number; consoleSeconds: number }> {
  const apk = await specSuiteApk(classCount);
  const tests = classCount * TESTS_PER_CLASS;
  // artrun goes last, since it may leave dex2oat at work on the device.
  const consoleSeconds = await timeConsoleLauncher(serial, apk, tests);
  return { artrunSeconds: await timeArtrun(serial, apk, tests), consoleSeconds };
}

/** The push is not timed, and the launcher gets artrun's heap and prints only its summary. */
async function timeConsoleLauncher(serial: string, apk: string, tests: number): Promise<number> {
  const adb = (...words: string[]): Promise<{ stdout: string; durationMs: number }> =>
    execa(findAdb(), ['-s', serial, ...words], { stdin: 'ignore', timeout: LIMIT_MS });
  const folder = `/data/local/tmp/console-launcher-${randomUUID()}`;
  try {
    await adb('push', apk, `${folder}/tests.apk`);
    const vm = `dalvikvm64 -Xmx512m -Djava.io.tmpdir=${folder} -cp ${folder}/tests.apk`;
    const launcher = 'org.junit.platform.console.ConsoleLauncher execute -c spec.SpecV1 --details=summary';
    const { stdout, durationMs } = await adb('shell', `${vm} ${launcher}`);
    if (!stdout.includes(` ${tests} tests successful`)) throw new Error(`ConsoleLauncher missed tests: ${stdout}`);
    return durationMs / 1000;
  } finally {
    await adb('shell', `rm -rf ${folder}`);
  }
}

async function timeArtrun(serial: string, apk: string, tests: number): Promise<number> {
  const cwd = mkdtempSync(join(tmpdir(), 'artrun-bench-'));
  try {
    const words = [CLI, 'test', '-s', serial, '--apk', apk, '--suite', 'SpecV1', '--runner', 'junit'];
    const options = { cwd, timeout: LIMIT_MS, env: { NODE_EXTRA_CA_CERTS: undefined } };
    const { stdout, durationMs } = await execa(process.execPath, words, options);
    if (!stdout.replaceAll(',', '').includes(`${tests} passed`)) throw new Error(`artrun missed tests: ${stdout}`);
    return durationMs / 1000;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
