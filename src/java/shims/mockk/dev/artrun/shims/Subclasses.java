package dev.artrun.shims;

import static net.bytebuddy.matcher.ElementMatchers.isFinalizer;
import static net.bytebuddy.matcher.ElementMatchers.not;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.dynamic.loading.ClassLoadingStrategy;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.MethodDelegation;
import net.bytebuddy.implementation.bind.annotation.AllArguments;
import net.bytebuddy.implementation.bind.annotation.Origin;
import net.bytebuddy.implementation.bind.annotation.RuntimeType;
import net.bytebuddy.implementation.bind.annotation.StubValue;
import net.bytebuddy.implementation.bind.annotation.SuperCall;
import net.bytebuddy.implementation.bind.annotation.This;
import net.bytebuddy.matcher.ElementMatchers;

/** Subclasses whose every method goes to the interceptor of its object. */
public final class Subclasses {
  private static final Map<List<Class<?>>, Class<?>> MADE = new HashMap<>();

  private Subclasses() {}

  static synchronized Class<?> of(Class<?> type, Class<?>[] interfaces) {
    List<Class<?>> key = new ArrayList<>(Arrays.asList(interfaces));
    key.add(type);
    if (!MADE.containsKey(key)) MADE.put(key, make(type, interfaces));
    return MADE.get(key);
  }

  static synchronized Class<?> mockedBy(Class<?> classOfMock) {
    return MADE.containsValue(classOfMock) ? classOfMock.getSuperclass() : classOfMock;
  }

  @SuppressWarnings("unchecked")
  private static Class<?> make(Class<?> type, Class<?>[] interfaces) {
    String prefix = type.getClassLoader() == Object.class.getClassLoader() ? "dev.artrun.shims." : "";
    return new ByteBuddy(ClassFileVersion.JAVA_V8)
        .with(TypeValidation.DISABLED)
        .subclass(type)
        .implement(interfaces)
        .name(prefix + type.getName() + "$Subclass" + MADE.size())
        .method(not(isFinalizer()))
        .intercept(MethodDelegation.withDefaultConfiguration().filter(ElementMatchers.named("call")).to(Subclasses.class))
        .make()
        .load(type.getClassLoader(), (ClassLoadingStrategy<ClassLoader>) DexStrategy.insteadOf(null, ClassLoadingStrategy.class))
        .getLoaded();
  }

  @RuntimeType
  public static Object call(
      @This Object self,
      @Origin Method method,
      @AllArguments Object[] arguments,
      @SuperCall(nullIfImpossible = true) Callable<Object> real,
      @StubValue Object nothing)
      throws Throwable {
    Hooks.Interceptor interceptor = Hooks.MOCKS.get(self);
    if (interceptor != null) return interceptor.intercept(self, method, arguments, real);
    return real == null ? nothing : real.call();
  }
}
