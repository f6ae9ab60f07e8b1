package wasmtodex;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.WasmModule;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Scanner;

/** The .wasm files, and their expected output, that prepare.ts puts among the resources. */
final class Modules {
  private Modules() {}

  static WasmModule parse(String path) {
    try (InputStream input = open(path)) {
      return Parser.parse(input);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  static String text(String path) {
    try (Scanner scanner = new Scanner(open(path), UTF_8.name())) {
      return scanner.useDelimiter("\\A").next();
    }
  }

  private static InputStream open(String path) {
    return Objects.requireNonNull(Modules.class.getResourceAsStream("/wasm/" + path), path);
  }
}
