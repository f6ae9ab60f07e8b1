// What the host asks of src/java/bench, and what that answers. Each step has a VM of its own.
import type { Failure } from '../core/failure.js';
import { packageFile } from '../core/package-root.js';
import { UserError } from '../core/errors.js';
import type { Attempt } from '../events/events.js';

export const HARNESS_MAIN = 'dev.artrun.bench.Harness';

/** One benchmark in one of JMH's modes, with one value for each parameter. */
export interface CaseName {
  benchmark: string;
  /** JMH's, such as `avgt`. */
  mode: string;
  params?: Record<string, string>;
}

export interface Case extends CaseName {
  /** The names of those that `-p` sets. */
  givenParams?: string[];
  generatedClass: string;
  threads: number;
  /** At least 1. */
  forks: number;
  asksForNoFork: boolean;
  warmupForks: number;
  jvm?: string;
  jvmArgs: string[];
  /** How long a fork would take if every iteration ran into JMH's time-out. */
  limitMs: number;
}

export interface BenchPlan {
  cases: Case[];
  /** What the command line selects by: regular expressions, and `-bm`. */
  includes?: string[];
  excludes?: string[];
  modes?: string[];
  /** Set after an option such as `-l`, whose answer JMH has printed. */
  isAnswered?: boolean;
  stopsAtFailure?: boolean;
  isSilent?: boolean;
  /** JMH's `-o`, `-rff` and `-rf`. */
  logFile?: string;
  resultFile?: string;
  resultFormat?: string;
}

export interface Step {
  /** `sum` joins a case's forks on ART. `jvm` has JMH itself fork. */
  name: 'plan' | 'fork' | 'sum' | 'jvm';
  /** The case's index in the plan. */
  index?: number;
  /** Counted from 1; 0 for a warm-up fork. */
  fork?: number;
}

/** Why a step gave no answer. */
export type Problem = Omit<Attempt, 'durationMs'>;

export type Outcome<Answer> = { answer: Answer; problem?: undefined } | { answer?: undefined; problem: Problem };

/** What a VM gets beyond a case's `limitMs`, to start and to end. */
const GRACE_MS = 60_000;
/** For the steps that run no benchmark. */
const DEFAULT_LIMIT_MS = 600_000;
/** Node's timers hold no more. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export const HUNG: Problem = { verdict: 'failed', reason: "it did not stop at JMH's time-out (-to), and was killed" };

/** The time after which a step's VM is killed. JMH's own time-out only interrupts, which a busy loop ignores. */
export function timeFor(limitMs = DEFAULT_LIMIT_MS, forks = 1): number {
  return Math.min((limitMs + GRACE_MS) * forks, MAX_TIMER_MS);
}

export function harnessJar(): string {
  return packageFile('src', 'java', 'bench', 'artrun-bench.jar');
}

export function harnessArguments(answerFile: string, step: Step, jmhArguments: string[]): string[] {
  return [answerFile, step.name, String(step.index ?? 0), String(step.fork ?? 0), ...jmhArguments];
}

/** Undefined if the VM did not write it whole. */
export function readAnswer<Answer>(text: string): Outcome<Answer> | undefined {
  let answer: Answer & { refusal?: string; hint?: string; failure?: Failure };
  try {
    answer = JSON.parse(text) as typeof answer;
  } catch {
    return undefined;
  }
  if (answer.refusal !== undefined) throw new UserError(answer.refusal, answer.hint);
  return answer.failure ? { problem: { verdict: 'failed', failures: [answer.failure] } } : { answer };
}

/** Without the plan nothing can run, so its problem is the command's. */
export function planFrom({ answer, problem }: Outcome<BenchPlan>, where: string): BenchPlan {
  if (answer) return answer;
  const cause = problem.failures?.[0]?.trace ?? problem.reason ?? problem.verdict;
  throw new UserError(`JMH could not list the benchmarks on ${where}: ${cause.trim()}`, problem.failures?.[0]?.hint);
}
