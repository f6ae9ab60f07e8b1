package dev.artrun.runner;

/** A test or a scope as JUnit found it. The host turns it into a test's identity. */
public final class TestName {
  private static final int MAX_DISPLAY_NAME = 1024;

  public final String className;
  /** Null for a class. */
  public final String method;
  public final String parameterTypes;
  /** Such as "[2]" for a generated case, and otherwise empty. */
  public final String indexes;

  private final String displayName;
  private final String uniqueId;

  public TestName(
      String className, String method, String parameterTypes, String indexes, String displayName, String uniqueId) {
    this.className = className;
    this.method = method;
    this.parameterTypes = parameterTypes;
    this.indexes = indexes;
    this.displayName = displayName;
    this.uniqueId = uniqueId;
  }

  public static TestName ofClass(String className) {
    return new TestName(className, null, "", "", null, null);
  }

  Payload writeTo(Payload payload) {
    payload.text(className).text(method).text(parameterTypes).text(indexes);
    return payload.text(Traces.cap(displayName, MAX_DISPLAY_NAME)).text(uniqueId);
  }
}
