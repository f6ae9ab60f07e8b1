package dev.artrun.shims;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** From the names that hooks pass to reflection's objects. */
final class Members {
  private static final Map<String, Method> METHODS = new ConcurrentHashMap<>();

  private Members() {}

  /** Null for a method that the device lacks, which d8 may have supplied in the caller. */
  static Method method(Class<?> owner, String name, String descriptor) {
    return METHODS.computeIfAbsent(owner.getName() + "." + name + descriptor, key -> {
      // A call may name a class that only inherits the method.
      for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
        for (Method method : type.getDeclaredMethods()) {
          if (!method.getName().equals(name)) continue;
          if (!descriptorOf(method.getParameterTypes(), method.getReturnType()).equals(descriptor)) continue;
          method.setAccessible(true);
          return method;
        }
      }
      return null;
    });
  }

  static Constructor<?> constructor(Class<?> owner, String descriptor) {
    for (Constructor<?> constructor : owner.getDeclaredConstructors()) {
      if (descriptorOf(constructor.getParameterTypes(), void.class).equals(descriptor)) return constructor;
    }
    throw new NoSuchMethodError(owner.getName() + descriptor);
  }

  static boolean isOverridden(Method method, Class<?> type) {
    if (Modifier.isPrivate(method.getModifiers())) return false;
    Class<?> owner = method.getDeclaringClass();
    if (owner.isInterface()) {
      try {
        return type.getMethod(method.getName(), method.getParameterTypes()).getDeclaringClass() != owner;
      } catch (NoSuchMethodException error) {
        return false;
      }
    }
    for (; type != owner; type = type.getSuperclass()) {
      for (Method other : type.getDeclaredMethods()) {
        boolean isAlike = other.getName().equals(method.getName())
            && Arrays.equals(other.getParameterTypes(), method.getParameterTypes());
        if (isAlike && !onlyWidensAccess(other, method)) return true;
      }
    }
    return false;
  }

  /** A public class gets a bridge, which has no hook, to each public method of a superclass that is not public. */
  private static boolean onlyWidensAccess(Method bridge, Method inherited) {
    if (!bridge.isBridge() || Modifier.isPublic(inherited.getDeclaringClass().getModifiers())) return false;
    for (Method target : bridge.getDeclaringClass().getDeclaredMethods()) {
      boolean isAlike = target.getName().equals(bridge.getName())
          && target.getParameterTypes().length == bridge.getParameterTypes().length;
      if (isAlike && !target.isBridge()) return false;
    }
    return true;
  }

  private static String descriptorOf(Class<?>[] parameters, Class<?> result) {
    StringBuilder descriptor = new StringBuilder("(");
    for (Class<?> parameter : parameters) descriptor.append(descriptorOf(parameter));
    return descriptor.append(')').append(descriptorOf(result)).toString();
  }

  /** An array's name is a descriptor but for its dots. */
  private static String descriptorOf(Class<?> type) {
    return type == void.class ? "V" : Array.newInstance(type, 0).getClass().getName().substring(1).replace('.', '/');
  }
}
