package dev.artrun.runner;

/** Loads the classes that JUnit is to run. */
public final class TestClasses {
  private TestClasses() {}

  /** Throws the reason why a class cannot be loaded, such as the superclass that it lacks. */
  public static Class<?> load(String className) throws ClassNotFoundException {
    try {
      return DeclaredMethods.load(className);
    } catch (ClassNotFoundException withoutReason) {
      // ART's own search says only that it found none. Asked again, the class loader gives the reason.
      try {
        return TestClasses.class.getClassLoader().loadClass(className);
      } catch (ClassNotFoundException error) {
        if (error.getCause() instanceof LinkageError) throw (LinkageError) error.getCause();
        for (Throwable reason : error.getSuppressed()) if (reason instanceof LinkageError) throw (LinkageError) reason;
        throw withoutReason;
      }
    }
  }
}
