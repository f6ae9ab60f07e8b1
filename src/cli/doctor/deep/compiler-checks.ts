// dex2oat, and that each --mode runs code as it says.
import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import { pushFile } from '../../../adb/files.js';
import { ApiLevel } from '../../../core/api-levels.js';
import { unlessAborted } from '../../../core/time.js';
import { compileNow, planCompilation } from '../../../device/compile.js';
import type { VmOptions } from '../../../device/options.js';
import { bitsOf, dex2oatOf, instructionSetOf, type DeviceFacts } from '../../../device/probe.js';
import { DeviceSession } from '../../../device/session.js';
import type { Check } from './check.js';
import { PROBE_JAR, type Probe } from './probe.js';

/** Over the JIT's threshold on any Android, which is a 16-bit count. */
const HOT = 200_000;
const PATIENCE_MS = 10_000;

const TRIALS = {
  default: { calls: HOT, waitMs: PATIENCE_MS, tier: 'jit', seen: 'a hot method is compiled' },
  interpreter: { calls: HOT, waitMs: 500, tier: 'interpreter', seen: 'a hot method stays interpreted' },
  jit: { calls: 1, waitMs: PATIENCE_MS, tier: 'jit', seen: 'a method is compiled at its first call' },
  aot: { calls: 1, waitMs: 0, tier: 'aot', seen: "a method runs dex2oat's code" },
};

export function compilerChecks(facts: DeviceFacts): Check[] {
  const [abi = ''] = facts.abis;
  const lock = dex2oatLock(facts);
  return [
    { name: 'dex2oat', lock, prove: (probe) => proveDex2oat(probe, abi) },
    { name: 'no --mode', prove: (probe) => proveMode(probe, abi, {}) },
    { name: '--mode jit', prove: (probe) => proveMode(probe, abi, { mode: 'jit' }) },
    { name: '--mode aot', lock, prove: (probe) => proveMode(probe, abi, { mode: 'aot' }) },
    { name: '--mode interpreter', prove: (probe) => proveMode(probe, abi, { mode: 'interpreter' }) },
    // This launcher keeps its JIT on, so artrun has other flags for it.
    {
      name: 'interpreter, app_process',
      prove: (probe) => proveMode(probe, abi, { mode: 'interpreter', launcher: 'app_process' }),
    },
  ];
}

async function proveMode(probe: Probe, abi: string, options: Partial<VmOptions>): Promise<string> {
  const { calls, waitMs, tier, seen } = TRIALS[options.mode ?? 'default'];
  const { out } = await probe.run(
    'Tier',
    { ...options, abi },
    { arguments: [bitsOf(abi) / 8, calls, waitMs].map(String) },
  );
  assert(out === tier, `expected ${tier} to run the method, and found ${out}`);
  return seen;
}

function dex2oatLock(facts: DeviceFacts): string | undefined {
  const { apiLevel } = facts;
  if (apiLevel < ApiLevel.odexBesideLinks) return `artrun uses dex2oat from API ${ApiLevel.odexBesideLinks}`;
  const isKept = apiLevel > ApiLevel.dex2oatLastInSystem && apiLevel < ApiLevel.dex2oatForShellAgain;
  return isKept && dex2oatOf(facts) === undefined ? `API ${apiLevel} keeps dex2oat from the shell user` : undefined;
}

/** In the session's own folder, since the device's cache may hold what an earlier dex2oat made. */
async function proveDex2oat({ device, signal }: Probe, abi: string): Promise<string> {
  const session = await DeviceSession.open(device);
  try {
    const path = `${session.folder}/probe.jar`;
    await pushFile(device, [readFileSync(PROBE_JAR)], path);
    const inSession = (name: string): string => `${session.folder}/${name}`;
    const compilation = planCompilation(session, [{ path, hasCode: true }], abi, 'speed', inSession);
    assert(compilation, 'the shell user cannot run it');
    await unlessAborted(signal, compileNow(session, compilation));
    const bytes = Number(await session.ask(`stat -c %s ${compilation.folder}/oat/${instructionSetOf(abi)}/0.odex`));
    assert(bytes > 0, 'it wrote no .odex file');
    return `it compiles a jar for ${abi}`;
  } finally {
    await session.close();
  }
}
