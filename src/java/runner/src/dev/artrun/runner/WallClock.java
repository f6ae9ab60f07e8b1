package dev.artrun.runner;

/** Reads the wall clock to a few microseconds, by catching the instant when its millisecond turns. */
final class WallClock {
  /** A wider gap around the turn means that this thread was preempted. */
  private static final long MAX_GAP_NANOS = 20_000;
  private static final int MAX_TURNS = 20;

  private WallClock() {}

  /** The wall time at which {@link System#nanoTime} had this value. */
  static long microsAt(long nanoTime) {
    long lastStart = System.nanoTime();
    long lastMillis = System.currentTimeMillis();
    for (int turns = 0; ; ) {
      long start = System.nanoTime();
      long millis = System.currentTimeMillis();
      if (millis != lastMillis && (System.nanoTime() - lastStart < MAX_GAP_NANOS || ++turns == MAX_TURNS)) {
        return millis * 1000 - (start - nanoTime) / 1000;
      }
      lastStart = start;
      lastMillis = millis;
    }
  }
}
