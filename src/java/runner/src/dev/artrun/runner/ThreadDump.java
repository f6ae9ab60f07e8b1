package dev.artrun.runner;

import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Where each thread is. Taken in Java, since the shell user cannot read the dump that SIGQUIT leaves. */
final class ThreadDump {
  private static final int MAX_THREADS = 100;

  private ThreadDump() {}

  static String of(Thread tests) {
    StringBuilder text = new StringBuilder();
    Map<Thread, StackTraceElement[]> stacks = Thread.getAllStackTraces();
    boolean anyIsBlocked = false;
    for (Thread thread : stacks.keySet()) anyIsBlocked |= thread.getState() == Thread.State.BLOCKED;
    append(text, tests, Traces.userFrames(tests.getStackTrace(), false), anyIsBlocked);
    int others = 0;
    for (Map.Entry<Thread, StackTraceElement[]> entry : stacks.entrySet()) {
      if (isOurs(entry.getKey(), entry.getValue()) || ++others > MAX_THREADS) continue;
      append(text, entry.getKey(), Arrays.asList(entry.getValue()), anyIsBlocked);
    }
    if (others > MAX_THREADS) text.append("[... ").append(others - MAX_THREADS).append(" threads cut ...]\n");
    return text.toString();
  }

  private static void append(StringBuilder text, Thread thread, List<StackTraceElement> frames, boolean withMonitors) {
    text.append('"').append(Traces.cap(thread.getName(), 200).replace('\n', ' ')).append("\" tid=").append(thread.getId());
    text.append(' ').append(thread.getState()).append('\n');
    Traces.appendFrames(text, frames, "");
    Locks.appendParked(text, thread);
    if (withMonitors) Locks.appendMonitors(text, thread);
  }

  /** The runner's threads, and the runtime's: those without Java frames, and its idle daemons. */
  private static boolean isOurs(Thread thread, StackTraceElement[] frames) {
    if (frames.length == 0) return true;
    boolean isIdle = thread.getState() == Thread.State.WAITING || thread.getName().equals("HeapTaskDaemon");
    for (StackTraceElement frame : frames) {
      String name = frame.getClassName();
      if (name.equals(Main.class.getName()) || name.equals(Commands.class.getName())) return true;
      if (isIdle && name.startsWith("java.lang.Daemons")) return true;
    }
    return false;
  }
}
