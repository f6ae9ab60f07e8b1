package dev.artrun.shims;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** A stub holds a value class boxed, and MockK's agents unbox it by the rule of their own version, if it has one. */
final class ValueClasses {
  private static Object support;
  private static Method unbox;

  static {
    try {
      support = Class.forName("io.mockk.core.ValueClassSupport").getField("INSTANCE").get(null);
      unbox = support.getClass().getMethod("getBoxedValue", Object.class);
      unbox = support.getClass().getMethod("maybeUnboxValueForMethodReturn", Object.class, Method.class);
    } catch (ReflectiveOperationException olderVersion) {
      // The last one that was found stands.
    }
  }

  static Object asReturnedBy(Method method, Object result) throws Throwable {
    if (unbox == null || result == null) return result;
    try {
      return unbox.getParameterTypes().length == 1 ? unbox.invoke(support, result) : unbox.invoke(support, result, method);
    } catch (InvocationTargetException error) {
      throw error.getCause();
    }
  }
}
