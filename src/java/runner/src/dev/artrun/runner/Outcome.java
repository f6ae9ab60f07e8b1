package dev.artrun.runner;

import java.util.Collections;
import java.util.List;

/** How a test or a scope ended. */
public final class Outcome {
  private static final int FAILED = 1;
  private static final int SKIPPED = 2;
  private static final int NOT_RUN = 3;
  private static final int BEHIND_FAILURE = 4;
  private static final int MAX_FAILURES = 16;
  private static final List<Throwable> NONE = Collections.emptyList();

  public static final Outcome PASSED = new Outcome(0, null, NONE);

  private final int status;
  private final String reason;
  private final List<Throwable> thrown;

  private Outcome(int status, String reason, List<Throwable> thrown) {
    this.status = status;
    this.reason = reason;
    this.thrown = thrown;
  }

  public static Outcome failed(Throwable thrown) {
    Reserve.releaseFor(thrown);
    return failed(Collections.singletonList(thrown));
  }

  static Outcome failed(List<Throwable> thrown) {
    Measures.failed(thrown);
    return new Outcome(FAILED, null, thrown);
  }

  public static Outcome skipped(String reason) {
    return new Outcome(SKIPPED, reason, NONE);
  }

  public static Outcome assumptionFailed(Throwable thrown) {
    return skipped(thrown == null ? null : Failures.messageOf(thrown));
  }

  public static Outcome notRun(String reason) {
    return new Outcome(NOT_RUN, reason, NONE);
  }

  /** Not run, because of a failure that has a result of its own. */
  public static Outcome behindFailure(String reason) {
    return new Outcome(BEHIND_FAILURE, reason, NONE);
  }

  public boolean isFailure() {
    return status == FAILED;
  }

  Payload writeTo(Payload payload) {
    int shown = Math.min(thrown.size(), MAX_FAILURES);
    String cut = shown < thrown.size() ? "[" + (thrown.size() - shown) + " more failures cut]" : null;
    payload.number(status).text(reason == null ? cut : Traces.cap(reason, Failures.MAX_MESSAGE)).number(shown);
    for (int index = 0; index < shown; index++) write(thrown.get(index), payload);
    return payload;
  }

  /** The trace of an overflow of a large stack can itself be more than the heap holds. */
  private static void write(Throwable thrown, Payload payload) {
    int start = payload.size();
    try {
      Failures.write(thrown, payload);
    } catch (OutOfMemoryError noRoom) {
      Reserve.releaseFor(noRoom);
      payload.truncate(start);
      String type = thrown.getClass().getName();
      String message = Traces.cap(Failures.messageOf(thrown), Failures.MAX_MESSAGE);
      String trace = type + (message == null ? "" : ": " + message) + "\n\t[... the heap has no room for the trace ...]\n";
      payload.text(type).text(message).text(trace).number(0).text(null).text(null);
    }
  }
}
