package dev.artrun.runner;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Prints stack traces of bounded size, with recursion folded and without the frames of JUnit and the runner. */
final class Traces {
  private static final int MAX_THROWABLES = 32;
  private static final int MAX_LINES = 200;
  private static final int MAX_LINE = 1024;
  private static final int MAX_CYCLE = 24;
  private static final int FRAMES_WITHOUT_USER_CODE = 12;

  private final StringBuilder text = new StringBuilder();
  private final Set<Throwable> printed = Collections.newSetFromMap(new IdentityHashMap<Throwable, Boolean>());

  private Traces() {}

  static String of(Throwable thrown) {
    Traces trace = new Traces();
    trace.append(thrown, "", "");
    return trace.text.toString();
  }

  /** Keeps both ends of a long text, and marks the cut. */
  static String cap(String text, int limit) {
    if (text == null || text.length() <= limit) return text;
    int start = limit / 2;
    int end = text.length() - limit / 2;
    if (Character.isLowSurrogate(text.charAt(start))) start--;
    if (Character.isLowSurrogate(text.charAt(end))) end++;
    return text.substring(0, start) + "[... " + (end - start) + " characters cut ...]" + text.substring(end);
  }

  private void append(Throwable thrown, String indent, String label) {
    if (!printed.add(thrown)) return;
    if (printed.size() > MAX_THROWABLES) {
      if (printed.size() == MAX_THROWABLES + 1) text.append(indent).append("[... further causes cut ...]\n");
      return;
    }
    String message = cap(Failures.messageOf(thrown), Failures.MAX_MESSAGE);
    text.append(indent).append(label).append(thrown.getClass().getName());
    text.append(message == null ? "" : ": " + message).append('\n');
    try {
      appendFrames(text, framesOf(thrown), indent);
      for (Throwable suppressed : thrown.getSuppressed()) append(suppressed, indent + "\t", "Suppressed: ");
      if (thrown.getCause() != null) append(thrown.getCause(), indent, "Caused by: ");
    } catch (RuntimeException overridden) {
      text.append(indent).append("[... the rest threw ").append(overridden.getClass().getName()).append(" ...]\n");
    }
  }

  /** Where JUnit refuses a test by itself, its message says all, and the frames would only show how it is built. */
  private static List<StackTraceElement> framesOf(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    boolean isJUnitsAlone = thrown.getClass().getName().startsWith("org.junit.");
    for (StackTraceElement frame : frames) isJUnitsAlone &= isHarness(frame) || isRuntime(frame);
    if (isJUnitsAlone) return Collections.emptyList();
    return userFrames(frames, thrown instanceof AssertionError);
  }

  /** JUnit's frames stay only on top of an unexpected error, where they are its origin. */
  static List<StackTraceElement> userFrames(StackTraceElement[] frames, boolean isAssertion) {
    int end = frames.length;
    while (end > 0 && (isHarness(frames[end - 1]) || isRuntime(frames[end - 1]) || isProxy(frames[end - 1]))) end--;
    boolean belowUserCode = isAssertion && end > 0;
    if (end == 0) end = Math.min(frames.length, FRAMES_WITHOUT_USER_CODE);
    List<StackTraceElement> kept = new ArrayList<>();
    for (int index = 0; index < end; index++) {
      StackTraceElement frame = frames[index];
      boolean isHarness = isHarness(frame);
      if (!isHarness && !isRuntime(frame)) belowUserCode = true;
      if (!isHarness || !belowUserCode && !frame.getClassName().startsWith("dev.artrun.runner.")) kept.add(frame);
    }
    return kept;
  }

  private static boolean isHarness(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.startsWith("dev.artrun.runner.") || name.startsWith("org.junit.") || name.startsWith("junit.");
  }

  /** Such as the listener from which the classes of spec run. */
  private static boolean isProxy(StackTraceElement frame) {
    return frame.getClassName().contains("$Proxy");
  }

  private static boolean isRuntime(StackTraceElement frame) {
    String name = frame.getClassName();
    return name.startsWith("java.") || name.startsWith("j$.") || name.startsWith("jdk.") || name.startsWith("sun.")
        || name.startsWith("com.android.internal.os.");
  }

  static void appendFrames(StringBuilder text, List<StackTraceElement> frames, String indent) {
    int index = 0;
    for (int lines = 0; index < frames.size() && lines < MAX_LINES; lines++) {
      text.append(indent).append("\tat ").append(cap(frames.get(index++).toString(), MAX_LINE)).append('\n');
      for (int cycle = 1; cycle <= Math.min(MAX_CYCLE, lines + 1); cycle++) {
        int end = index;
        while (end < frames.size() && frames.get(end).equals(frames.get(end - cycle))) end++;
        int repeats = (end - index) / cycle;
        if (repeats < 3) continue;
        text.append(indent).append(cycle == 1 ? "\t... this frame" : "\t... these " + cycle + " frames");
        text.append(' ').append(repeats).append(" more times\n");
        index += repeats * cycle;
        break;
      }
    }
    if (index < frames.size()) text.append(indent).append("\t[... " + (frames.size() - index) + " frames cut ...]\n");
  }
}
