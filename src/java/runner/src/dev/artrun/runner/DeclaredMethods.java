package dev.artrun.runner;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** Finds methods without parameters by name. Class.getDeclaredMethod would search the whole class for each. */
public final class DeclaredMethods {
  private final Map<Class<?>, Map<String, Method>> byClass = new HashMap<>();

  /** Leaves the class uninitialised, so that its static initialiser runs when it would under JUnit. */
  public static Class<?> load(String className) throws ClassNotFoundException {
    return Class.forName(className, false, DeclaredMethods.class.getClassLoader());
  }

  /** The items of {@code references} alternate between a class's name and a method's. */
  public Method[] find(String[] references) throws ReflectiveOperationException {
    Method[] methods = new Method[references.length / 2];
    for (int index = 0; index < methods.length; index++) {
      methods[index] = pick(declaredIn(load(references[2 * index])), references[2 * index + 1]);
    }
    return methods;
  }

  Method[] findTests(Class<?> type, String[] names, Map<String, String> inherited) throws ReflectiveOperationException {
    Map<String, Method> own = declaredIn(type);
    boolean inherits = !inherited.isEmpty();
    Method[] methods = new Method[names.length];
    for (int index = 0; index < names.length; index++) {
      String owner = inherits ? inherited.get(names[index]) : null;
      methods[index] = pick(owner == null ? own : declaredIn(load(owner)), names[index]);
    }
    return methods;
  }

  private static Method pick(Map<String, Method> declared, String name) throws NoSuchMethodException {
    Method method = declared.get(name);
    if (method == null) throw new NoSuchMethodException(name);
    method.setAccessible(true);
    return method;
  }

  private Map<String, Method> declaredIn(Class<?> type) {
    Map<String, Method> declared = byClass.get(type);
    if (declared != null) return declared;
    Method[] methods = type.getDeclaredMethods();
    declared = new HashMap<>(2 * methods.length);
    for (Method method : methods) {
      Method overload = declared.put(method.getName(), method);
      if (overload != null && (method.getParameterTypes().length > 0 || method.isBridge())) {
        declared.put(overload.getName(), overload);
      }
    }
    byClass.put(type, declared);
    return declared;
  }
}
