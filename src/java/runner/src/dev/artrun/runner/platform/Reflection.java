package dev.artrun.runner.platform;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;

/**
 * Calls into a JUnit that someone else has dexed. Library desugaring turns its java.util.Optional into another class,
 * and below API 24 its interfaces lose their default methods, so such calls cannot be linked.
 */
final class Reflection {
  private static final Map<Class<?>, Map<String, Method>> GETTERS = new HashMap<>();

  private Reflection() {}

  /** The content of the Optional that a getter returns, or null. */
  static Object optional(Object target, String getter) {
    Object optional = call(target, getter);
    return (Boolean) call(optional, "isPresent") ? call(optional, "get") : null;
  }

  static synchronized Object call(Object target, String getter) {
    try {
      Map<String, Method> methods = GETTERS.get(target.getClass());
      if (methods == null) GETTERS.put(target.getClass(), methods = new HashMap<>());
      Method method = methods.get(getter);
      if (method == null) {
        methods.put(getter, method = target.getClass().getMethod(getter));
        method.setAccessible(true);
      }
      return method.invoke(target);
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException("this JUnit lacks " + target.getClass().getName() + "." + getter, error);
    }
  }

  /** The methods of one of JUnit's interfaces, by name. */
  abstract static class Implementation implements InvocationHandler {
    abstract Object onCall(String method, Object[] arguments);

    <T> T as(Class<T> type) {
      return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws ReflectiveOperationException {
      if (method.getDeclaringClass() != Object.class) return onCall(method.getName(), arguments);
      return method.getName().equals("equals") ? (Object) (proxy == arguments[0]) : method.invoke(this, arguments);
    }
  }
}
