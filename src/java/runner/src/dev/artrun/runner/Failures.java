package dev.artrun.runner;

/** Describes a throwable without linking to any JUnit, and without trusting its own methods. */
final class Failures {
  static final int MAX_MESSAGE = 16 * 1024;

  private Failures() {}

  static void write(Throwable thrown, Payload payload) {
    String message = messageOf(thrown);
    payload.text(thrown.getClass().getName()).text(Traces.cap(message, MAX_MESSAGE)).text(Traces.of(thrown));
    payload.number(thrown instanceof AssertionError ? 1 : 0);
    for (String value : expectedAndActual(thrown, message)) payload.text(Traces.cap(value, MAX_MESSAGE));
  }

  static String messageOf(Throwable thrown) {
    try {
      return thrown.getMessage();
    } catch (Throwable second) {
      return "(getMessage threw " + second.getClass().getName() + ")";
    }
  }

  static boolean isA(Throwable thrown, String className) {
    for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals(className)) return true;
    }
    return false;
  }

  private static String[] expectedAndActual(Throwable thrown, String message) {
    try {
      if (isA(thrown, "org.opentest4j.AssertionFailedError")) {
        return new String[] {represented(call(thrown, "getExpected")), represented(call(thrown, "getActual"))};
      }
      if (isA(thrown, "org.junit.ComparisonFailure") || isA(thrown, "junit.framework.ComparisonFailure")) {
        return new String[] {(String) call(thrown, "getExpected"), (String) call(thrown, "getActual")};
      }
    } catch (ReflectiveOperationException removedByShrinker) {
      // The message still tells.
    }
    if (thrown instanceof AssertionError && message != null && message.endsWith(">")) {
      String opening = "expected:<";
      String middle = "> but was:<";
      int expected = message.indexOf(opening);
      int actual = message.indexOf(middle, expected);
      if (expected >= 0 && actual >= 0) {
        return new String[] {
          message.substring(expected + opening.length(), actual),
          message.substring(actual + middle.length(), message.length() - 1)
        };
      }
    }
    return new String[2];
  }

  private static String represented(Object valueWrapper) throws ReflectiveOperationException {
    return valueWrapper == null ? null : (String) call(valueWrapper, "getStringRepresentation");
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }
}
