package dev.artrun.runner;

import java.lang.ref.SoftReference;

/** Memory that is given up when the heap is full, so that there is room to say so. */
final class Reserve {
  private static final int BYTES = 512 * 1024;
  /** A heap with less than this part of it free has no room for another test. */
  private static final int LEAST_FREE_PART = 8;

  private static byte[] bytes;
  /** A VM clears this before it throws an OutOfMemoryError. */
  private static SoftReference<Object> canary;

  private Reserve() {}

  /** Called before any test, since even loading a class takes memory. */
  static void setAside() {
    bytes = new byte[BYTES];
    canary = new SoftReference<>(new Object());
  }

  /** Whether the heap has run out and is still full, though no error was told. */
  static boolean hasRunOutUntold() {
    if (canary.get() != null) return false;
    bytes = null;
    return isHeapKeptFull();
  }

  static void releaseFor(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError) bytes = null;
  }

  /** Whether the heap has filled up, and a collection does not free it. If it does, the reserve is taken again. */
  static boolean isHeapKeptFull() {
    if (bytes != null) return false;
    Runtime runtime = Runtime.getRuntime();
    runtime.gc();
    long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
    if (free < runtime.maxMemory() / LEAST_FREE_PART) return true;
    try {
      setAside();
      return false;
    } catch (OutOfMemoryError fragmented) {
      return true;
    }
  }
}
