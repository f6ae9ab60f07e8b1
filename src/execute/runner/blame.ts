// Why a VM ended before its time.
import type { VmStream } from './vm-stream.js';
import type { Vm } from './vm.js';
import type { Blame } from './watchdog.js';

/** With which the runner halts when it cannot even report. */
const RUNNER_FAILED_STATUS = 70;
const OUT_OF_MEMORY = 'java.lang.OutOfMemoryError';

export async function blameFor(vm: Vm, stream: VmStream, exitStatus: number): Promise<Blame> {
  if (stream.breakdown) return stream.breakdown;
  const { exitCaller } = stream;
  const exitCalled = exitCaller !== undefined && stream.state !== 'done';
  const output = stream.printed.texts().stderr ?? '';
  if (exitStatus === RUNNER_FAILED_STATUS && !exitCalled && (await mentionsFullHeap(vm, output))) {
    const message = 'the heap was too full even to report the error';
    const trace = `${OUT_OF_MEMORY}: ${message}\n`;
    return { verdict: 'failed', failures: [{ type: OUT_OF_MEMORY, message, trace, isAssertion: false }] };
  }
  const found = await vm.explainDeath({ exitStatus, exitCalled, output });
  const caller = exitCalled && exitCaller ? { threads: `System.exit was called\n${exitCaller}` } : {};
  return { verdict: 'crashed', reason: found.crash.diagnosis.summary, ...found, ...caller };
}

export async function withHang(blame: Blame): Promise<Blame> {
  if (!blame.threads?.startsWith('"')) return blame;
  const hang = (await import('../../crash/hang-of-test.js')).hangOfTest(blame.threads);
  return hang ? { ...blame, hang } : blame;
}

async function mentionsFullHeap({ log }: Vm, output: string): Promise<boolean> {
  await log?.catchUp();
  return [output, ...(log?.waiting.map(({ message }) => message) ?? [])].some((text) =>
    text.includes('OutOfMemoryError'),
  );
}
