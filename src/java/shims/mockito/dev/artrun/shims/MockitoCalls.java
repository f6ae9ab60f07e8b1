package dev.artrun.shims;

import java.io.Serializable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.mockito.internal.invocation.DefaultInvocationFactory;
import org.mockito.internal.invocation.RealMethod;
import org.mockito.invocation.Location;
import org.mockito.invocation.MockHandler;
import org.mockito.mock.MockCreationSettings;
import org.mockito.plugins.MockMaker;

/** Hands the calls of hooked methods to one mock's handler. */
final class MockitoCalls implements Hooks.Interceptor {
  /** Mockito stopped that in 5.22, which also brought this method. */
  private static final boolean MOCKS_PRIVATE_STATICS =
      Arrays.stream(MockMaker.class.getMethods()).noneMatch(method -> method.getName().equals("createSingletonMock"));

  final MockHandler<?> handler;
  final MockCreationSettings<?> settings;

  MockitoCalls(MockCreationSettings<?> settings, MockHandler<?> handler) {
    this.settings = settings;
    this.handler = handler;
  }

  @Override
  public Object intercept(Object self, Method method, Object[] arguments, Callable<Object> real) throws Throwable {
    int modifiers = method.getModifiers();
    if (Modifier.isPrivate(modifiers) && !(MOCKS_PRIVATE_STATICS && Modifier.isStatic(modifiers))) return Hooks.PROCEED;
    // Mockito keeps mocks in collections, and so lets nobody stub these two.
    if (method.getName().equals("hashCode") && arguments.length == 0) return System.identityHashCode(self);
    if (method.getName().equals("equals") && arguments.length == 1 && method.getParameterTypes()[0] == Object.class) {
      return self == arguments[0];
    }
    RealMethod realMethod = new RealMethod.FromCallable(real);
    return handler.handle(DefaultInvocationFactory.createInvocation(self, method, arguments, realMethod, settings, new Caller()));
  }

  /** Strict stubs tell a test's calls from those of the code under test by their source file. */
  private static final class Caller implements Location, Serializable {
    private static final long serialVersionUID = 1;
    private final Throwable trace = new Throwable();

    private StackTraceElement frame() {
      StackTraceElement[] frames = trace.getStackTrace();
      int hooked = 0;
      while (frames[hooked].getClassName().startsWith("dev.artrun.shims.")) hooked++;
      return frames[Math.min(hooked + 1, frames.length - 1)];
    }

    @Override
    public String getSourceFile() {
      return String.valueOf(frame().getFileName());
    }

    @Override
    public String toString() {
      return "-> at " + frame();
    }
  }
}
