package wasmtodex;

import com.dylibso.chicory.runtime.Instance;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import workload.Workload;

/** One run of the workload, by each of three routes from its class files to ART. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(2)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 5, time = 2)
public class RunBenchmark {
  @State(Scope.Thread)
  public static class Compiled {
    final WasiHost host = new WasiHost();
    Instance program;

    @Setup
    public void instantiate() {
      program = new WasmToDex(Modules.parse("workload.wasm")).instantiate(host.imports());
      check(host.run(program));
    }
  }

  @State(Scope.Thread)
  public static class Interpreted {
    final WasiHost host = new WasiHost();
    Instance program;

    @Setup
    public void instantiate() {
      program = Instance.builder(Modules.parse("workload.wasm")).withImportValues(host.imports()).withStart(false).build();
      check(host.run(program));
    }
  }

  @State(Scope.Thread)
  public static class Plain {
    @Setup
    public void tryOut() {
      check(Workload.report());
    }
  }

  @Benchmark
  public String wasmToDex(Compiled state) {
    return state.host.run(state.program);
  }

  /** One run takes seconds, and the run in the set-up has warmed the interpreter. */
  @Benchmark
  @Warmup(iterations = 0)
  @Measurement(iterations = 3, time = 2)
  public String chicoryInterpreter(Interpreted state) {
    return state.host.run(state.program);
  }

  @Benchmark
  public String plainJava(Plain state) {
    return Workload.report();
  }

  /** The time of a wrong answer means nothing. */
  private static void check(String output) {
    if (!output.equals(Modules.text("workload-on-jvm.txt"))) {
      throw new IllegalStateException("the output differs from the JVM's:\n" + output);
    }
  }
}
