package dev.artrun.runner;

import java.io.File;

/** ART's sampling profiler, from the first test to the end of the VM. ART writes the trace only when it stops. */
final class Profiler extends Measure {
  private static final int BUFFER_BYTES = 64 << 20;
  private static final int INTERVAL_MICROSECONDS = 1000;
  private static final long LAST_SAMPLE_MS = 10;

  private final File folder;
  private Class<?> debug;
  private boolean isRunning;

  Profiler(File folder) {
    this.folder = folder;
  }

  /** Again after a finish, if the host has spared a VM whose test ended just as its time ran out. */
  @Override
  void testStarts() throws Exception {
    if (isRunning) return;
    isRunning = true;
    debug = Class.forName("dalvik.system.VMDebug");
    String path = File.createTempFile("profile", ".trace", folder).getPath();
    debug
        .getMethod("startMethodTracing", String.class, int.class, int.class, boolean.class, int.class)
        .invoke(null, path, BUFFER_BYTES, 0, true, INTERVAL_MICROSECONDS);
  }

  @Override
  void threadEnds() throws InterruptedException {
    awaitSample();
  }

  @Override
  void finish() throws Exception {
    if (!isRunning) return;
    isRunning = false;
    awaitSample();
    debug.getMethod("stopMethodTracing").invoke(null);
  }

  /** A trace holds only changes of a stack, so the time of a thread's last one shows once a sample has seen it go. */
  private static void awaitSample() throws InterruptedException {
    Thread.interrupted();
    Thread.sleep(LAST_SAMPLE_MS);
  }

  @Override
  public String toString() {
    return "ART's profiler";
  }
}
