package dev.artrun.shims;

import io.mockk.proxy.Cancelable;
import io.mockk.proxy.MockKAgentException;
import io.mockk.proxy.MockKAgentFactory;
import io.mockk.proxy.MockKAgentLogFactory;
import io.mockk.proxy.MockKConstructorProxyMaker;
import io.mockk.proxy.MockKInstantiatior;
import io.mockk.proxy.MockKInvocationHandler;
import io.mockk.proxy.MockKProxyMaker;
import io.mockk.proxy.MockKStaticProxyMaker;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import org.objenesis.ObjenesisStd;

/** Stands in for MockK's agents, of which one needs a JVM, and the other an app and a native library. */
public final class HookAgentFactory
    implements MockKAgentFactory, MockKInstantiatior, MockKProxyMaker, MockKStaticProxyMaker, MockKConstructorProxyMaker {
  private final ObjenesisStd objenesis = new ObjenesisStd();

  @Override
  public void init(MockKAgentLogFactory logs) {}

  @Override
  public MockKInstantiatior getInstantiator() {
    return this;
  }

  @Override
  public MockKProxyMaker getProxyMaker() {
    return this;
  }

  @Override
  public MockKStaticProxyMaker getStaticProxyMaker() {
    return this;
  }

  @Override
  public MockKConstructorProxyMaker getConstructorProxyMaker() {
    return this;
  }

  @Override
  public <T> T instance(Class<T> type) {
    Class<?> concrete = Modifier.isAbstract(type.getModifiers()) ? Subclasses.of(type, new Class<?>[0]) : type;
    return type.cast(objenesis.newInstance(concrete));
  }

  @Override
  public <T> Cancelable<T> proxy(
      Class<T> type, Class<?>[] interfaces, MockKInvocationHandler handler, boolean usesConstructor, Object existing) {
    if (type.isPrimitive() || type.isArray()) throw new MockKAgentException("Failed to create proxy for " + type);
    boolean isHooked = existing != null || Modifier.isFinal(type.getModifiers());
    if (isHooked && (existing != null || !isForAResult())) require("methods", type);
    if (isHooked && interfaces.length > 0) throw new MockKAgentException("More interfaces requested and class is final.");
    Class<?> made = isHooked ? type : Subclasses.of(type, interfaces);
    Object mock = existing != null ? existing : usesConstructor ? construct(made) : objenesis.newInstance(made);
    Hooks.MOCKS.put(mock, interceptorOf(handler, null));
    return cancelable(type.cast(mock), () -> Hooks.MOCKS.remove(mock));
  }

  /**
   * While it records {@code every { clock.now() }}, MockK makes a mock of the result, in case the call is the start of a
   * chain. An object with no hooks does for that: MockK itself complains if a chain goes on through it.
   */
  private static boolean isForAResult() {
    return Arrays.stream(new Throwable().getStackTrace()).anyMatch(frame -> frame.getMethodName().matches("childMockK|temporaryMock"));
  }

  private static Object construct(Class<?> type) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException error) {
      throw new MockKAgentException("Default constructor instantiation exception", error);
    }
  }

  @Override
  public Cancelable<Class<?>> staticProxy(Class<?> type, MockKInvocationHandler handler) {
    require("statics", type);
    Hooks.STATIC_MOCKS.put(type, interceptorOf(handler, type));
    return cancelable(type, () -> Hooks.STATIC_MOCKS.remove(type));
  }

  @Override
  public Cancelable<Class<?>> constructorProxy(Class<?> type, MockKInvocationHandler handler) {
    require("constructors", type);
    Hooks.CONSTRUCTIONS.put(type, new Hooks.Construction() {
      @Override
      public boolean skips() {
        return false;
      }

      @Override
      public void made(Object instance, Constructor<?> skipped, Object[] arguments) throws Exception {
        handler.invocation(instance, null, null, arguments);
      }
    });
    return cancelable(type, () -> Hooks.CONSTRUCTIONS.remove(type));
  }

  /** MockK takes the class for the receiver of a static method. */
  private static Hooks.Interceptor interceptorOf(MockKInvocationHandler handler, Class<?> staticOwner) {
    return (self, method, arguments, real) ->
        ValueClasses.asReturnedBy(method, handler.invocation(self == null ? staticOwner : self, method, real, arguments));
  }

  private static void require(String what, Class<?> type) {
    String obstacle = Hooks.obstacle(what, type);
    if (obstacle != null) throw new MockKAgentException(obstacle);
  }

  private static <T> Cancelable<T> cancelable(T value, Runnable cancel) {
    return new Cancelable<T>() {
      @Override
      public T get() {
        return value;
      }

      @Override
      public void cancel() {
        cancel.run();
      }
    };
  }
}
