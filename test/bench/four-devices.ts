// How near four devices come to a quarter of the time, with tests that sleep.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { CLI } from '../../scripts/support/script.js';
import { buildApk, JUNIT_4 } from '../../scripts/support/toolchain.js';
import { startVirtualDevice, type VirtualDevice } from '../../src/device/virtual.js';

const DEVICES = 4;
const NAP_MS = 200;
/** 60 classes of 1 to 9 tests: 291 tests, which sleep for a minute in all. */
const TEST_COUNTS = Array.from({ length: 60 }, (_, index) => 1 + (index % 9));

/** The whole command's first run, on fresh devices: it pushes to each, and has no recorded durations. */
export async function measureFourDevices(): Promise<{ seconds: number; idealSeconds: number }> {
  const sources = TEST_COUNTS.map(
    (tests, index) => [`nap/Nap${index}Test.java`, testClass(`Nap${index}Test`, tests)] as const,
  );
  const apk = await buildApk({ sources: Object.fromEntries(sources), libraries: [JUNIT_4] });
  const tests = TEST_COUNTS.reduce((sum, each) => sum + each);
  const cwd = mkdtempSync(join(tmpdir(), 'artrun-four-devices-'));
  const devices: VirtualDevice[] = [];
  try {
    while (devices.length < DEVICES) devices.push(await startVirtualDevice());
    const words = [CLI, 'test', '--apk', apk, ...devices.flatMap(({ serial }) => ['--serial', serial])];
    const { stdout, durationMs } = await execa(process.execPath, words, {
      cwd,
      timeout: 300_000,
      env: { NO_COLOR: '1' },
    });
    if (!stdout.startsWith(`${tests} passed`)) throw new Error(`${tests} tests should have passed:\n${stdout}`);
    return { seconds: durationMs / 1000, idealSeconds: (tests * NAP_MS) / 1000 / DEVICES };
  } finally {
    await Promise.all(devices.map((device) => device.stop()));
    rmSync(cwd, { recursive: true, force: true });
  }
}

function testClass(name: string, tests: number): string {
  const methods = Array.from(
    { length: tests },
    (_, index) => `  @org.junit.Test public void naps${index}() throws Exception { Thread.sleep(${NAP_MS}); }\n`,
  );
  return `package nap;\npublic class ${name} {\n${methods.join('')}}\n`;
}
