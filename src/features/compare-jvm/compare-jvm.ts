// --compare-jvm: the same selection on the host's JVM, with ledgers of their own, and the tests whose verdicts differ.
import { WarmCompiler } from '../../build/tools/warm-compiler.js';
import { groupBy } from '../../core/collections.js';
import { UserError } from '../../core/errors.js';
import { Stop } from '../../core/stop.js';
import { fullTestName, withoutCaseIndex } from '../../core/test-id.js';
import type { JvmCompared, TestResult } from '../../events/events.js';
import { resultsIn } from '../../events/passes.js';
import type { Sink } from '../../events/sink.js';
import { JvmExecutor } from '../../execute/jvm/jvm-executor.js';
import { runnerSettings } from '../../execute/runner/settings.js';
import type { HostJvm } from '../../inputs/module.js';
import { classNamesOf, unitKey, type Unit } from '../../plan/plan.js';
import { joinComparisons } from '../../report/jvm-groups.js';
import type { Feature, FinishedTests, TestModule } from '../../run/feature.js';
import { History } from '../../run/history.js';
import { onlyFailed } from '../../run/last-failed.js';
import { parseShard, selectTests } from '../../run/select.js';
import type { RunContext } from '../../run/steps/context.js';
import { execute } from '../../run/steps/execute.js';
import { circumstancesOf, compareVerdicts } from './compare-verdicts.js';
import type { JvmSetup } from './traits.js';

const PLAIN_ARGUMENTS = ['-ea', '-Dfile.encoding=UTF-8'];

/** Runs some of a module's units on its JVM. */
type RunOnJvm = (units: Unit[], setup: JvmSetup) => Promise<TestResult[]>;

export function compareWithJvm(context: RunContext): Feature {
  const onArt: TestResult[] = [];
  return {
    onBuilt(modules) {
      if (modules.some(({ hostJvm }) => hostJvm)) return;
      throw new UserError(
        '--compare-jvm needs class files, and an input has only DEX',
        'use --src, --classpath, --maven, or --gradle on a JVM module',
      );
    },
    sink: { ...collectingInto(onArt), close: () => {} },
    async conclude(tests) {
      if (context.signal.aborted) return;
      context.emit({ type: 'progress', message: "running the same tests on this machine's JVM" });
      const resultsByModule = groupBy(onArt, ({ module }) => module);
      const unitsByModule = groupBy(await unitsForJvm(tests, context), ({ module }) => module);
      let all: JvmCompared | undefined;
      for (const module of tests.session.modules) {
        const { id, hostJvm } = module;
        if (!hostJvm)
          context.emit({ type: 'notice', message: `${id} has only DEX, so it is not compared with the JVM` });
        if (!hostJvm || context.signal.aborted) continue;
        const run = jvmOf(module, hostJvm, tests, context);
        const compared = await compare(
          module,
          unitsByModule.get(id) ?? [],
          resultsByModule.get(id) ?? [],
          run,
          tests,
          context,
        );
        const differences = compared.differences.map((it) => ({ ...it, test: { ...it.test, module: id } }));
        all = joinComparisons(all, id === undefined ? compared : { ...compared, differences });
      }
      if (all && !context.signal.aborted) context.emit(all);
    },
  };
}

function collectingInto(results: TestResult[]): Pick<Sink, 'write'> {
  return { write: (events) => events.flatMap(resultsIn).forEach((result) => results.push(result)) };
}

async function compare(
  { archives, hostJvm }: TestModule,
  units: Unit[],
  reported: TestResult[],
  run: RunOnJvm,
  { devices }: FinishedTests,
  { signal, emit, trace }: RunContext,
): Promise<JvmCompared> {
  const jvm = { classPath: hostJvm?.classPath ?? [], arguments: hostJvm?.ofBuild?.arguments ?? PLAIN_ARGUMENTS };
  const onArt = reported.map(withoutModule);
  const onJvm = await run(units, jvm);
  const circumstances = await circumstancesOf(archives, devices);
  const byRules = compareVerdicts(onArt, onJvm, circumstances);
  const unexplained = unexplainedIn(byRules);
  if (unexplained.size === 0) return byRules;
  emit({ type: 'progress', message: "looking for causes, by giving the JVM Android's traits" });
  const trial = (setup: JvmSetup, tests: TestResult[]): Promise<TestResult[]> => {
    const named = tests.map(({ unit, className, name, scope }) => ({
      className: unit ?? className,
      name: scope ? '' : withoutCaseIndex(name),
    }));
    return run(onlyFailed(units, named, true), setup);
  };
  const request = { compiler: new WarmCompiler(), signal, onProgress: () => {}, onCommand: trace };
  const failed = ownFailures(onArt, units).filter((result) => unexplained.has(fullTestName(result)));
  const { proveCauses } = await import('./experiments.js');
  const proven = await proveCauses(failed, jvm, trial, request).finally(() => request.compiler.close());
  return compareVerdicts(onArt, onJvm, { ...circumstances, proven });
}

/** Where tests share state, a later failure may follow from the first, and would follow from any trait that broke that. */
function ownFailures(results: TestResult[], units: Unit[]): TestResult[] {
  const sharing = new Set(units.filter(({ state }) => state !== 'independent').flatMap(classNamesOf));
  const byClass = groupBy(
    results.filter(({ failures }) => failures),
    ({ className }) => className,
  );
  return [...byClass].flatMap(([className, failed]) => (sharing.has(className) ? failed.slice(0, 1) : failed));
}

/** Within one module, names alone tell tests apart. */
function withoutModule(result: TestResult): TestResult {
  return result.module === undefined ? result : { ...result, module: undefined };
}

/** The full names of the tests that failed on ART alone, for no known cause. */
function unexplainedIn({ causes, differences }: JvmCompared): Set<string> {
  const indexes = causes.flatMap((cause) => (cause.kind === 'unknown' ? cause.differences : []));
  const unnamed = indexes.flatMap((index) => differences[index] ?? []);
  return new Set(
    unnamed
      .filter(({ art, jvm }) => art?.verdict === 'failed' && (jvm?.verdict ?? 'passed') === 'passed')
      .map(({ test }) => fullTestName(test)),
  );
}

function jvmOf(module: TestModule, jvm: HostJvm, { session }: FinishedTests, context: RunContext): RunOnJvm {
  return async (units, setup) => {
    if (units.length === 0 || context.signal.aborted) return [];
    const { now } = context;
    const options = { ...session.options, jobs: 1, repeat: 1, failFast: false, eachDevice: false };
    const executor = new JvmExecutor({
      ...jvm,
      ...setup,
      options,
      pushes: session.pushes,
      settings: runnerSettings(options, false, now),
    });
    const results: TestResult[] = [];
    // Running out of restarts on the JVM only leaves its tests not run, which the comparison shows.
    const own = new AbortController();
    const stop = (reason: unknown): void => (reason instanceof Stop ? own.abort(reason) : context.stop(reason));
    const signal = AbortSignal.any([context.signal, own.signal]);
    await execute(
      units,
      [executor],
      options,
      { sink: collectingInto(results), signal, stop, now },
      { modules: [module] },
    );
    return results.map(withoutModule);
  };
}

/** JUnit itself looks at every class there, so that a test which artrun's reading of the DEX misses shows up. */
async function unitsForJvm({ session, units: onArt }: FinishedTests, context: RunContext): Promise<Unit[]> {
  const { shard, lastFailed, runner } = session.options;
  const changes = { runner: runner === 'console' ? runner : 'junit', shard: undefined } as const;
  const modules = session.modules.map((module) => ({ ...module, options: { ...module.options, ...changes } }));
  const { units } = await selectTests(modules, new History(context.projectFolder), { asksEveryClass: !lastFailed });
  if (shard === undefined) return units;
  const keys = new Set(onArt.map(unitKey));
  return units.filter((unit) => keys.has(unitKey(unit)) || (unit.tentative && parseShard(shard).index === 1));
}
