package dev.artrun.shims;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.mockito.MockedConstruction;
import org.mockito.exceptions.base.MockitoException;
import org.mockito.internal.configuration.plugins.Plugins;
import org.mockito.internal.creation.bytebuddy.ByteBuddyMockMaker;
import org.mockito.internal.util.Primitives;
import org.mockito.invocation.MockHandler;
import org.mockito.mock.MockCreationSettings;
import org.mockito.plugins.InlineMockMaker;
import org.mockito.plugins.MockMaker;

/**
 * Stands in for Mockito's inline mock maker, which needs a Java agent. What can be subclassed goes to Mockito's own
 * subclass maker, and the rest is served by hooks.
 */
@SuppressWarnings({"rawtypes", "unchecked"}) // Only an erased signature fits the interface of every version.
public final class HookMockMaker implements InlineMockMaker {
  /** Static and construction mocks hold for the thread that made them. */
  private static final ThreadLocal<Map<Class<?>, MockitoCalls>> STATICS = ThreadLocal.withInitial(HashMap::new);
  private static final ThreadLocal<Map<Class<?>, Hooks.Construction>> CONSTRUCTIONS = ThreadLocal.withInitial(HashMap::new);

  private final MockMaker subclasses = new ByteBuddyMockMaker();

  @Override
  public Object createMock(MockCreationSettings settings, MockHandler handler) {
    Class<?> type = settings.getTypeToMock();
    if (isFinal(type) && !settings.getExtraInterfaces().isEmpty()) {
      throw new MockitoException("Cannot add interfaces to the final " + type);
    }
    Object mock = isFinal(type)
        ? Plugins.getInstantiatorProvider().getInstantiator(settings).newInstance(type)
        : subclasses.createMock(settings, handler);
    Hooks.MOCKS.put(mock, new MockitoCalls(settings, handler));
    return mock;
  }

  @Override
  public MockHandler getHandler(Object mock) {
    Object calls = mock instanceof Class ? STATICS.get().get(mock) : Hooks.MOCKS.get(mock);
    if (!(calls instanceof MockitoCalls)) return subclasses.getHandler(mock);
    Class<?> mocked = ((MockitoCalls) calls).settings.getTypeToMock();
    String obstacle = mock instanceof Class ? null : BlindSpots.obstacle(mock, mocked, HookMockMaker::verifies);
    if (obstacle != null) throw new MockitoException(obstacle);
    return ((MockitoCalls) calls).handler;
  }

  private static boolean verifies(StackTraceElement frame) {
    return frame.getClassName().equals("org.mockito.internal.MockitoCore") && frame.getMethodName().startsWith("verify");
  }

  @Override
  public void resetMock(Object mock, MockHandler handler, MockCreationSettings settings) {
    MockitoCalls calls = new MockitoCalls(settings, handler);
    if (mock instanceof Class) STATICS.get().replace((Class<?>) mock, calls);
    else Hooks.MOCKS.put(mock, calls);
    if (subclasses.getHandler(mock) != null) subclasses.resetMock(mock, handler, settings);
  }

  @Override
  public TypeMockability isTypeMockable(Class<?> type) {
    boolean isBasic = type.isPrimitive() || Primitives.isPrimitiveOrWrapper(type) || type == String.class || type == Class.class;
    String obstacle = isBasic ? "Cannot mock primitive or wrapper types, String.class or Class.class"
        : isFinal(type) ? Hooks.obstacle("methods", type) : null;
    return new TypeMockability() {
      @Override
      public boolean mockable() {
        return obstacle == null;
      }

      @Override
      public String nonMockableReason() {
        return obstacle == null ? "" : obstacle;
      }
    };
  }

  private static boolean isFinal(Class<?> type) {
    return Modifier.isFinal(type.getModifiers());
  }

  @Override
  public void clearMock(Object mock) {
    if (mock instanceof Class) STATICS.get().remove(mock);
    else Hooks.MOCKS.remove(mock);
  }

  @Override
  public void clearAllMocks() {
    STATICS.get().clear();
    Hooks.MOCKS.clear();
  }

  @Override
  public StaticMockControl createStaticMock(Class type, MockCreationSettings settings, MockHandler handler) {
    boolean isVital = type == System.class || type == Thread.class || type == Arrays.class || type == ConcurrentHashMap.class;
    if (isVital) throw new MockitoException("It is not possible to mock static methods of " + type.getName());
    require("statics", type);
    Hooks.STATIC_MOCKS.put(type, (self, method, arguments, real) -> {
      MockitoCalls calls = STATICS.get().get(type);
      return calls == null ? Hooks.PROCEED : calls.intercept(type, method, arguments, real);
    });
    return new Scope<>(type, "static", STATICS.get(), new MockitoCalls(settings, handler), null);
  }

  @Override
  public <T> ConstructionMockControl<T> createConstructionMock(
      Class<T> type,
      Function<MockedConstruction.Context, MockCreationSettings<T>> settings,
      Function<MockedConstruction.Context, MockHandler<T>> handlers,
      MockedConstruction.MockInitializer<T> initializer) {
    if (Modifier.isAbstract(type.getModifiers())) {
      throw new MockitoException("It is not possible to construct primitive types or abstract types: " + type.getName());
    }
    require("constructors", type);
    Hooks.CONSTRUCTIONS.put(type, new OfThisThread(type));
    List<T> mocks = new ArrayList<>();
    Hooks.Construction construction = new OfThisThread(type) {
      @Override
      public void made(Object instance, Constructor<?> skipped, Object[] arguments) {
        MockedConstruction.Context context = new Context(mocks.size() + 1, skipped, arguments);
        Hooks.MOCKS.put(instance, new MockitoCalls(settings.apply(context), handlers.apply(context)));
        try {
          initializer.prepare(type.cast(instance), context);
        } catch (Throwable error) {
          Hooks.MOCKS.remove(instance);
          throw new MockitoException("Could not initialize mocked construction", error);
        }
        mocks.add(type.cast(instance));
      }
    };
    return new Scope<>(type, "construction", CONSTRUCTIONS.get(), construction, mocks);
  }

  private static void require(String what, Class<?> type) {
    String obstacle = Hooks.obstacle(what, type);
    if (obstacle != null) throw new MockitoException(obstacle);
  }

  private static class OfThisThread implements Hooks.Construction {
    private final Class<?> type;

    OfThisThread(Class<?> type) {
      this.type = type;
    }

    @Override
    public boolean skips() {
      return CONSTRUCTIONS.get().containsKey(type);
    }

    @Override
    public void made(Object instance, Constructor<?> skipped, Object[] arguments) throws Throwable {
      if (skipped != null) CONSTRUCTIONS.get().get(type).made(instance, skipped, arguments);
    }
  }

  private static final class Context implements MockedConstruction.Context {
    private final int count;
    private final Constructor<?> constructor;
    private final Object[] arguments;

    Context(int count, Constructor<?> constructor, Object[] arguments) {
      this.count = count;
      this.constructor = constructor;
      this.arguments = arguments;
    }

    @Override
    public int getCount() {
      return count;
    }

    @Override
    public Constructor<?> constructor() {
      return constructor;
    }

    @Override
    public List<?> arguments() {
      return Arrays.asList(arguments);
    }
  }

  /** The time in which a static or construction mock holds. */
  private static final class Scope<T, V> implements StaticMockControl<T>, ConstructionMockControl<T> {
    private final Class<T> type;
    private final String kind;
    private final Map<Class<?>, V> active;
    private final V value;
    private final List<T> mocks;

    Scope(Class<T> type, String kind, Map<Class<?>, V> active, V value, List<T> mocks) {
      this.type = type;
      this.kind = kind;
      this.active = active;
      this.value = value;
      this.mocks = mocks;
    }

    @Override
    public Class<T> getType() {
      return type;
    }

    @Override
    public void enable() {
      if (active.putIfAbsent(type, value) == null) return;
      throw new MockitoException("For " + type.getName() + ", " + kind + " mocking is already registered in the current thread");
    }

    @Override
    public void disable() {
      if (active.remove(type) != null) return;
      throw new MockitoException("Could not deregister " + type.getName() + " as a " + kind + " mock since it is not currently registered");
    }

    @Override
    public List<T> getMocks() {
      return mocks;
    }
  }
}
