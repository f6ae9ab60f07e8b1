package dev.artrun.runner.platform;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.extension.ExecutableInvoker;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.util.ReflectionUtils;

/** As much of an ExtensionContext as JUnit's own argument sources use. No code of the user's is given one. */
final class SmallContext extends Reflection.Implementation {
  private static final SmallContext ROOT = new SmallContext(null, null, null, null);

  private final Class<?> type;
  private final Method method;
  private final String displayName;
  private final Object sharedInstance;
  /** By namespace and key. */
  private final Map<List<Object>, Object> stored = new LinkedHashMap<>();
  private SmallContext parent;

  SmallContext(Class<?> type, Method method, String displayName, Object sharedInstance) {
    this.type = type;
    this.method = method;
    this.displayName = displayName;
    this.sharedInstance = sharedInstance;
  }

  SmallContext child() {
    SmallContext child = new SmallContext(type, method, displayName, sharedInstance);
    child.parent = this;
    return child;
  }

  /** This is how JUnit closes the arguments that are AutoCloseable. */
  @SuppressWarnings("deprecation")
  void closeResources(Consumer<Throwable> onError) {
    List<Object> values = new ArrayList<>(stored.values());
    Collections.reverse(values);
    for (Object value : values) {
      try {
        if (value instanceof ExtensionContext.Store.CloseableResource) {
          ((ExtensionContext.Store.CloseableResource) value).close();
        }
      } catch (Throwable error) {
        onError.accept(error);
      }
    }
  }

  static RuntimeException unsupported(String name) {
    return new UnsupportedOperationException("artrun's spec runner lacks " + name + "(): use --runner junit");
  }

  @Override
  Object onCall(String name, Object[] arguments) {
    switch (name) {
      case "getStore":
        return storeOf(arguments[arguments.length - 1]);
      case "getRequiredTestMethod":
        return method;
      case "getTestMethod":
        return Optional.of(method);
      case "getRequiredTestClass":
        return type;
      case "getTestClass":
        return Optional.of(type);
      case "getTestInstance":
        return Optional.ofNullable(sharedInstance);
      case "getTestInstanceLifecycle":
        return Optional.of(sharedInstance == null ? Lifecycle.PER_METHOD : Lifecycle.PER_CLASS);
      case "getDisplayName":
        return displayName;
      case "getConfigurationParameter":
        return Optional.empty(); // With any, the host leaves the class to JUnit.
      case "getRoot":
        return ROOT.as(ExtensionContext.class);
      case "getExecutableInvoker":
        return new Invoker().as(ExecutableInvoker.class);
      default:
        throw unsupported(name);
    }
  }

  private Object storeOf(Object namespace) {
    return new Reflection.Implementation() {
      @Override
      @SuppressWarnings("unchecked")
      Object onCall(String name, Object[] arguments) {
        List<Object> key = Arrays.asList(namespace, arguments[0]);
        if (name.equals("put")) return stored.put(key, arguments[1]);
        Object value = null;
        for (SmallContext each = SmallContext.this; value == null && each != null; each = each.parent) {
          value = each.stored.get(key);
        }
        if (name.equals("get")) return value;
        if (!name.equals("getOrComputeIfAbsent") || arguments.length == 1) throw unsupported(name);
        if (value == null) stored.put(key, value = ((Function<Object, Object>) arguments[1]).apply(arguments[0]));
        return value;
      }
    }.as(ExtensionContext.Store.class);
  }

  /** For a factory or a source, neither of which has parameters. */
  private static final class Invoker extends Reflection.Implementation {
    @Override
    Object onCall(String name, Object[] arguments) {
      if (arguments[0] instanceof Constructor) return ReflectionUtils.newInstance((Constructor<?>) arguments[0]);
      return ReflectionUtils.invokeMethod((Method) arguments[0], arguments.length > 1 ? arguments[1] : null);
    }
  }
}
