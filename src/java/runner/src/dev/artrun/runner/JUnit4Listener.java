package dev.artrun.runner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.Ignore;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Turns JUnit 4's notifications into frames, one test at a time even if a custom runner overlaps them. */
final class JUnit4Listener extends RunListener {
  private static final class Running {
    final TestName name;
    final List<Throwable> failures = new ArrayList<>();
    Outcome skip;

    Running(TestName name) {
      this.name = name;
    }
  }

  private final JUnit4Tests tests;
  private final Events events;
  private final Map<Description, Running> running = new HashMap<>();
  /** Tests that ended while the announced one was running. */
  private final List<Running> overlapped = new ArrayList<>();
  private Running announced;
  /** JUnit tells a class's failures one by one, and they are reported as one. */
  private final List<Throwable> classFailures = new ArrayList<>();
  private Description failedClass;

  JUnit4Listener(JUnit4Tests tests, Events events) {
    this.tests = tests;
    this.events = events;
  }

  @Override
  public void testStarted(Description description) {
    if (JUnit4Tests.isClassError(description)) return;
    reportFailedClass();
    Running test = new Running(tests.start(description));
    running.put(description, test);
    if (announced != null) return;
    announced = test;
    events.testStarted(test.name);
  }

  @Override
  public void testFinished(Description description) {
    Running test = running.remove(description);
    if (test == null) return;
    if (test == announced) {
      announced = null;
      finish(test);
    } else {
      overlapped.add(test);
    }
    while (announced == null && !overlapped.isEmpty()) {
      events.testStarted(overlapped.get(0).name);
      finish(overlapped.remove(0));
    }
  }

  private void finish(Running test) {
    if (!test.failures.isEmpty()) events.testFinished(Outcome.failed(test.failures));
    else events.testFinished(test.skip == null ? Outcome.PASSED : test.skip);
  }

  @Override
  public void testFailure(Failure failure) {
    Outcome.releaseReserveFor(failure.getException());
    Description description = failure.getDescription();
    Running test = running.get(description);
    if (test != null) {
      test.failures.add(failure.getException());
      return;
    }
    if (!description.equals(failedClass)) reportFailedClass();
    failedClass = description;
    classFailures.add(failure.getException());
  }

  /** JUnit 4.12 does not call this. */
  @Override
  public void testSuiteFinished(Description description) {
    reportFailedClass();
  }

  void reportFailedClass() {
    if (failedClass == null) return;
    reportOutsideTest(failedClass, Outcome.failed(new ArrayList<>(classFailures)));
    failedClass = null;
    classFailures.clear();
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    skip(failure.getDescription(), Outcome.assumptionFailed(failure.getException()));
  }

  @Override
  public void testIgnored(Description description) {
    Ignore ignore = description.getAnnotation(Ignore.class);
    skip(description, Outcome.skipped(ignore == null ? null : ignore.value()));
  }

  private void skip(Description description, Outcome outcome) {
    reportFailedClass();
    Running test = running.get(description);
    if (test != null) test.skip = outcome;
    else reportOutsideTest(description, outcome);
  }

  private void reportOutsideTest(Description description, Outcome outcome) {
    boolean isTest = tests.isKnownTest(description) || description.getMethodName() != null;
    if (isTest && !JUnit4Tests.isClassError(description)) {
      events.testNotStarted(tests.start(description), outcome);
      return;
    }
    Outcome ofEach = outcome.isFailure() ? Outcome.notRun("its class's set-up failed") : outcome;
    for (TestName test : tests.takeUnstarted(description)) events.testNotStarted(test, ofEach);
    events.classProblem(tests.classOf(description), outcome);
  }
}
