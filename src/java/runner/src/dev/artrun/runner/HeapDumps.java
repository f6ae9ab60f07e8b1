package dev.artrun.runner;

import java.io.File;
import java.io.IOException;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.reflect.Method;
import java.util.List;

/**
 * Dumps the heap of a test that fails for want of memory. By then the test's locals are garbage, so the dump is taken
 * earlier, when ART clears soft references as its last resort, and is kept only if the failure follows.
 */
final class HeapDumps extends Measure implements Runnable {
  /** The room that a test gains from the last resort, and that the dump has to start in. */
  private static final int BALLAST_BYTES = 1 << 20;
  /** For each device. */
  private static final int MAX_DUMPS = 3;
  private static final int MAX_CAUSES = 32;
  private static final int MAX_NAME_LENGTH = 150;

  private final File folder;
  private final ReferenceQueue<byte[]> cleared = new ReferenceQueue<>();
  private Method dump;
  private SoftReference<byte[]> ballast;
  private File draft;
  private Object[] arguments;
  private boolean hasRoom;
  private boolean hasDraft;
  private String className;

  HeapDumps(File folder) {
    this.folder = folder;
  }

  @Override
  synchronized void classStarts(String name) throws Exception {
    className = name;
    int dumps = 0;
    for (String file : folder.list()) if (file.endsWith(".hprof")) dumps++;
    hasRoom = dumps < MAX_DUMPS;
    if (dump != null) return;
    dump = Class.forName("dalvik.system.VMDebug").getMethod("dumpHprofData", String.class);
    draft = File.createTempFile("heap", ".draft", folder);
    arguments = new Object[] {draft.getPath()};
    Thread watcher = new Thread(this, "artrun-heap");
    watcher.setDaemon(true);
    watcher.start();
  }

  @Override
  synchronized void testStarts() {
    if (ballast != null && ballast.get() != null && !hasDraft) return;
    draft.delete();
    hasDraft = false;
    try {
      ballast = new SoftReference<>(new byte[BALLAST_BYTES], cleared);
    } catch (OutOfMemoryError heapIsFull) {
      ballast = null; // A failure still gets a dump, only later.
    }
  }

  @Override
  public void run() {
    while (true) {
      try {
        Object reference = cleared.remove();
        synchronized (this) {
          if (reference == ballast) takeDraft();
        }
      } catch (InterruptedException | ReflectiveOperationException | OutOfMemoryError tooEarly) {
        // The failure tries again.
      }
    }
  }

  @Override
  synchronized void failed(List<Throwable> thrown) throws Exception {
    if (dump == null || !hasOutOfMemory(thrown)) return;
    takeDraft();
    if (!hasDraft) return;
    String name = className.replaceAll("[^\\w.-]", "_");
    File kept = new File(folder, name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH)) + ".hprof");
    if (draft.exists() && !kept.exists() && !draft.renameTo(kept)) throw new IOException("cannot write " + kept);
  }

  /** It must not allocate, or it would wait until the test's objects had been collected. */
  private void takeDraft() throws ReflectiveOperationException {
    if (hasDraft || !hasRoom) return;
    dump.invoke(null, arguments);
    hasDraft = true;
  }

  private static boolean hasOutOfMemory(List<Throwable> thrown) {
    for (int index = 0; index < thrown.size(); index++) {
      Throwable error = thrown.get(index);
      for (int depth = 0; error != null && depth < MAX_CAUSES; depth++, error = error.getCause()) {
        if (error instanceof OutOfMemoryError) return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    return "dumping the heap";
  }
}
