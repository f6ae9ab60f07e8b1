package dev.artrun.runner;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Calls a class's tests in the order that the host planned, with the lifecycle of Jupiter or of JUnit 4. */
final class SpecRunner {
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
  private final Calls calls;
  private Constructor<?> constructor;

  SpecRunner(Job job, Events events) throws ReflectiveOperationException {
    this.job = job;
    this.events = events;
    isJUnit4 = job.text("framework").equals("junit4");
    calls = new Calls(isJUnit4);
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
    Object shared = job.has("instancePerClass") ? calls.instantiate(constructor, Calls.NO_ARGUMENTS) : null;
    if (isJUnit4 && disabled != null && disabled.containsAll(Arrays.asList(names))) {
      runTests(tests, null); // JUnit 4 does not set up a class whose tests are all ignored.
    } else if (calls.isClean()) {
      if (calls.callUntilFailure(beforeAll, shared)) runTests(tests, shared);
      calls.callAll(afterAll, shared);
    }
    events.finished(scope, calls.takeOutcome());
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
    Object instance = shared != null ? shared : calls.instantiate(constructor, Calls.NO_ARGUMENTS);
    if (instance == null) return calls.takeOutcome();
    if (isDisabled) return Outcome.skipped(null);
    boolean passed = beforeEach.length == 0 || calls.callUntilFailure(beforeEach, instance);
    if (passed) {
      passed = calls.call(test, instance, Calls.NO_ARGUMENTS);
      if (expected != null && expected.containsKey(name)) {
        calls.expect(expected.get(name));
        passed = false;
      }
    }
    if (passed && afterEach.length == 0) return Outcome.PASSED;
    calls.callAll(afterEach, instance);
    return calls.takeOutcome();
  }
}
