package dev.artrun.bench;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.util.Optional;
import org.openjdk.jmh.util.Utils;
import org.openjdk.jmh.util.Version;

/**
 * A benchmark's settings: the command line over its annotations over JMH's defaults. JMH's own method for this asks
 * java.lang.management for the VM's arguments, in older releases even when it has been given some.
 */
final class Settings {
  private static final Collection<String> NONE = Collections.emptyList();

  private final Options options;
  private final List<String> inheritedArguments;
  private int processors;

  Settings(Options options, List<String> inheritedArguments) {
    this.options = options;
    this.inheritedArguments = inheritedArguments;
  }

  BenchmarkParams of(BenchmarkListEntry entry, boolean warmsUp, boolean measures) {
    boolean isSingleShot = entry.getMode() == Mode.SingleShotTime;
    int[] groups = options.getThreadGroups().orElse(entry.getThreadGroups());
    int threads = first(options.getThreads(), entry.getThreads(), Defaults.THREADS);
    if (threads == Threads.MAX) threads = processors();
    List<String> arguments = new ArrayList<>(inheritedArguments);
    arguments.addAll(jvmArgumentsOf(entry));
    return new BenchmarkParams(
        entry.getUsername(),
        entry.generatedTarget(),
        !isSingleShot && options.shouldSyncIterations().orElse(Defaults.SYNC_ITERATIONS),
        Utils.roundUp(threads, Utils.sum(groups)),
        groups,
        entry.getThreadGroupLabels().orElse(NONE),
        Math.max(1, forksOf(entry)),
        first(options.getWarmupForkCount(), entry.getWarmupForks(), Defaults.WARMUP_FORKS),
        warmsUp ? warmUpOf(entry, isSingleShot) : skipped(IterationType.WARMUP),
        measures ? measurementOf(entry, isSingleShot) : skipped(IterationType.MEASUREMENT),
        entry.getMode(),
        entry.getWorkloadParams(),
        first(options.getTimeUnit(), entry.getTimeUnit(), Defaults.OUTPUT_TIMEUNIT),
        first(options.getOperationsPerInvocation(), entry.getOperationsPerInvocation(), Defaults.OPS_PER_INVOCATION),
        Utils.getCurrentJvm(),
        arguments,
        System.getProperty("java.version"),
        System.getProperty("java.vm.name"),
        System.getProperty("java.vm.version"),
        Version.getPlainVersion(),
        first(options.getTimeout(), entry.getTimeout(), Defaults.TIMEOUT));
  }

  int forksOf(BenchmarkListEntry entry) {
    return first(options.getForkCount(), entry.getForks(), Defaults.MEASUREMENT_FORKS);
  }

  String jvmOf(BenchmarkListEntry entry) {
    return first(options.getJvm(), entry.getJvm(), null);
  }

  List<String> jvmArgumentsOf(BenchmarkListEntry entry) {
    List<String> arguments = new ArrayList<>(first(options.getJvmArgsPrepend(), entry.getJvmArgsPrepend(), NONE));
    arguments.addAll(first(options.getJvmArgs(), entry.getJvmArgs(), NONE));
    arguments.addAll(first(options.getJvmArgsAppend(), entry.getJvmArgsAppend(), NONE));
    return arguments;
  }

  private IterationParams warmUpOf(BenchmarkListEntry entry, boolean isSingleShot) {
    int count = isSingleShot ? Defaults.WARMUP_ITERATIONS_SINGLESHOT : Defaults.WARMUP_ITERATIONS;
    return new IterationParams(
        IterationType.WARMUP,
        first(options.getWarmupIterations(), entry.getWarmupIterations(), count),
        first(options.getWarmupTime(), entry.getWarmupTime(), isSingleShot ? TimeValue.NONE : Defaults.WARMUP_TIME),
        first(options.getWarmupBatchSize(), entry.getWarmupBatchSize(), Defaults.WARMUP_BATCHSIZE));
  }

  private IterationParams measurementOf(BenchmarkListEntry entry, boolean isSingleShot) {
    int count = isSingleShot ? Defaults.MEASUREMENT_ITERATIONS_SINGLESHOT : Defaults.MEASUREMENT_ITERATIONS;
    TimeValue time = isSingleShot ? TimeValue.NONE : Defaults.MEASUREMENT_TIME;
    return new IterationParams(
        IterationType.MEASUREMENT,
        first(options.getMeasurementIterations(), entry.getMeasurementIterations(), count),
        first(options.getMeasurementTime(), entry.getMeasurementTime(), time),
        first(options.getMeasurementBatchSize(), entry.getMeasurementBatchSize(), Defaults.MEASUREMENT_BATCHSIZE));
  }

  /** Counting takes a second, since JMH first wakes the cores that sleep. */
  private int processors() {
    if (processors == 0) processors = Utils.figureOutHotCPUs();
    return processors;
  }

  private static IterationParams skipped(IterationType type) {
    return new IterationParams(type, 0, TimeValue.NONE, 1);
  }

  private static <T> T first(Optional<T> given, Optional<T> annotated, T otherwise) {
    return given.orElse(annotated.orElse(otherwise));
  }
}
