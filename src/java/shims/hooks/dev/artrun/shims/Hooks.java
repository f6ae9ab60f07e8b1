package dev.artrun.shims;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;

/** Where hooked methods ask whether they are mocked. Until something is, they run as they were written. */
public final class Hooks {
  /** In place of a result: the method's own body is to run. */
  public static final Object PROCEED = new Object();

  public interface Interceptor {
    Object intercept(Object self, Method method, Object[] arguments, Callable<Object> real) throws Throwable;
  }

  public interface Construction {
    /** True to skip the bodies of the constructors. */
    boolean skips();

    void made(Object instance, Constructor<?> skipped, Object[] arguments) throws Throwable;
  }

  public static final WeakIdentityMap<Interceptor> MOCKS = new WeakIdentityMap<>();
  public static final Map<Class<?>, Interceptor> STATIC_MOCKS = new ConcurrentHashMap<>();
  public static final Map<Class<?>, Construction> CONSTRUCTIONS = new ConcurrentHashMap<>();

  /** The method whose next entry on this thread is the call of its real body. */
  private static final ThreadLocal<Method> CALLS_REAL = new ThreadLocal<>();
  private static final ThreadLocal<Skipping> SKIPPING = new ThreadLocal<>();

  /** A chain of constructors whose bodies are being skipped. */
  private static final class Skipping {
    Construction construction;
    Constructor<?> first;
    Object[] arguments;
    int depth = 1;
  }

  private static final class Hooked {
    static final Set<String> LINES = new HashSet<>();

    static {
      try (InputStream list = Hooks.class.getResourceAsStream("/dev/artrun/shims/hooked.txt")) {
        for (Scanner lines = new Scanner(list, "UTF-8"); lines.hasNextLine(); ) LINES.add(lines.nextLine());
      } catch (IOException error) {
        throw new IllegalStateException(error);
      }
    }
  }

  private Hooks() {}

  static boolean has(String what, Class<?> type) {
    return Hooked.LINES.contains(what + " " + type.getName());
  }

  /** Why a class's `methods`, `statics` or `constructors` cannot be mocked, or null if they can. */
  public static String obstacle(String what, Class<?> type) {
    String name = type.getName();
    if (has(what, type) || what.equals("statics") && has("methods", type)) return null;
    if (type.getClassLoader() == Object.class.getClassLoader() && !what.equals("statics")) {
      return name + " is one of the device's own classes, which artrun cannot prepare for mocking";
    }
    return "artrun did not prepare " + name + " for mocking, as it does for the classes that a test names: "
        + "pass its class literal to the mocking library in the test itself";
  }

  public static boolean isMock(Object self) {
    return MOCKS.get(self) != null;
  }

  public static boolean isStaticMock(Class<?> type) {
    return !STATIC_MOCKS.isEmpty() && STATIC_MOCKS.containsKey(type);
  }

  public static Object call(Class<?> owner, String name, String descriptor, Object self, Object[] arguments)
      throws Throwable {
    return intercept(owner, Members.method(owner, name, descriptor), self, arguments);
  }

  /** The operands of a `Method.invoke`: those given, unless they name a mocked method of the device's, which has no hook. */
  public static Object[] reflected(Method method, Object self, Object[] arguments) throws NoSuchMethodException {
    Class<?> owner = method.getDeclaringClass();
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    boolean isMocked = isStatic ? isStaticMock(owner) : Modifier.isFinal(method.getModifiers()) && owner.isInstance(self) && isMock(self);
    if (!isMocked || owner == Object.class || has("methods", owner)) return new Object[] {method, self, arguments};
    Method hook = Hooks.class.getMethod("callReflected", Method.class, Object.class, Object[].class);
    return new Object[] {hook, null, new Object[] {method, isStatic ? null : self, arguments == null ? new Object[0] : arguments}};
  }

  public static Object callReflected(Method method, Object self, Object[] arguments) throws Throwable {
    Object result = intercept(method.getDeclaringClass(), method, self, arguments);
    return result == PROCEED ? callReal(method, self, arguments) : result;
  }

  private static Object intercept(Class<?> owner, Method method, Object self, Object[] arguments) throws Throwable {
    Interceptor interceptor = self == null ? STATIC_MOCKS.get(owner) : MOCKS.get(self);
    if (interceptor == null || method == null || isNativeOnJvm(method)) return PROCEED;
    if (method.equals(CALLS_REAL.get())) {
      CALLS_REAL.remove();
      return PROCEED;
    }
    // Then this is a call of `super`, from a body that is meant to run.
    if (self != null && Members.isOverridden(method, self.getClass())) return PROCEED;
    return interceptor.intercept(self, method, arguments, () -> callReal(method, self, arguments));
  }

  /** No agent can mock those, and MockK itself calls them through Kotlin's library. */
  private static boolean isNativeOnJvm(Method method) {
    Class<?> owner = method.getDeclaringClass();
    if (owner != System.class && owner != Thread.class) return false;
    return Modifier.isNative(method.getModifiers()) || method.getName().equals("identityHashCode");
  }

  private static Object callReal(Method method, Object self, Object[] arguments) throws Exception {
    CALLS_REAL.set(method);
    try {
      return method.invoke(self, arguments);
    } catch (InvocationTargetException error) {
      throw Hooks.<RuntimeException>unchecked(error.getCause());
    } finally {
      CALLS_REAL.remove();
    }
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> T unchecked(Throwable error) throws T {
    throw (T) error;
  }

  public static boolean skipsConstructor(Class<?> owner, String descriptor, Object[] arguments) {
    Skipping skipping = SKIPPING.get();
    if (skipping != null && owner.isAssignableFrom(skipping.first.getDeclaringClass())) {
      skipping.depth++;
      return true;
    }
    Construction construction = CONSTRUCTIONS.get(owner);
    if (construction == null || !construction.skips() || isCalledBySubclass(owner)) return false;
    skipping = new Skipping();
    skipping.construction = construction;
    skipping.first = Members.constructor(owner, descriptor);
    skipping.arguments = arguments;
    SKIPPING.set(skipping);
    return true;
  }

  private static boolean isCalledBySubclass(Class<?> owner) {
    // This method, skipsConstructor and the constructor come before it.
    StackTraceElement caller = new Throwable().getStackTrace()[3];
    if (!caller.getMethodName().equals("<init>")) return false;
    try {
      return Class.forName(caller.getClassName(), false, owner.getClassLoader()).getSuperclass() == owner;
    } catch (ClassNotFoundException error) {
      return false;
    }
  }

  public static void skippedConstructor(Object self) throws Throwable {
    Skipping skipping = SKIPPING.get();
    if (--skipping.depth > 0) return;
    SKIPPING.remove();
    skipping.construction.made(self, skipping.first, skipping.arguments);
  }

  public static void constructed(Class<?> owner, Object self, Object[] arguments) throws Throwable {
    Construction construction = CONSTRUCTIONS.get(owner);
    if (construction != null && !construction.skips() && self.getClass() == owner) {
      construction.made(self, null, arguments);
    }
  }
}
