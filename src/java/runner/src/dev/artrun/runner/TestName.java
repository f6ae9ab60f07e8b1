package dev.artrun.runner;

/** A test or a scope as JUnit found it. Nothing in it depends on the selection, the attempt or the VM. */
public final class TestName {
  public static final int TEST = 1;
  public static final int CONTAINER = 2;
  private static final int HAND_BUILT = 4;
  /** Joins the names on the way to a test that is no method. */
  public static final String PATH_SEPARATOR = " > ";

  private static final int MAX_DISPLAY_NAME = 1024;

  /** Its identity: the engine's unique id, or its position among its namesakes. */
  public final String key;
  /** What surrounds it, or null. */
  public final TestName parent;
  public final String className;
  /** Null for a class. */
  public final String method;
  public final String parameterTypes;
  /** Such as "[2]" for a generated case, and otherwise empty. */
  public final String indexes;
  /** TEST, CONTAINER or both. */
  public final int kinds;

  private final String displayName;

  public TestName(String key, TestName parent, Parts parts, int kinds, String displayName) {
    this.key = Texts.spelt(key, true);
    this.parent = parent;
    this.className = parts.className;
    this.method = Texts.spelt(parts.method, true);
    this.parameterTypes = parts.parameterTypes;
    this.indexes = parts.indexes;
    this.kinds = kinds;
    this.displayName = displayName;
  }

  public static TestName ofClass(String className) {
    return new TestName("[" + className + "]", null, new Parts(className, null, "", ""), CONTAINER, null);
  }

  public boolean isTest() {
    return (kinds & TEST) != 0;
  }

  Payload writeTo(Payload payload, Selection selection) {
    Selection.Role role = selection == null ? Selection.Role.WANTED : selection.roleOf(this);
    String pickedBy = selection == null ? null : selection.pickerOf(this);
    payload.number(selection != null && selection.isHandBuilt(this) ? kinds | HAND_BUILT : kinds).number(role.ordinal()).text(key);
    payload.text(className).text(method).text(parameterTypes).text(indexes);
    return payload.text(Traces.cap(displayName, MAX_DISPLAY_NAME)).text(pickedBy);
  }

  /** What the host makes a reported name of. */
  public static final class Parts {
    public final String className;
    public final String method;
    public final String parameterTypes;
    public final String indexes;

    public Parts(String className, String method, String parameterTypes, String indexes) {
      this.className = className;
      this.method = method;
      this.parameterTypes = parameterTypes;
      this.indexes = indexes;
    }

    public Parts withIndex(Object index) {
      return new Parts(className, method, parameterTypes, indexes + "[" + index + "]");
    }

    @Override
    public String toString() {
      return className + "#" + method + "(" + parameterTypes + ")" + indexes;
    }
  }

  public Parts parts() {
    return new Parts(className, method, parameterTypes, indexes);
  }
}
