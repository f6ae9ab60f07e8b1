package dev.artrun.runner.platform;

import dev.artrun.runner.Calls;
import dev.artrun.runner.platform.TreeRunner.Invocation;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.commons.util.ReflectionUtils;

/** Has JUnit's own extension make a parameterised test's cases, so that arguments and names are those of its version. */
@NeedsApi26
final class ParameterizedCases {
  private static final String EXTENSION = "org.junit.jupiter.params.ParameterizedTestExtension";
  /** JUnit 5.13 added this step. */
  private static final boolean PREPARES =
      Arrays.stream(TestTemplateInvocationContext.class.getMethods()).anyMatch(it -> it.getName().equals("prepareInvocation"));
  /** As JUnit does since 5.11, which added this class. */
  private static final boolean WRAPS_ERRORS_OF_CLOSE = hasClass("org.junit.jupiter.api.AutoClose");

  private final Method method;
  private final SmallContext context;
  private final Calls calls;
  private final ParameterContext[] parameters;
  private int count;

  interface Visitor {
    void visit(int index, String displayName, Invocation invocation);
  }

  ParameterizedCases(Class<?> type, Method method, String displayName, Object sharedInstance, Calls calls) {
    this.method = method;
    this.calls = calls;
    context = new SmallContext(type, method, displayName, sharedInstance);
    Parameter[] declared = method.getParameters();
    parameters = new ParameterContext[declared.length];
    for (int index = 0; index < declared.length; index++) parameters[index] = contextOf(declared[index], index);
  }

  /** What a source throws is recorded once the cases before it have had their outcomes. */
  void forEach(Visitor visitor) {
    try {
      TestTemplateInvocationContextProvider provider =
          (TestTemplateInvocationContextProvider) ReflectionUtils.newInstance(Class.forName(EXTENSION));
      ExtensionContext own = context.as(ExtensionContext.class);
      if (!provider.supportsTestTemplate(own)) throw new IllegalStateException("JUnit makes no cases of " + method);
      try (Stream<? extends TestTemplateInvocationContext> cases = provider.provideTestTemplateInvocationContexts(own)) {
        cases.forEach(each -> visitor.visit(++count, each.getDisplayName(count), new Case(each)));
      }
    } catch (Throwable error) {
      calls.record(error);
    }
  }

  private final class Case implements Invocation {
    private final TestTemplateInvocationContext source;
    private final SmallContext own = context.child();
    private final ExtensionContext asJUnits = own.as(ExtensionContext.class);

    Case(TestTemplateInvocationContext source) {
      this.source = source;
    }

    @Override
    public void prepare() {
      try {
        if (PREPARES) source.prepareInvocation(asJUnits);
      } catch (Throwable error) {
        calls.record(error);
      }
    }

    @Override
    public void invoke(Object instance) {
      List<Extension> extensions = source.getAdditionalExtensions();
      try {
        for (Extension each : extensions) requireKnown(each.getClass());
        Object[] arguments = new Object[parameters.length];
        for (int index = 0; index < arguments.length; index++) arguments[index] = resolve(parameters[index], extensions);
        calls.call(method, instance, arguments);
      } catch (Throwable error) {
        calls.record(error);
      }
      try {
        for (Extension each : extensions) {
          if (each instanceof AfterTestExecutionCallback) ((AfterTestExecutionCallback) each).afterTestExecution(asJUnits);
        }
      } catch (Throwable error) {
        calls.record(error);
      }
    }

    private Object resolve(ParameterContext parameter, List<Extension> extensions) {
      for (Extension each : extensions) {
        if (each instanceof ParameterResolver && ((ParameterResolver) each).supportsParameter(parameter, asJUnits)) {
          return ((ParameterResolver) each).resolveParameter(parameter, asJUnits);
        }
      }
      throw new ParameterResolutionException(
          "No ParameterResolver registered for parameter [" + parameter.getParameter() + "] in method ["
              + method.toGenericString() + "].");
    }

    @Override
    public void close() {
      own.closeResources(error -> {
        boolean isWrapped = WRAPS_ERRORS_OF_CLOSE && error instanceof Exception;
        calls.record(isWrapped ? new JUnitException("Failed to close extension context", error) : error);
      });
    }
  }

  /** The host sends only what it knows of. Should an extension of another kind turn up, the case must not pass. */
  private static void requireKnown(Class<?> extension) {
    // It does nothing unless the annotation or a configuration parameter asks, and the host leaves those to JUnit.
    if (extension.getName().equals("org.junit.jupiter.params.ArgumentCountValidator")) return;
    for (Class<?> kind : extension.getInterfaces()) {
      boolean isCalled = kind == ParameterResolver.class || kind == AfterTestExecutionCallback.class;
      if (!isCalled && Extension.class.isAssignableFrom(kind)) throw SmallContext.unsupported(kind.getSimpleName());
    }
  }

  private static boolean hasClass(String name) {
    return ReflectionUtils.tryToLoadClass(name).toOptional().isPresent();
  }

  private ParameterContext contextOf(Parameter parameter, int index) {
    return new Reflection.Implementation() {
      @Override
      Object onCall(String name, Object[] arguments) {
        switch (name) {
          case "getIndex":
            return index;
          case "getParameter":
          case "getAnnotatedElement":
            return parameter;
          case "getDeclaringExecutable":
            return method;
          case "findAnnotation":
            return Optional.empty(); // The host leaves a parameter with an annotation to JUnit.
          case "isAnnotated":
            return false;
          default:
            throw SmallContext.unsupported(name);
        }
      }
    }.as(ParameterContext.class);
  }
}
