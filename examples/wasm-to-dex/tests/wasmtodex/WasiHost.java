package wasmtodex;

import static com.dylibso.chicory.wasm.types.ValType.F64;
import static com.dylibso.chicory.wasm.types.ValType.I32;
import static com.dylibso.chicory.wasm.types.ValType.I64;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.runtime.HostFunction;
import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.ValType;
import com.dylibso.chicory.wasm.types.Value;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.DoubleUnaryOperator;

/** As much of WASI and of TeaVM's own imports as the workload needs. */
class WasiHost {
  private static final long SUCCESS = 0;
  private static final byte[] PROGRAM_NAME = "workload\0".getBytes(UTF_8);

  /** Both streams, so that a Java exception's message shows in a comparison. */
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  ImportValues imports() {
    return ImportValues.builder()
        .addFunction(
            // TeaVM corrupts its heap if there is not even a program's name.
            wasi("args_sizes_get", List.of(I32, I32), (memory, addresses) -> {
              memory.writeI32((int) addresses[0], 1);
              memory.writeI32((int) addresses[1], PROGRAM_NAME.length);
            }),
            wasi("args_get", List.of(I32, I32), (memory, addresses) -> {
              memory.writeI32((int) addresses[0], (int) addresses[1]);
              memory.write((int) addresses[1], PROGRAM_NAME);
            }),
            wasi("clock_time_get", List.of(I32, I64, I32), (memory, arguments) ->
                memory.writeLong((int) arguments[2], System.currentTimeMillis() * 1_000_000)),
            wasi("fd_write", List.of(I32, I32, I32, I32), (memory, arguments) ->
                memory.writeI32((int) arguments[3], write(memory, (int) arguments[1], (int) arguments[2]))),
            math("sqrt", Math::sqrt),
            math("floor", Math::floor))
        .build();
  }

  /** Runs the main method of an instance that has these imports, and returns what it printed. */
  String run(Instance program) {
    output.reset();
    program.export("_start").apply();
    return new String(output.toByteArray(), UTF_8);
  }

  /** Each of the vectors is an address and a length. */
  int write(Memory memory, int vectors, int count) {
    int before = output.size();
    for (int vector = vectors; vector < vectors + 8 * count; vector += 8) {
      byte[] bytes = memory.readBytes(memory.readInt(vector), memory.readInt(vector + 4));
      output.write(bytes, 0, bytes.length);
    }
    return output.size() - before;
  }

  private static HostFunction wasi(String name, List<ValType> parameters, BiConsumer<Memory, long[]> body) {
    return new HostFunction("wasi_snapshot_preview1", name, FunctionType.of(parameters, List.of(I32)), (caller, arguments) -> {
      body.accept(caller.memory(), arguments);
      return new long[] {SUCCESS};
    });
  }

  private static HostFunction math(String name, DoubleUnaryOperator operator) {
    return new HostFunction("teavmMath", name, FunctionType.of(List.of(F64), List.of(F64)), (caller, arguments) ->
        new long[] {Value.doubleToLong(operator.applyAsDouble(Value.longToDouble(arguments[0])))});
  }
}
