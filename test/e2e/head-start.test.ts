// While new code is being planned, a VM is already starting. Whatever the plan turns out to be, nothing is left of it.
import { expect, test } from 'vitest';
import { buildApk, junit5 } from '../../scripts/support/toolchain.js';
import { artrun, project } from '../support/cli.js';
import { leftovers, useDevice } from '../support/device.js';

const device = useDevice();

async function firstRun(...words) {
  const source = 'class Fresh { @org.junit.jupiter.api.Test void runs() { System.out.print("ran"); } }';
  const apk = await buildApk({ sources: { 'Fresh.java': source }, libraries: junit5() });
  const env = { ARTRUN_CACHE_DIR: project() };
  const run = await artrun(['test', '-s', device.serial, '--apk', apk, '--verbose', ...words], { env });
  await expect.poll(() => leftovers(device.serial), { timeout: 5000 }).toEqual([]);
  return { ...run, vms: run.stderr.match(/exec \S*dalvikvm64 .*/g) ?? [] };
}

test('the VM that started early runs the tests', async () => {
  const { stdout, vms } = await firstRun();
  expect(stdout).toMatch(/^1 passed/);
  expect(vms).toHaveLength(1);
});

test('it gives way to another if the plan changes the class path', async () => {
  const { stdout, vms } = await firstRun('--runner', 'junit');
  expect(stdout).toMatch(/^1 passed/);
  expect(new Set(vms.map((command) => /-cp \S+/.exec(command)[0])).size).toBe(2);
});

test.each([
  ['a mistake in the selection', ['--class', 'Frseh'], 2, /did you mean Fresh/],
  ['a mistake in the selection, before one about the device', ['--class', 'Frseh', '--abi', 'x86'], 2, /did you mean/],
  ['an empty shard', ['--shard', '2/2'], 0, /running 0 tests/],
  ['a VM that does not start', ['--vm-arg=-Xms1'], 2, /did not start.*not a valid memory value/],
])('%s ends the run as it would without one', async (_, words, status, text) => {
  const { exitCode, stderr } = await firstRun(...words);
  expect([exitCode, stderr.split('\n').slice(-12).join('\n')]).toEqual([status, expect.stringMatching(text)]);
});
