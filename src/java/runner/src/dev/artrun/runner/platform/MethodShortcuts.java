package dev.artrun.runner.platform;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.junit.platform.commons.util.ReflectionUtils;

/** What the host's copy of JUnit's ReflectionUtils calls. JUnit lists a class's methods anew for each question. */
public final class MethodShortcuts {
  private static final Method[] NONE = {};
  /** Each is a name's hash code above an index. Methods are not kept, since one that is made accessible stays so. */
  private static final Map<Class<?>, long[]> ORDERS = new ConcurrentHashMap<>();
  private static final PrivateMethod FIND =
      new PrivateMethod(ReflectionUtils.class, "findMethod", Class.class, Predicate.class);

  /** A class, a predicate and what was found. */
  private static volatile Object[] lastFound = new Object[3];

  private MethodShortcuts() {}

  /** For each test, Jupiter asks whether its class has any, which would cost the square of their number. */
  public static Optional<?> findMethod(Class<?> type, Predicate<?> predicate) throws Throwable {
    Object[] found = lastFound;
    if (found[0] != type || found[1] != predicate) {
      lastFound = found = new Object[] {type, predicate, FIND.call(type, predicate)};
    }
    return (Optional<?>) found[2];
  }

  /** In the order that JUnit is about to give them, so that its sort has nothing to do. */
  public static Method[] getDeclaredMethods(Class<?> type) {
    Method[] methods = type.getDeclaredMethods();
    long[] order = ORDERS.get(type);
    if (order == null) {
      order = new long[methods.length];
      for (int index = 0; index < order.length; index++) {
        order[index] = (long) methods[index].getName().hashCode() << Integer.SIZE | index;
      }
      Arrays.sort(order);
      ORDERS.put(type, order);
    }
    Method[] sorted = new Method[methods.length];
    for (int index = 0; index < sorted.length; index++) sorted[index] = methods[(int) order[index]];
    return sorted;
  }

  /** JUnit keeps of these only the default methods of the class's own interfaces. */
  public static Method[] getMethods(Class<?> type) {
    return type.getInterfaces().length == 0 ? NONE : type.getMethods();
  }
}
