// The same benchmarks on the host's JVM, for --compare-jvm. There JMH starts its forks itself, with its compiler hints.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { killWindowsTree } from '../core/kill-tree.js';
import { isFile } from '../build/files.js';
import { javaEnvironment, type Jdk } from '../build/tools/jdk.js';
import { makeScratchFolder } from '../core/cache.js';
import { hostCommand } from '../core/shell-quote.js';
import { abortable } from '../core/time.js';
import type { VmOptions } from '../device/options.js';
import { copyPushes, type Transfer } from '../device/transfer.js';
import { propertyFlags } from '../device/vm-command.js';
import { writeClassPathJar } from '../execute/jvm/class-path-jar.js';
import { HARNESS_MAIN, harnessArguments, harnessJar, HUNG, planFrom, readAnswer, timeFor } from './harness.js';
import type { BenchPlan, Case, Outcome, Step } from './harness.js';
import { Lines } from './lines.js';
import type { BenchEnvironment, Place } from './place.js';
import { resultFrom, type JmhResult } from './result.js';

export interface JvmBenchContext {
  jdk: Jdk;
  classPath: string[];
  options: VmOptions;
  pushes: Transfer[];
  jmhArguments: string[];
}

const CLASS_PATH_JAR = 'class-path.jar';
const CAN_KILL_GROUPS = process.platform !== 'win32';

export class JvmBench implements Place {
  readonly runtime = 'jvm';
  readonly #context: JvmBenchContext;
  readonly #environment: BenchEnvironment;
  readonly #folder = makeScratchFolder();
  readonly #workFolder = join(this.#folder, 'work');
  #cases: Case[] = [];

  constructor(context: JvmBenchContext, environment: BenchEnvironment) {
    this.#context = context;
    this.#environment = environment;
  }

  /** The same options and lists give the same cases in the same order as on the device. */
  async prepare(): Promise<void> {
    mkdirSync(this.#workFolder);
    copyPushes(this.#context.pushes, this.#workFolder);
    await writeClassPathJar(join(this.#folder, CLASS_PATH_JAR), [...this.#context.classPath, harnessJar()]);
    this.#cases = planFrom(await this.#run<BenchPlan>({ name: 'plan' }, timeFor()), 'the JVM').cases;
  }

  async measure(index: number): Promise<Outcome<JmhResult>> {
    const { limitMs, forks, warmupForks, jvmArgs } = this.#cases[index] as Case;
    const outcome = await this.#run<{ result: string }>({ name: 'jvm', index }, timeFor(limitMs, forks + warmupForks));
    if (outcome.problem) return outcome;
    const origin = { runtime: this.runtime, device: `JDK ${this.#context.jdk.version}`, warnings: [] } as const;
    // JMH's own list has the values of -D too, which no report may hold.
    return { answer: { ...resultFrom(outcome.answer.result), jvmArgs, artrun: origin } };
  }

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  async #run<Answer>(step: Step, timeMs: number): Promise<Outcome<Answer>> {
    const { jdk, options, jmhArguments } = this.#context;
    const { print, signal, trace } = this.#environment;
    const answerFile = join(this.#folder, 'answer.json');
    signal.throwIfAborted();
    rmSync(answerFile, { force: true });
    const words = [
      // The forks inherit these. And -cp is relative, since it splits at any colon.
      ...propertyFlags(options.define),
      ...['-cp', join('..', CLASS_PATH_JAR), HARNESS_MAIN, ...harnessArguments(answerFile, step, jmhArguments)],
    ];
    trace(hostCommand([jdk.java, ...words]));
    const variables = Object.fromEntries(options.env.map((pair) => pair.split(/=(.*)/s, 2) as [string, string]));
    const java = execa(jdk.java, words, {
      cwd: this.#workFolder,
      env: { ...javaEnvironment(jdk), ...variables },
      // A group of its own, so that one kill reaches JMH's fork as well.
      detached: CAN_KILL_GROUPS,
      stdin: 'ignore',
      encoding: 'buffer',
      buffer: false,
      reject: false,
    });
    const [stdout, stderr] = [new Lines(print), new Lines(print)];
    java.stdout.on('data', stdout.write);
    java.stderr.on('data', stderr.write);
    const limit = AbortSignal.timeout(timeMs);
    const kill = (): void => killWithForks(java.pid);
    const { exitCode, signal: killer } = await abortable(AbortSignal.any([signal, limit]), java, kill);
    for (const lines of [stdout, stderr]) lines.flush();
    signal.throwIfAborted();
    if (limit.aborted) return { problem: HUNG };
    const outcome = isFile(answerFile) ? readAnswer<Answer>(readFileSync(answerFile, 'utf8')) : undefined;
    return (
      outcome ?? { problem: { verdict: 'crashed', reason: `the JVM ended with ${killer ?? `status ${exitCode}`}` } }
    );
  }
}

function killWithForks(pid: number | undefined): void {
  if (pid === undefined) return;
  if (!CAN_KILL_GROUPS) return void killWindowsTree(pid);
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}
