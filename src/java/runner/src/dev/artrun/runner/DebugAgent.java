package dev.artrun.runner;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;

/** ART only logs that the debugging agent did not load, and would run everything undebugged. */
final class DebugAgent {
  private static final int MISSING = 71;

  private DebugAgent() {}

  static void require(String library) throws IOException {
    try (BufferedReader maps = new BufferedReader(new FileReader("/proc/self/maps"))) {
      for (String line; (line = maps.readLine()) != null; ) {
        if (line.endsWith("/" + library)) return;
      }
    }
    Runtime.getRuntime().halt(MISSING);
  }
}
