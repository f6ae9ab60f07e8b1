package dev.artrun.runner;

import java.util.ArrayList;
import java.util.List;
import org.junit.Ignore;
import org.junit.runner.Description;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Turns JUnit 4's notifications into frames. A custom runner may overlap tests, even those of one description. */
final class JUnit4Listener extends RunListener {
  private static final class Running {
    final Description description;
    final int number;
    final List<Throwable> failures = new ArrayList<>();
    Outcome skip;

    Running(Description description, int number) {
      this.description = description;
      this.number = number;
    }
  }

  private final JUnit4Tests tests;
  private final Selection selection;
  private final Events events;
  /** The latest last. */
  private final List<Running> running = new ArrayList<>();
  /** JUnit tells a class's failures one by one, and they are reported as one. */
  private final List<Throwable> classFailures = new ArrayList<>();
  private Description failedClass;

  JUnit4Listener(JUnit4Tests tests, Selection selection, Events events) {
    this.tests = tests;
    this.selection = selection;
    this.events = events;
  }

  @Override
  public void testStarted(Description description) {
    if (JUnit4Tests.isClassError(description)) return;
    reportFailedClass();
    running.add(new Running(description, events.started(tests.start(description), selection)));
  }

  @Override
  public void testFinished(Description description) {
    Running test = find(description);
    if (test == null) return;
    // JUnit needs memory to tell a failure, and none to finish the test, which would then look like a pass.
    if (test.failures.isEmpty() && Reserve.hasRunOutUntold()) {
      test.failures.add(new OutOfMemoryError("the test left the heap full, with no room for JUnit to tell a failure"));
    }
    finish(test);
  }

  private Running find(Description description) {
    for (int index = running.size() - 1; index >= 0; index--) {
      if (running.get(index).description.equals(description)) return running.get(index);
    }
    return null;
  }

  private void finish(Running test) {
    running.remove(test);
    if (!test.failures.isEmpty()) events.finished(test.number, Outcome.failed(test.failures));
    else events.finished(test.number, test.skip == null ? Outcome.PASSED : test.skip);
  }

  /** JUnit counts what it was told of a test, whether or not its runner went on to finish it. */
  void close() {
    for (Running test : new ArrayList<>(running)) if (!test.failures.isEmpty() || test.skip != null) finish(test);
    reportFailedClass();
  }

  @Override
  public void testFailure(Failure failure) {
    Reserve.releaseFor(failure.getException());
    Description description = failure.getDescription();
    Running test = find(description);
    if (test != null) {
      test.failures.add(failure.getException());
      return;
    }
    // With a full heap JUnit cannot even finish the test that filled it, and blames the class.
    if (failure.getException() instanceof OutOfMemoryError && !running.isEmpty()) {
      events.abort(failure.getException());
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

  private void reportFailedClass() {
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
    Running test = find(description);
    if (test != null) test.skip = outcome;
    else reportOutsideTest(description, outcome);
  }

  private void reportOutsideTest(Description description, Outcome outcome) {
    boolean isTest = tests.isKnownTest(description) || description.getMethodName() != null;
    if (isTest && !JUnit4Tests.isClassError(description)) {
      events.passedOver(tests.start(description), selection, outcome);
      return;
    }
    Outcome ofEach = outcome.isFailure() ? Outcome.behindFailure("its class's set-up failed") : outcome;
    for (TestName test : tests.takeUnstarted(description)) events.passedOver(test, selection, ofEach);
    events.classProblem(tests.classOf(description), outcome);
  }
}
