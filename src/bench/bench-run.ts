// `artrun bench`: builds the code, asks JMH for its plan, and measures each case in each place.
import { findJdk } from '../build/tools/jdk.js';
import { UserError } from '../core/errors.js';
import type { Profile } from '../events/measured.js';
import { Session, type SessionOptions } from '../session/session.js';
import { ArtBench } from './art-bench.js';
import { ForkProfiles } from './fork-profiles.js';
import type { BenchPlan, Case, Outcome } from './harness.js';
import { JvmBench } from './jvm-bench.js';
import type { BenchEnvironment, Place } from './place.js';
import type { ArtMode, Runtime } from './runtime.js';
import { notesOn } from './plan-notes.js';
import { titleOf, type JmhResult } from './result.js';

export interface BenchRequest {
  modes: ArtMode[];
  compareJvm: boolean;
  profile: boolean;
  jmhArguments: string[];
}

export interface BenchListener {
  /** Called before anything is measured, and may throw. */
  onPlan(plan: BenchPlan): void;
  onOutcome(planned: Case, runtime: Runtime, outcome: Outcome<JmhResult>): void;
  onProfile: (title: string, profile: Profile) => void;
  onWarning: (warning: string) => void;
}

export function runtimesOf({ modes, compareJvm }: BenchRequest): Runtime[] {
  return compareJvm ? [...modes, 'jvm'] : modes;
}

export async function runBenchmarks(
  options: SessionOptions,
  { modes, compareJvm, profile, jmhArguments }: BenchRequest,
  listener: BenchListener,
  environment: BenchEnvironment,
): Promise<void> {
  const { emit } = environment;
  const session = new Session(options, environment);
  let art: ArtBench | undefined;
  let jvm: JvmBench | undefined;
  try {
    const [module] = await session.load('bench');
    const classPath = module.hostJvm?.classPath;
    if (compareJvm && classPath === undefined) {
      throw new UserError(
        '--compare-jvm needs class files, and an input has only DEX',
        'use --src, --classpath, --maven, or --gradle on a JVM module',
      );
    }
    const device = await session.onlyDevice('benchmarks run on one device');
    const context = { ...session.contextFor(module), jmhArguments };
    const profiles = profile ? new ForkProfiles(environment, listener.onProfile) : undefined;
    art = new ArtBench(device, { ...context, profiles, onWarning: listener.onWarning }, environment);

    const plan = await art.plan();
    if (plan.isAnswered) return;
    if (plan.cases.length === 0) throw new UserError('no benchmark matches', 'list them with: artrun bench -- -l');
    listener.onPlan(plan);
    for (const message of notesOn(plan.cases, options)) emit({ type: 'notice', message });
    if (compareJvm && classPath) jvm = new JvmBench({ ...context, jdk: await findJdk(), classPath }, environment);
    await jvm?.prepare();
    const places = [...(await art.prepare(modes, plan.cases)), ...(jvm ? [jvm] : [])];
    await measureAll(plan, places, listener, environment);
    await session.pull(device);
  } finally {
    jvm?.close();
    await art?.close();
    await session.close();
  }
}

/** Case by case, so that the figures which stand side by side are from nearly the same time and temperature. */
async function measureAll(
  { cases, stopsAtFailure }: BenchPlan,
  places: Place[],
  listener: BenchListener,
  { print }: BenchEnvironment,
): Promise<void> {
  for (const [index, planned] of cases.entries()) {
    for (const place of places) {
      print(`# ${index + 1} of ${cases.length}: ${titleOf(planned)} (${planned.mode}, ${place.runtime})`);
      const outcome = await place.measure(index);
      listener.onOutcome(planned, place.runtime, outcome);
      if (outcome.problem && stopsAtFailure) return;
    }
  }
}
