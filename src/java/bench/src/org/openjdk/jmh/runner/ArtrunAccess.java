package org.openjdk.jmh.runner;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.BenchmarkResultMetaData;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.util.Multimap;

/** All that artrun uses of JMH beyond its public API. It is in JMH's package in order to reach that. */
public final class ArtrunAccess {
  private ArtrunAccess() {}

  /** What one fork does: it warms up with some benchmarks, and then measures one. */
  public static ActionPlan planOf(List<BenchmarkParams> warmUps, BenchmarkParams measured) {
    ActionPlan plan = new ActionPlan(ActionType.FORKED);
    for (BenchmarkParams params : warmUps) plan.add(new Action(params, ActionMode.WARMUP));
    plan.add(new Action(measured, ActionMode.WARMUP_MEASUREMENT));
    return plan;
  }

  public static BenchmarkParams measuredIn(ActionPlan plan) {
    return plan.getMeasurementActions().get(0).getParams();
  }

  /** Every combination of a benchmark's parameters. */
  @SuppressWarnings("unchecked")
  public static List<WorkloadParams> workloadsOf(Runner runner, BenchmarkListEntry entry) throws Throwable {
    return (List<WorkloadParams>) call(runner, "explodeAllParams", entry);
  }

  /** Does in this VM what JMH's own fork would. */
  public static BenchmarkResult runHere(Options options, OutputFormat out, ActionPlan plan) {
    BaseRunner runner = new BaseRunner(options, out) {
      /** JMH's own waits on java.lang.management, which Android lacks. ART has finished when gc() returns. */
      @Override
      public boolean runSystemGC() {
        if (!options.shouldDoGC().orElse(Defaults.DO_GC)) return false;
        for (int round = 0; round < 2; round++) {
          System.runFinalization();
          Runtime.getRuntime().gc();
        }
        return true;
      }
    };
    final List<IterationResult> iterations = new ArrayList<>();
    IterationResultAcceptor acceptor = new IterationResultAcceptor() {
      @Override
      public void accept(IterationResult iteration) {
        iterations.add(iteration);
      }

      @Override
      public void acceptMeta(BenchmarkResultMetaData onlyForExternalProfilers) {}
    };
    for (Action action : plan.getActions()) {
      runner.runBenchmark(action.getParams(), action.getMode() == ActionMode.WARMUP ? null : acceptor);
    }
    return new BenchmarkResult(measuredIn(plan), iterations);
  }

  /** Has JMH start the plan's forks itself, as it can on a JVM. */
  @SuppressWarnings("unchecked")
  public static Collection<BenchmarkResult> runForks(Options options, OutputFormat out, ActionPlan plan)
      throws Throwable {
    Runner runner = new Runner(options, out) {
      /** It would count this benchmark as the whole run. */
      @Override
      protected void etaBeforeBenchmark() {}
    };
    runner.etaBeforeBenchmarks(Collections.singleton(plan));
    return ((Multimap<BenchmarkParams, BenchmarkResult>) call(runner, "runSeparate", plan)).values();
  }

  private static Object call(Runner runner, String name, Object argument) throws Throwable {
    Method method = Runner.class.getDeclaredMethod(name, argument.getClass());
    method.setAccessible(true);
    try {
      return method.invoke(runner, argument);
    } catch (InvocationTargetException thrown) {
      throw thrown.getCause();
    }
  }
}
