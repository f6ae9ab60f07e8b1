package dev.artrun.runner;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** One class to run, as named lists of strings. src/execute/runner/wire says what each list means. */
public final class Job {
  private static final String[] NONE = {};

  /** Each list is still one string, with NUL between its items. */
  private final Map<String, String> fields = new HashMap<>();

  /** Counts the VM's jobs from 0. */
  public final int number;
  boolean hasStarted;
  int nodes;

  private Job(int number) {
    this.number = number;
  }

  static Job read(DataInputStream input, int number) throws IOException {
    Job job = new Job(number);
    for (int count = input.readInt(); count > 0; count--) job.fields.put(readText(input), readText(input));
    return job;
  }

  private static String readText(DataInputStream input) throws IOException {
    byte[] bytes = new byte[input.readInt()];
    input.readFully(bytes);
    return new String(bytes, StandardCharsets.UTF_8);
  }

  public boolean has(String key) {
    return fields.containsKey(key);
  }

  public String text(String key) {
    return fields.get(key);
  }

  public String[] list(String key) {
    return has(key) ? text(key).split("\0", -1) : NONE;
  }

  /** A list whose items alternate between keys and values. */
  public Map<String, String> map(String key) {
    String[] items = list(key);
    Map<String, String> map = new HashMap<>();
    for (int index = 0; index < items.length; index += 2) map.put(items[index], items[index + 1]);
    return map;
  }
}
