package dev.artrun.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.ArtrunAccess;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.WorkloadParams;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.WarmupMode;

/** Turns the options into cases: one for each benchmark, mode and combination of parameters, in JMH's order. */
final class Planner {
  private final Options options;
  private final OutputFormat out;
  private final Settings settings;

  Planner(Options options, OutputFormat out, Settings settings) {
    this.options = options;
    this.out = out;
    this.settings = settings;
  }

  /** Stores each case's plan for its forks, and describes it for the host. */
  List<Json> plan(Store store) throws Throwable {
    SortedSet<BenchmarkListEntry> entries = withParameters(withModes(find(options.getIncludes(), options.getExcludes())));
    WarmupMode warmupMode = options.getWarmupMode().orElse(Defaults.WARMUP_MODE);
    Set<BenchmarkListEntry> warmed = new LinkedHashSet<>();
    if (!options.getWarmupIncludes().isEmpty()) {
      warmed.addAll(withParameters(find(options.getWarmupIncludes(), Collections.<String>emptyList())));
    }
    if (warmupMode.isBulk()) warmed.addAll(entries);
    List<BenchmarkParams> warmUps = new ArrayList<>();
    long warmUpLimit = 0;
    for (BenchmarkListEntry entry : warmed) {
      BenchmarkParams params = settings.of(entry, true, false);
      warmUps.add(params);
      warmUpLimit += limitOf(params);
    }

    List<Json> cases = new ArrayList<>();
    for (BenchmarkListEntry entry : entries) {
      BenchmarkParams params = settings.of(entry, warmupMode.isIndi(), true);
      store.savePlan(cases.size(), ArtrunAccess.planOf(warmUps, params));
      cases.add(describe(entry, params).put("limitMs", warmUpLimit + limitOf(params)));
    }
    return cases;
  }

  private Json describe(BenchmarkListEntry entry, BenchmarkParams params) {
    Json values = new Json();
    List<String> given = new ArrayList<>();
    for (String name : params.getParamsKeys()) {
      values.put(name, params.getParam(name));
      if (options.getParameter(name).hasValue()) given.add(name);
    }
    String target = params.generatedBenchmark();
    return new Json()
        .put("benchmark", params.getBenchmark())
        .put("mode", params.getMode().shortLabel())
        .put("params", values)
        .put("givenParams", given)
        .put("generatedClass", target.substring(0, target.lastIndexOf('.')))
        .put("threads", params.getThreads())
        .put("forks", params.getForks())
        .put("asksForNoFork", settings.forksOf(entry) <= 0)
        .put("warmupForks", params.getWarmupForks())
        .put("jvm", settings.jvmOf(entry))
        .put("jvmArgs", settings.jvmArgumentsOf(entry));
  }

  /** The milliseconds that the benchmark would take if every iteration ran into JMH's time-out. */
  private static long limitOf(BenchmarkParams params) {
    long timeout = params.getTimeout().convertTo(TimeUnit.MILLISECONDS);
    long limit = 0;
    for (IterationParams each : Arrays.asList(params.getWarmup(), params.getMeasurement())) {
      limit += each.getCount() * (each.getTime().convertTo(TimeUnit.MILLISECONDS) + timeout);
    }
    return limit;
  }

  private SortedSet<BenchmarkListEntry> find(List<String> includes, List<String> excludes) {
    return BenchmarkList.defaultList().find(out, includes, excludes);
  }

  private List<BenchmarkListEntry> withModes(Collection<BenchmarkListEntry> entries) {
    List<BenchmarkListEntry> all = new ArrayList<>();
    for (BenchmarkListEntry entry : entries) {
      Collection<Mode> modes = options.getBenchModes();
      if (modes.isEmpty()) modes = EnumSet.of(entry.getMode());
      if (modes.contains(Mode.All)) modes = EnumSet.complementOf(EnumSet.of(Mode.All));
      for (Mode mode : modes) all.add(entry.cloneWith(mode));
    }
    return all;
  }

  private SortedSet<BenchmarkListEntry> withParameters(Collection<BenchmarkListEntry> entries) throws Throwable {
    Runner runner = new Runner(options, out);
    SortedSet<BenchmarkListEntry> all = new TreeSet<>();
    for (BenchmarkListEntry entry : entries) {
      if (!entry.getParams().hasValue()) {
        all.add(entry);
        continue;
      }
      try {
        for (WorkloadParams values : ArtrunAccess.workloadsOf(runner, entry)) all.add(entry.cloneWith(values));
      } catch (RunnerException noValues) {
        throw new Refusal(noValues.getMessage(), "give them after --, as -p NAME=VALUE");
      }
    }
    return all;
  }
}
