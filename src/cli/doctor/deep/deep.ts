// `artrun doctor --deep`: tries on a device each thing that artrun relies on, and prints a row of a table for each.
import type { AdbDevice } from '../../../adb/device.js';
import { runShell } from '../../../adb/shell.js';
import { withScratchFolder } from '../../../build/files.js';
import { messageOf } from '../../../core/errors.js';
import { packageVersion } from '../../../core/package-root.js';
import { parseProbe, PROBE_SCRIPT } from '../../../device/probe.js';
import type { Console } from '../../../report/terminal/console.js';
import type { Check } from './check.js';
import { compilerChecks } from './compiler-checks.js';
import { debuggerCheck } from './debugger-check.js';
import { launcherChecks } from './launcher-checks.js';
import { Probe } from './probe.js';
import { tableHead, tableRow, type Outcome } from './table.js';
import { testChecks } from './test-checks.js';

const CHECK_LIMIT_S = 60;

/** Whether every check works or is known to be locked. */
export async function checkDeeply(device: AdbDevice, console: Console, signal: AbortSignal): Promise<boolean> {
  const facts = parseProbe((await runShell(device, PROBE_SCRIPT)).output);
  const { output: build } = await runShell(device, 'getprop ro.build.fingerprint');
  const host = `artrun ${packageVersion()}, Node ${process.versions.node}, ${process.platform} ${process.arch}`;
  console.out(tableHead([`${device.serial}: API ${facts.apiLevel}, ${facts.abis.join(' ')}, ${build.trim()}`, host]));

  return withScratchFolder(async (folder) => {
    let isSound = true;
    for (const check of [...launcherChecks(facts), ...testChecks(facts), ...compilerChecks(facts), debuggerCheck]) {
      const outcome = await attempt(check, device, folder, signal);
      console.out(tableRow(check.name, outcome, console.colors));
      isSound &&= outcome.result !== 'FAILED';
    }
    return isSound;
  });
}

async function attempt(check: Check, device: AdbDevice, folder: string, interrupt: AbortSignal): Promise<Outcome> {
  interrupt.throwIfAborted();
  if (check.lock !== undefined) return { result: 'locked', detail: check.lock };
  const over = new AbortController();
  const timer = setTimeout(() => over.abort(new Error(`it took over ${CHECK_LIMIT_S} s`)), CHECK_LIMIT_S * 1000);
  const signal = AbortSignal.any([interrupt, over.signal]);
  try {
    return { result: 'ok', detail: await check.prove(new Probe(device, folder, signal)) };
  } catch (error) {
    interrupt.throwIfAborted();
    return { result: 'FAILED', detail: messageOf(signal.aborted ? signal.reason : error) };
  } finally {
    clearTimeout(timer);
    over.abort(); // Ends a VM that a failed check left waiting.
  }
}
