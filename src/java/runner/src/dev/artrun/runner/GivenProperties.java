package dev.artrun.runner;

import java.lang.reflect.Field;
import java.util.Properties;

/** ART keeps what -D gives it among the properties that cannot be changed. Under a build, a test can change those. */
final class GivenProperties {
  /** An app cannot change these either. */
  private static final String[] OF_RUNTIME = {"java.", "os.", "user.", "file.", "path.", "line.", "android.", "sun."};

  private GivenProperties() {}

  static void unlock() {
    Properties locked = locked();
    for (String name : locked.stringPropertyNames()) {
      if (!isOfRuntime(name)) System.getProperties().put(name, locked.remove(name));
    }
  }

  static void overwrite(String name, String value) {
    if (locked().containsKey(name)) locked().put(name, value);
  }

  private static Properties locked() {
    try {
      Field field = System.class.getDeclaredField("unchangeableProps");
      field.setAccessible(true);
      return (Properties) field.get(null);
    } catch (ReflectiveOperationException anotherLibcore) {
      return new Properties(); // They stay as they are, with their values.
    }
  }

  private static boolean isOfRuntime(String name) {
    for (String prefix : OF_RUNTIME) if (name.startsWith(prefix)) return true;
    return false;
  }
}
