package dev.artrun.runner.platform;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.commons.util.AnnotationUtils;

/**
 * What the host's copy of JUnit's AnnotationUtils calls. A search that cannot succeed ends at once, and any other is
 * JUnit's own, made once. A JVM caches annotations, while ART reads them from the DEX at every call.
 */
@NeedsApi26
public final class AnnotationShortcuts {
  /** JUnit works through one class at a time, so what is forgotten is seldom asked for again. */
  private static final int MAX_ELEMENTS = 20_000;

  private static final Map<AnnotatedElement, Searches> BY_ELEMENT = new ConcurrentHashMap<>();
  private static final Map<Class<?>, Annotation[]> ON_TYPES = new ConcurrentHashMap<>();
  private static final PrivateMethod FIND = new PrivateMethod(
      AnnotationUtils.class, "findAnnotation", AnnotatedElement.class, Class.class, boolean.class, Set.class);
  private static final PrivateMethod FIND_REPEATED = new PrivateMethod(
      AnnotationUtils.class, "findRepeatableAnnotations",
      AnnotatedElement.class, Class.class, Class.class, boolean.class, Set.class, Set.class);

  /** JUnit asks many things of one element in a row, and a method's hash code is not cheap. */
  private static volatile Searches last;

  private AnnotationShortcuts() {}

  private static final class Searches {
    volatile AnnotatedElement element;
    final AnnotationReach reach;
    final Map<Class<?>, Optional<?>> single = new ConcurrentHashMap<>(2);
    final Map<Class<?>, Set<Object>> repeated = new ConcurrentHashMap<>(2);

    Searches(AnnotatedElement element) {
      reach = new AnnotationReach(element);
    }
  }

  public static Optional<?> findAnnotation(AnnotatedElement element, Class<?> type, boolean inherited, Set<?> visited)
      throws Throwable {
    if (!isOfRuntime(element)) return (Optional<?>) FIND.call(element, type, inherited, visited);
    Searches searches = searchesOf(element);
    if (!searches.reach.mayHold(type)) return Optional.empty();
    Optional<?> found = searches.single.get(type);
    if (found == null) searches.single.put(type, found = (Optional<?>) FIND.call(element, type, inherited, visited));
    return found;
  }

  public static void findRepeatableAnnotations(
      AnnotatedElement element, Class<?> type, Class<?> container, boolean inherited, Set<Object> found, Set<?> visited)
      throws Throwable {
    if (!isOfRuntime(element)) {
      FIND_REPEATED.call(element, type, container, inherited, found, visited);
      return;
    }
    Searches searches = searchesOf(element);
    if (!searches.reach.mayHold(type) && !searches.reach.mayHold(container)) return;
    Set<Object> all = searches.repeated.get(type);
    if (all == null) {
      FIND_REPEATED.call(element, type, container, inherited, all = new LinkedHashSet<>(), visited);
      searches.repeated.put(type, all);
    }
    found.addAll(all);
  }

  public static Annotation getAnnotation(Class<?> type, Class<? extends Annotation> wanted) {
    Annotation[] all = ON_TYPES.get(type);
    if (all == null) ON_TYPES.put(type, all = type.getAnnotations());
    for (Annotation each : all) if (wanted.isInstance(each)) return each;
    return null;
  }

  public static boolean isAnnotationPresent(Class<?> type, Class<? extends Annotation> wanted) {
    return getAnnotation(type, wanted) != null;
  }

  /** Anyone can implement AnnotatedElement, with answers that change. */
  private static boolean isOfRuntime(AnnotatedElement element) {
    return element instanceof Class
        || element instanceof Parameter
        || element instanceof Member && element.getClass().getClassLoader() == Method.class.getClassLoader();
  }

  private static Searches searchesOf(AnnotatedElement element) {
    Searches searches = last;
    if (searches != null && searches.element == element) return searches;
    searches = BY_ELEMENT.get(element);
    if (searches == null) {
      if (BY_ELEMENT.size() >= MAX_ELEMENTS) BY_ELEMENT.clear();
      BY_ELEMENT.put(element, searches = new Searches(element));
    }
    searches.element = element;
    return last = searches;
  }
}
