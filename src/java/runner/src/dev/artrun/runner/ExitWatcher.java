package dev.artrun.runner;

import java.util.Arrays;

/** A shutdown hook that tells the host who called System.exit, whose status alone can look like a signal. */
final class ExitWatcher extends Thread {
  private final Events events;

  ExitWatcher(Events events) {
    super("artrun-exit");
    this.events = events;
  }

  @Override
  public void run() {
    StringBuilder caller = new StringBuilder();
    if (!events.isDone()) {
      for (StackTraceElement[] frames : Thread.getAllStackTraces().values()) {
        int exit = indexOfExit(frames);
        if (exit < 0) continue;
        StackTraceElement[] below = Arrays.copyOfRange(frames, exit + 1, frames.length);
        Traces.appendFrames(caller, Traces.userFrames(below, false), "");
      }
    }
    events.exiting(caller.toString());
    Measures.finish();
  }

  private static int indexOfExit(StackTraceElement[] frames) {
    for (int index = 0; index < frames.length; index++) {
      StackTraceElement frame = frames[index];
      if (frame.getClassName().equals("java.lang.Runtime") && frame.getMethodName().equals("exit")) return index;
    }
    return -1;
  }
}
