// --compare-jvm: the same selection on the host's JVM, with ledgers of their own, and the tests whose verdicts differ.
import { findJdk } from '../../build/tools/jdk.js';
import { Stop } from '../../core/stop.js';
import { fullTestName } from '../../core/test-id.js';
import type { DeviceSummary, JvmCompared, TestResult } from '../../events/events.js';
import { asItRan } from '../../events/known.js';
import { resultsIn } from '../../events/passes.js';
import type { Emitted } from '../../events/sink.js';
import { JvmExecutor } from '../../execute/jvm/jvm-executor.js';
import { runnerSettings } from '../../execute/runner/settings.js';
import type { Unit } from '../../plan/plan.js';
import { choosesLocaleData } from './causes/locale-data.js';
import { OLDEST_VARIANTS } from './causes/multi-release.js';
import { circumstancesOf, compareVerdicts } from './compare-verdicts.js';
import { History } from '../../run/history.js';
import { parseShard, selectTests } from '../../run/select.js';
import type { Built } from '../../run/steps/build.js';
import type { RunContext } from '../../run/steps/context.js';
import { execute } from '../../run/steps/execute.js';

export async function compareWithJvm(
  units: Unit[],
  built: Built,
  onArt: TestResult[],
  devices: DeviceSummary[],
  context: RunContext,
): Promise<void> {
  context.emit({ type: 'progress', message: "running the same tests on this machine's JVM" });
  const forJvm = await unitsForJvm(units, built, context);
  const onJvm = await runOnJvm(forJvm, built, context);
  const { jvmArguments = [] } = built.options;
  const failuresWith = async (words: string[], tests: TestResult[]): Promise<TestResult[]> => {
    const names = new Set(tests.flatMap(({ unit, className }) => unit ?? [className, className.replace(/\$.*/, '')]));
    const theirs = forJvm.filter(({ name }) => names.has(name));
    if (theirs.length === 0 || context.signal.aborted) return [];
    const options = { ...built.options, jvmArguments: words };
    return (await runOnJvm(theirs, { ...built, options }, context)).filter(hasFailed);
  };
  const withCldr = jvmArguments.some(choosesLocaleData)
    ? await failuresWith(
        jvmArguments.filter((word) => !choosesLocaleData(word)),
        onArt.filter(hasFailed),
      )
    : [];
  if (context.signal.aborted) return;
  const circumstances = {
    ...(await circumstancesOf(built.code.archives, devices)),
    failWithCldr: new Set(withCldr.map(fullTestName)),
  };
  const unexplained = unexplainedIn(compareVerdicts(onArt, onJvm, circumstances));
  const again = await failuresWith(
    [...jvmArguments, OLDEST_VARIANTS],
    onArt.filter((result) => unexplained.has(fullTestName(result))),
  );
  if (context.signal.aborted) return;
  const withOldestVariants = new Map(
    again
      .filter((result) => unexplained.has(fullTestName(result)))
      .map((result) => [fullTestName(result), result.failures?.[0]]),
  );
  context.emit(compareVerdicts(onArt, onJvm, { ...circumstances, withOldestVariants }));
}

function hasFailed(result: TestResult): boolean {
  return asItRan(result).verdict === 'failed';
}

/** The full names of the tests that failed on ART alone, for no known cause. */
function unexplainedIn({ causes = [], differences }: JvmCompared): Set<string> {
  const indexes = causes.flatMap((cause) => (cause.kind === 'unknown' ? cause.differences : []));
  const unnamed = indexes.flatMap((index) => differences[index] ?? []);
  return new Set(
    unnamed
      .filter(({ art, jvm }) => art?.verdict === 'failed' && jvm?.verdict === 'passed')
      .map(({ test }) => fullTestName(test)),
  );
}

async function runOnJvm(units: Unit[], built: Built, context: RunContext): Promise<TestResult[]> {
  const { now } = context;
  const options = { ...built.options, jobs: 1, repeat: 1, failFast: false, eachDevice: false };
  const executor = new JvmExecutor({
    jdk: await findJdk(),
    classPath: built.code.jvmClassPath ?? [],
    options,
    pushes: built.pushes,
    settings: runnerSettings(options, false, now),
  });
  const onJvm: TestResult[] = [];
  const write = (events: readonly Emitted[]): void => events.flatMap(resultsIn).forEach((result) => onJvm.push(result));
  // Running out of restarts on the JVM only leaves its tests not run, which the comparison shows.
  const own = new AbortController();
  const stop = (reason: unknown): void => (reason instanceof Stop ? own.abort(reason) : context.stop(reason));
  await execute(units, [executor], options, {
    sink: { write },
    signal: AbortSignal.any([context.signal, own.signal]),
    stop,
    now,
  });
  return onJvm;
}

/** JUnit itself looks at every class there, so that a test which artrun's reading of the DEX misses shows up. */
async function unitsForJvm(onArt: Unit[], { code, options }: Built, context: RunContext): Promise<Unit[]> {
  const runner = options.runner === 'console' ? 'console' : 'junit';
  const own = { ...options, runner, shard: undefined, asksEveryClass: !options.lastFailed } as const;
  const { units } = await selectTests(code.archives, own, new History(context.projectFolder));
  if (options.shard === undefined) return units;
  const [names, isFirstShard] = [new Set(onArt.map(({ name }) => name)), parseShard(options.shard).index === 1];
  return units.filter(({ name, tentative }) => names.has(name) || (tentative && isFirstShard));
}
