package dev.artrun.bench;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/** `-prof gc` from ART's own counters, under the names that JMH gives the JVM's. */
public final class ArtGcProfiler implements InternalProfiler {
  private final Method statistic;
  private long startNanos;
  private long bytes;
  private long collections;
  private long collectionMillis;

  public ArtGcProfiler() throws ReflectiveOperationException {
    statistic = Class.forName("dalvik.system.VMDebug").getMethod("getRuntimeStat", String.class);
  }

  @Override
  public String getDescription() {
    return "Allocation and garbage collection, from ART's counters";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    collections = read("gc-count");
    collectionMillis = read("gc-time");
    bytes = read("bytes-allocated");
    startNanos = System.nanoTime();
  }

  @Override
  public Collection<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    double allocated = read("bytes-allocated") - bytes;
    double operations = result.getMetadata().getAllOps();
    List<ScalarResult> results = new ArrayList<>();
    results.add(new ScalarResult("gc.alloc.rate", allocated / (1 << 20) / seconds, "MB/sec", AggregationPolicy.AVG));
    results.add(new ScalarResult("gc.alloc.rate.norm", allocated / operations, "B/op", AggregationPolicy.AVG));
    results.add(new ScalarResult("gc.count", read("gc-count") - collections, "counts", AggregationPolicy.SUM));
    results.add(new ScalarResult("gc.time", read("gc-time") - collectionMillis, "ms", AggregationPolicy.SUM));
    return results;
  }

  private long read(String name) {
    try {
      return Long.parseLong((String) statistic.invoke(null, "art.gc." + name));
    } catch (ReflectiveOperationException | NumberFormatException lacking) {
      throw new IllegalStateException("this ART does not count art.gc." + name, lacking);
    }
  }
}
