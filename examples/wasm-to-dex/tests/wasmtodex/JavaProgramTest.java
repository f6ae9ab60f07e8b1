package wasmtodex;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Memory;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Runs workload/, which TeaVM has compiled to WebAssembly, and checks it against its run on the host's JVM. */
class JavaProgramTest {
  private static WasmToDex compiled;

  @BeforeAll
  static void compile() {
    compiled = new WasmToDex(Modules.parse("workload.wasm"));
  }

  @Test
  void printsWhatTheJvmPrinted() {
    String expected = Modules.text("workload-on-jvm.txt");
    WasiHost host = new WasiHost();
    Instance program = compiled.instantiate(host.imports());
    assertEquals(expected, host.run(program));
    assertEquals(expected, host.run(program), "on the heap that the first run left");
  }

  @Test
  void runsAsDexCode() {
    Set<String> callers = new TreeSet<>();
    WasiHost host = new WasiHost() {
      @Override
      int write(Memory memory, int vectors, int count) {
        for (StackTraceElement frame : new Throwable().getStackTrace()) callers.add(frame.getClassName());
        return super.write(memory, vectors, count);
      }
    };
    host.run(compiled.instantiate(host.imports()));
    assertTrue(callers.stream().anyMatch(name -> name.startsWith("CompiledMachine")), callers::toString);
    assertTrue(callers.stream().noneMatch(name -> name.contains("InterpreterMachine")), callers::toString);
  }
}
