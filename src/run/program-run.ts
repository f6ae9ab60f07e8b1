// `artrun run`: a main method, with the streams and the exit status that `java` would give it.
import type { Readable, Writable } from 'node:stream';
import { DeviceLostError } from '../adb/device.js';
import type { Shell } from '../adb/shell.js';
import { ExitStatus } from '../core/errors.js';
import { abortable, unlessAborted } from '../core/time.js';
import { AGENT_MISSING_STATUS } from '../device/jdwp.js';
import { frameworkNeedOfProgram } from '../plan/android/program-natives.js';
import { findMainClass } from '../plan/main-class.js';
import type { Debugger } from '../execute/art/debugger.js';
import type { RunEnvironment } from '../session/environment.js';
import type { Attempt } from '../events/events.js';
import type { Measured } from '../events/measured.js';
import { DeviceTarget } from '../execute/art/device-target.js';
import { agentMissing, NO_ROOM_FOR_HEAP, startFailure } from '../execute/runner/start-failure.js';
import type { Collector } from '../execute/collector.js';
import { Session, type SessionOptions } from '../session/session.js';
import { Steps } from './steps/steps.js';

const SIGNAL_STATUSES = 128;
const BROKEN_PIPE_STATUS = SIGNAL_STATUSES + 13;
const STDERR_TAIL_CHARS = 8192;

export interface Program {
  main: string | undefined;
  arguments: string[];
  stdin: Readable;
  stdout: Writable;
  stderr: Writable;
  debugger?: Debugger;
  profiler?: { collector: Collector; conclude(): Measured };
  /** Called when artrun has nothing more to say before the program's own output. */
  onStart(): void;
}

export interface ProgramResult extends Pick<Attempt, 'crash' | 'crashReport'>, Measured {
  mainClass: string;
  status: number;
}

export async function runProgram(
  options: SessionOptions,
  program: Program,
  environment: RunEnvironment,
): Promise<ProgramResult> {
  const { signal } = environment;
  const { profiler } = program;
  const steps = new Steps();
  try {
    const session = steps.add(new Session(options, environment));
    const [module] = await session.load('main');
    const mainClass = await findMainClass(module.archives, program.main);
    const device = await session.onlyDevice('a program runs on one device');
    const context = {
      ...session.contextFor(module),
      debugger: program.debugger,
      collectors: profiler && [profiler.collector],
    };
    const target = steps.add(await unlessAborted(signal, DeviceTarget.prepare(device.session, context)));
    const need = target.mayChangeLauncher && (await frameworkNeedOfProgram(module.archives, mainClass));
    if (need) target.useAppProcess(need, mainClass);
    const result = await supervise(target, mainClass, program, signal);
    await session.pull(device);
    await target.collect();
    return { ...result, ...profiler?.conclude() };
  } finally {
    await steps.tearDown();
  }
}

async function supervise(
  target: DeviceTarget,
  mainClass: string,
  program: Program,
  signal: AbortSignal,
): Promise<ProgramResult> {
  program.onStart();
  let errorTail = '';
  let shell: Shell | undefined = undefined;
  /** Set once artrun itself ends the program, whose further output is then dropped. */
  let imposedStatus: number | undefined;
  const copy = (data: Buffer, to: Writable): void => {
    if (imposedStatus !== undefined || to.write(data) || shell?.socket.isPaused() !== false) return;
    shell.socket.pause();
    to.once('drain', () => shell?.socket.resume());
  };
  const vm = await target.startProgram(mainClass, program.arguments, {
    stdout: (data) => {
      copy(data, program.stdout);
      program.debugger?.read(data.toString());
    },
    stderr: (data) => {
      copy(data, program.stderr);
      errorTail = (errorTail + data.toString()).slice(-STDERR_TAIL_CHARS);
    },
  });
  shell = vm.process.shell;
  const stopFeeding = feed(program.stdin, shell);
  const endWith = (status: number) => (): void => {
    if (imposedStatus !== undefined) return;
    imposedStatus = status;
    shell.socket.resume();
    vm.kill();
  };
  // As with any filter under `| head`, the program ends when nobody reads it any more.
  for (const stream of [program.stdout, program.stderr]) stream.on('error', endWith(BROKEN_PIPE_STATUS));
  const status = await abortable(signal, vm.exited, endWith(ExitStatus.interrupted));
  stopFeeding();

  if (imposedStatus !== undefined) return { mainClass, status: imposedStatus };
  if (status === undefined) throw new DeviceLostError(target.name);
  if (status === AGENT_MISSING_STATUS && program.debugger?.isReady === false) throw agentMissing(target.name);
  await vm.log.catchUp();
  const logged = vm.log.waiting;
  if (logged.some(({ level, message }) => level === 'F' && NO_ROOM_FOR_HEAP.test(message))) {
    throw startFailure(target.name, status, '', logged);
  }
  const isOrderly =
    status <= SIGNAL_STATUSES || (await target.session.ask(`[ -f ${vm.folder}/exited ] && echo yes`)) !== '';
  if (isOrderly) return { mainClass, status };
  return {
    mainClass,
    status,
    ...(await vm.explainDeath({ exitStatus: status, exitCalled: false, output: errorTail })),
  };
}

/** Returns the function that stops it. */
function feed(input: Readable, shell: Shell): () => void {
  const onData = (data: Buffer): void => {
    if (shell.write(data)) return;
    input.pause();
    shell.socket.once('drain', () => input.resume());
  };
  const onEnd = (): void => shell.closeInput();
  input.on('data', onData).on('end', onEnd).on('error', onEnd);
  return () => void input.off('data', onData).pause();
}
