package dev.artrun.runner.platform;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The annotation types that a search from an element could meet. It errs on the side of too many. */
final class AnnotationReach {
  private static final Map<Class<?>, Set<Class<?>>> BY_CLASS = new ConcurrentHashMap<>();

  /** Null if an annotation could not be read, which JUnit's own search then finds out as well. */
  private Class<?>[] starts;

  AnnotationReach(AnnotatedElement element) {
    try {
      Class<?>[] types = element instanceof Class ? new Class<?>[] {(Class<?>) element} : typesOn(element);
      for (Class<?> type : types) from(type);
      starts = types;
    } catch (RuntimeException | LinkageError | AssertionError unreadable) {
      starts = null;
    }
  }

  boolean mayHold(Class<?> annotationType) {
    if (starts == null) return true;
    for (Class<?> start : starts) if (from(start).contains(annotationType)) return true;
    return false;
  }

  private static Set<Class<?>> from(Class<?> start) {
    Set<Class<?>> reached = BY_CLASS.get(start);
    if (reached != null) return reached;
    reached = new HashSet<>();
    Deque<Class<?>> waiting = new ArrayDeque<>(Collections.singleton(start));
    for (Class<?> type; (type = waiting.poll()) != null; ) {
      if (!reached.add(type) || type.getName().startsWith("java.lang.annotation.")) continue;
      Collections.addAll(waiting, typesOn(type));
      Collections.addAll(waiting, type.getInterfaces());
      if (type.getSuperclass() != null) waiting.add(type.getSuperclass());
      if (type.isAnnotation()) addContained(type, waiting);
    }
    BY_CLASS.put(start, reached);
    return reached;
  }

  /** JUnit looks into the container of any repeatable annotation. */
  private static void addContained(Class<?> annotationType, Deque<Class<?>> waiting) {
    for (Method element : annotationType.getDeclaredMethods()) {
      Class<?> contained = element.getReturnType().getComponentType();
      if (contained != null && contained.isAnnotation()) waiting.add(contained);
    }
  }

  private static Class<?>[] typesOn(AnnotatedElement element) {
    Annotation[] annotations = element.getAnnotations();
    Class<?>[] types = new Class<?>[annotations.length];
    for (int index = 0; index < types.length; index++) types[index] = annotations[index].annotationType();
    return types;
  }
}
