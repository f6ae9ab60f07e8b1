package dev.artrun.runner;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;

/** Calls a test's methods, and makes an outcome of what they throw, as Jupiter or JUnit 4 would. */
public final class Calls {
  public static final Object[] NO_ARGUMENTS = {};

  private final boolean isJUnit4;
  private final List<Throwable> thrown = new ArrayList<>();

  public Calls(boolean isJUnit4) {
    this.isJUnit4 = isJUnit4;
  }

  /** Null if the constructor throws. */
  public Object instantiate(Constructor<?> constructor, Object[] arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (Throwable error) {
      record(error instanceof InvocationTargetException ? error.getCause() : error);
      return null;
    }
  }

  public boolean call(Method method, Object instance, Object[] arguments) {
    try {
      method.invoke(instance, arguments);
      return true;
    } catch (Throwable error) {
      record(error instanceof InvocationTargetException ? error.getCause() : error);
      return false;
    }
  }

  public boolean callUntilFailure(Method[] sequence, Object instance) {
    for (Method method : sequence) {
      if (!call(method, instance, NO_ARGUMENTS)) return false;
    }
    return true;
  }

  public void callAll(Method[] sequence, Object instance) {
    for (Method method : sequence) call(method, instance, NO_ARGUMENTS);
  }

  public void record(Throwable error) {
    Reserve.releaseFor(error);
    thrown.add(error);
  }

  public boolean isClean() {
    return thrown.isEmpty();
  }

  /** For JUnit 4's {@code @Test(expected = ...)}, just after the test's own call. */
  void expect(String exceptionClass) {
    if (thrown.isEmpty()) {
      thrown.add(new AssertionError("Expected exception: " + exceptionClass));
      return;
    }
    Throwable actual = thrown.remove(0);
    if (Failures.isA(actual, exceptionClass)) return;
    String message = "Unexpected exception, expected<" + exceptionClass + "> but was<" + actual.getClass().getName() + ">";
    thrown.add(isAssumption(actual) ? actual : new Exception(message, actual));
  }

  public Outcome takeOutcome() {
    if (thrown.isEmpty()) return Outcome.PASSED;
    List<Throwable> all = new ArrayList<>(thrown);
    thrown.clear();
    List<Throwable> failures = new ArrayList<>();
    for (Throwable each : all) {
      // To JUnit 4, a failed assumption in company is a failure.
      if (!isAssumption(each) || isJUnit4 && all.size() > 1) failures.add(each);
    }
    return failures.isEmpty() ? Outcome.assumptionFailed(all.get(0)) : Outcome.failed(failures);
  }

  private boolean isAssumption(Throwable error) {
    return Failures.isA(error, "org.junit.internal.AssumptionViolatedException")
        || !isJUnit4 && Failures.isA(error, "org.opentest4j.TestAbortedException");
  }
}
