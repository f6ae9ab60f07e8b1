package dev.artrun.probe;

import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.math.BigInteger;

/**
 * Calls a method, and prints what runs it then: interpreter, jit or aot. ART has no API for that, so this looks at where
 * the method's entry point lies. Arguments: the size of a pointer, the calls, and the milliseconds to wait for the JIT.
 */
public final class Tier {
  public static void main(String[] arguments) throws Exception {
    int pointerSize = Integer.parseInt(arguments[0]);
    Subject subject = new Subject();
    for (int calls = Integer.parseInt(arguments[1]); calls > 0; calls--) subject.first();
    long deadline = System.nanoTime() + Long.parseLong(arguments[2]) * 1_000_000;
    while (tier(pointerSize).equals("interpreter") && System.nanoTime() - deadline < 0) Thread.sleep(50);
    System.out.println(tier(pointerSize));
  }

  /** The two methods are neighbours in ART's array of them, and each ends with its entry point (AOSP: art_method.h). */
  static final class Subject {
    private int sum;

    void first() {
      for (int i = 0; i < 3; i++) sum += i;
    }

    void second() {}
  }

  private static String tier(int pointerSize) throws IOException, ReflectiveOperationException {
    Field artMethod = Method.class.getSuperclass().getDeclaredField("artMethod");
    artMethod.setAccessible(true);
    long endOfFirst = artMethod.getLong(Subject.class.getDeclaredMethod("second"));
    String mapping = mappingOf(Memory.read(endOfFirst - pointerSize, pointerSize));
    if (mapping.endsWith(".odex")) return "aot";
    // The boot image has stubs that lead to the interpreter.
    if (mapping.contains("/libart.so") || mapping.endsWith(".oat")) return "interpreter";
    return mapping.contains("jit") ? "jit" : "code in " + mapping;
  }

  private static String mappingOf(long address) throws IOException {
    try (BufferedReader maps = new BufferedReader(new FileReader("/proc/self/maps"))) {
      for (String line; (line = maps.readLine()) != null; ) {
        String[] range = line.split("[- ]", 3);
        long start = new BigInteger(range[0], 16).longValue();
        long end = new BigInteger(range[1], 16).longValue();
        if (start <= address && address < end) return line;
      }
    }
    return "no mapping";
  }
}
