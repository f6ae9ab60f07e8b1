package dev.artrun.shims;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** java.lang.ClassValue, which Android has from API 34. It keeps its classes alive, which a test run can afford. */
public abstract class ClassValue<T> {
  private static final Object NULL = new Object();
  private final Map<Class<?>, Object> values = new ConcurrentHashMap<>();

  protected ClassValue() {}

  protected abstract T computeValue(Class<?> type);

  /** Not computeIfAbsent, since computing one class's value often asks for its superclass's. */
  @SuppressWarnings("unchecked")
  public T get(Class<?> type) {
    Object value = values.get(type);
    if (value == null) {
      Object computed = computeValue(type);
      if (computed == null) computed = NULL;
      value = values.putIfAbsent(type, computed);
      if (value == null) value = computed;
    }
    return value == NULL ? null : (T) value;
  }

  public void remove(Class<?> type) {
    values.remove(type);
  }
}
