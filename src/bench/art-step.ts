// One step of the harness, in a fresh VM on the device.
import { text } from 'node:stream/consumers';
import { DeviceLostError } from '../adb/device.js';
import { DeviceFileError, pullFile } from '../adb/files.js';
import { abortable } from '../core/time.js';
import type { DeviceTarget, DeviceVm } from '../execute/art/device-target.js';
import { NO_ROOM_FOR_HEAP, startFailure } from '../execute/runner/start-failure.js';
import { HARNESS_MAIN, harnessArguments, HUNG, readAnswer, timeFor } from './harness.js';
import type { Outcome, Problem, Step } from './harness.js';
import { Lines } from './lines.js';
import type { BenchEnvironment } from './place.js';

const STDERR_TAIL_CHARS = 8192;

export interface ArtStep extends Step {
  jmhArguments: string[];
  limitMs?: number;
}

/** Every VM of `artrun bench` on a device starts here. Only those of the step `fork` run a benchmark. */
export async function runOnArt<Answer>(
  target: DeviceTarget,
  step: ArtStep,
  { print, signal }: BenchEnvironment,
): Promise<Outcome<Answer>> {
  const { session } = target;
  const answerFile = `${session.folder}/bench/answer.json`;
  signal.throwIfAborted();
  // Program leaves `exited` in the VM's folder, which every step shares.
  await session.ask(`rm -f ${answerFile} ${session.folder}/vm*/exited`);
  const [stdout, stderr] = [new Lines(print), new Lines(print)];
  let errorTail = '';
  const vm = await target.startProgram(HARNESS_MAIN, harnessArguments(answerFile, step, step.jmhArguments), {
    stdout: stdout.write,
    stderr: (data) => {
      // There it is only the dump of a VM that did not start, which `startFailure` puts into a line.
      if (step.name !== 'plan') stderr.write(data);
      errorTail = (errorTail + data.toString()).slice(-STDERR_TAIL_CHARS);
    },
  });
  vm.process.shell.closeInput();
  const limit = AbortSignal.timeout(timeFor(step.limitMs));
  const status = await abortable(AbortSignal.any([signal, limit]), vm.exited, () => vm.kill());
  for (const lines of [stdout, stderr]) lines.flush();
  signal.throwIfAborted();
  if (limit.aborted) return { problem: HUNG };
  if (status === undefined) throw new DeviceLostError(target.name);

  const outcome = status === 0 ? readAnswer<Answer>(await answerIn(target, answerFile)) : undefined;
  if (outcome === undefined) return { problem: await deathOf(target, vm, step, status, errorTail) };
  if (outcome.problem?.failures === undefined) return outcome;
  await vm.log.catchUp();
  return {
    problem: { ...outcome.problem, failures: await vm.withHints(outcome.problem.failures, [...vm.log.waiting]) },
  };
}

async function answerIn({ session }: DeviceTarget, file: string): Promise<string> {
  try {
    return await pullFile(session.device, file, text);
  } catch (error) {
    if (error instanceof DeviceFileError) return '';
    throw error;
  }
}

async function deathOf(
  target: DeviceTarget,
  vm: DeviceVm,
  step: Step,
  exitStatus: number,
  output: string,
): Promise<Problem> {
  await vm.log.catchUp();
  const fullDisk = await vm.checkDisk();
  if (fullDisk) throw fullDisk;
  const logged = vm.log.waiting;
  const exitCalled = (await target.session.ask(`[ -f ${vm.folder}/exited ] && echo yes`)) !== '';
  // The plan runs none of the user's code, so there it is the VM's options that are wrong.
  if (step.name === 'plan' || logged.some(({ level, message }) => level === 'F' && NO_ROOM_FOR_HEAP.test(message))) {
    throw startFailure(target.name, exitStatus, output, logged);
  }
  const death = await vm.explainDeath({ exitStatus, exitCalled, output });
  return { verdict: 'crashed', reason: death.crash.diagnosis.summary, ...death };
}
