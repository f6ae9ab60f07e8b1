package dev.artrun.shims;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Finds the methods that run their real code on a mock, unrecorded. A check of such a mock's calls proves nothing. */
public final class BlindSpots {
  private static final Map<Class<?>, String> BY_CLASS_OF_MOCK = new ConcurrentHashMap<>();

  private BlindSpots() {}

  /** Why the mock cannot be verified, if it cannot and a frame on the stack `verifies`. Otherwise null. */
  public static String obstacle(Object mock, Class<?> mocked, Predicate<StackTraceElement> verifies) {
    String reason = BY_CLASS_OF_MOCK.computeIfAbsent(mock.getClass(), made -> find(mocked, made == mocked));
    if (reason.isEmpty()) return null;
    for (StackTraceElement frame : new Throwable().getStackTrace()) if (verifies.test(frame)) return reason;
    return null;
  }

  private static String find(Class<?> mocked, boolean lacksSubclass) {
    boolean isCovered = Hooks.has("covered", mocked);
    for (Class<?> type = mocked; type != null && !isCovered; type = type.getSuperclass()) {
      for (Method method : type.getDeclaredMethods()) {
        if (Modifier.isFinal(method.getModifiers()) && lacksHook(method)) {
          return reason(mocked, method) + "pass its class literal to the mocking library in the test itself";
        }
      }
    }
    for (Method method : lacksSubclass ? mocked.getMethods() : new Method[0]) {
      if (!Modifier.isFinal(method.getModifiers()) && lacksHook(method) && !method.getName().equals("toString")) {
        return reason(mocked, method) + "only a plain mock or spy of a class that a test names can record it";
      }
    }
    return "";
  }

  private static boolean lacksHook(Method method) {
    Class<?> owner = method.getDeclaringClass();
    int hidden = Modifier.STATIC | Modifier.PRIVATE | Modifier.NATIVE | Modifier.ABSTRACT;
    boolean isOfDevice = owner.getClassLoader() == Object.class.getClassLoader();
    boolean isCallable = (method.getModifiers() & hidden) == 0 && (!isOfDevice || Modifier.isPublic(method.getModifiers()));
    return isCallable && !method.isSynthetic() && owner != Object.class && !Hooks.has("methods", owner);
  }

  private static String reason(Class<?> mocked, Method method) {
    return "artrun cannot verify this mock of " + mocked.getName() + ", since calls of "
        + method.getDeclaringClass().getName() + "." + method.getName() + "() are not recorded on ART: ";
  }
}
