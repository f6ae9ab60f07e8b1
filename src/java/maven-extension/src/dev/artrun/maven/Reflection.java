package dev.artrun.maven;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.plugin.descriptor.Parameter;

/** Plugins live in class loaders of their own, and keep most of what they know private. */
final class Reflection {
  private static final List<String> UNSET = Arrays.asList("null", "false", "0", "0.0", "\"\"", "[]", "{}");

  private Reflection() {}

  /** The parameters that do not have their defaults. Those that default to a part of the project are left out. */
  static Json changedParameters(MojoExecutionEvent event) throws ReflectiveOperationException {
    Json changed = new Json();
    for (Parameter parameter : event.getExecution().getMojoDescriptor().getParameters()) {
      String usual = parameter.getDefaultValue();
      if (!parameter.isEditable() || (usual != null && usual.contains("${"))) continue;
      Object value = get(event.getMojo(), parameter.getName());
      boolean isUsual = usual == null ? UNSET.contains(Json.of(value)) : usual.equalsIgnoreCase(Objects.toString(value, usual));
      if (!isUsual) changed.with(parameter.getName(), value);
    }
    return changed;
  }

  /** Null if this version has no such field. */
  static Object get(Object target, String name) throws ReflectiveOperationException {
    Field field = field(target, name);
    return field == null ? null : field.get(target);
  }

  static Field field(Object target, String name) {
    for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!field.getName().equals(name)) continue;
        field.setAccessible(true);
        return field;
      }
    }
    return null;
  }

  static boolean has(Object target, String name) {
    return Arrays.stream(typeOf(target).getDeclaredMethods()).anyMatch(method -> method.getName().equals(name));
  }

  /** The target of a static method is its class. */
  static Object call(Object target, String name, Object... values) throws ReflectiveOperationException {
    for (Class<?> type = typeOf(target); type != null; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (!method.getName().equals(name)) continue;
        method.setAccessible(true);
        if (method.getParameterCount() == values.length && (values.length == 0 || !method.isVarArgs())) return method.invoke(target, values);
        if (values.length == 0 && method.getParameterCount() == 1 && method.isVarArgs()) {
          return method.invoke(target, Array.newInstance(method.getParameterTypes()[0].getComponentType(), 0));
        }
      }
    }
    throw new NoSuchMethodException(name + "; it reads Surefire 2.12 to 3.6, and --no-build-settings does without");
  }

  private static Class<?> typeOf(Object target) {
    return target instanceof Class ? (Class<?>) target : target.getClass();
  }
}
