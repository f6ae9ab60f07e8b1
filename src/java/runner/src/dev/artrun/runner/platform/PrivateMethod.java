package dev.artrun.runner.platform;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** A static method of JUnit's that a shortcut stands in for. The host has seen JUnit call it, so it exists. */
final class PrivateMethod {
  private final Method method;

  PrivateMethod(Class<?> owner, String name, Class<?>... parameters) {
    try {
      method = owner.getDeclaredMethod(name, parameters);
    } catch (NoSuchMethodException impossible) {
      throw new IllegalStateException(impossible);
    }
    method.setAccessible(true);
  }

  Object call(Object... arguments) throws Throwable {
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException error) {
      throw error.getCause();
    }
  }
}
