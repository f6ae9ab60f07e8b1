package dev.artrun.runner;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Calls a class's tests in the order that the host planned, with the lifecycle of Jupiter or of JUnit 4. */
final class SpecRunner {
  private static final Object[] NO_ARGUMENTS = {};

  private final Job job;
  private final Events events;
  private final boolean isJUnit4;
  private final String[] names;
  private final Set<String> disabled;
  private final Map<String, String> expected;
  private final Class<?> type;
  private final DeclaredMethods methods = new DeclaredMethods();
  private final Method[] beforeEach;
  private final Method[] afterEach;
  private final List<Throwable> thrown = new ArrayList<>();
  private Constructor<?> constructor;

  SpecRunner(Job job, Events events) throws ReflectiveOperationException {
    this.job = job;
    this.events = events;
    isJUnit4 = job.text("framework").equals("junit4");
    names = job.list("tests");
    disabled = job.has("disabled") ? new HashSet<>(Arrays.asList(job.list("disabled"))) : null;
    expected = job.has("expected") ? job.map("expected") : null;
    type = DeclaredMethods.load(job.text("name"));
    beforeEach = methods.find(job.list("beforeEach"));
    afterEach = methods.find(job.list("afterEach"));
  }

  void run() throws ReflectiveOperationException {
    Method[] tests = methods.findTests(type, names, job.map("inherited"));
    Method[] beforeAll = methods.find(job.list("beforeAll"));
    Method[] afterAll = methods.find(job.list("afterAll"));
    constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);

    int scope = events.started(TestName.ofClass(type.getName()), null);
    Object shared = job.has("instancePerClass") ? instantiate() : null;
    if (isJUnit4 && disabled != null && disabled.containsAll(Arrays.asList(names))) {
      runTests(tests, null); // JUnit 4 does not set up a class whose tests are all ignored.
    } else if (thrown.isEmpty()) {
      if (callUntilFailure(beforeAll, shared)) runTests(tests, shared);
      callAll(afterAll, shared);
    }
    events.finished(scope, takeOutcome());
  }

  private void runTests(Method[] tests, Object shared) {
    boolean lastPassed = false;
    for (int index = 0; index < tests.length; index++) {
      events.nextTest();
      Outcome outcome = runTest(names[index], tests[index], shared);
      Thread.interrupted(); // As JUnit does, so that one test's interrupt does not reach the next.
      lastPassed = outcome == Outcome.PASSED;
      if (!lastPassed) events.specTestFinished(outcome);
    }
    if (lastPassed) events.specTestFinished(Outcome.PASSED);
  }

  private Outcome runTest(String name, Method test, Object shared) {
    boolean isDisabled = disabled != null && disabled.contains(name);
    if (isDisabled && isJUnit4) return Outcome.skipped(null);
    // Jupiter makes an instance even for a disabled test.
    Object instance = shared != null ? shared : instantiate();
    if (instance == null) return takeOutcome();
    if (isDisabled) return Outcome.skipped(null);
    boolean passed = beforeEach.length == 0 || callUntilFailure(beforeEach, instance);
    if (passed) {
      passed = call(test, instance);
      if (expected != null && expected.containsKey(name)) {
        checkExpected(expected.get(name));
        passed = false;
      }
    }
    if (passed && afterEach.length == 0) return Outcome.PASSED;
    callAll(afterEach, instance);
    return takeOutcome();
  }

  private void checkExpected(String exceptionClass) {
    if (thrown.isEmpty()) {
      thrown.add(new AssertionError("Expected exception: " + exceptionClass));
      return;
    }
    Throwable actual = thrown.remove(0);
    if (Failures.isA(actual, exceptionClass)) return;
    String message = "Unexpected exception, expected<" + exceptionClass + "> but was<" + actual.getClass().getName() + ">";
    thrown.add(isAssumption(actual) ? actual : new Exception(message, actual));
  }

  private Outcome takeOutcome() {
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

  private Object instantiate() {
    try {
      return constructor.newInstance(NO_ARGUMENTS);
    } catch (Throwable error) {
      record(error);
      return null;
    }
  }

  private boolean callUntilFailure(Method[] sequence, Object instance) {
    for (Method method : sequence) {
      if (!call(method, instance)) return false;
    }
    return true;
  }

  private void callAll(Method[] sequence, Object instance) {
    for (Method method : sequence) call(method, instance);
  }

  private boolean call(Method method, Object instance) {
    try {
      method.invoke(instance, NO_ARGUMENTS);
      return true;
    } catch (Throwable error) {
      record(error);
      return false;
    }
  }

  private void record(Throwable error) {
    Throwable cause = error instanceof InvocationTargetException ? error.getCause() : error;
    Reserve.releaseFor(cause);
    thrown.add(cause);
  }
}
