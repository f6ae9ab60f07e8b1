package dev.artrun.runner.platform;

import dev.artrun.runner.Events;
import dev.artrun.runner.Outcome;
import dev.artrun.runner.TestName;
import java.util.ArrayDeque;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestIdentifier;

/** Turns the calls of a TestExecutionListener into frames. */
final class PlatformListener extends Reflection.Implementation {
  private final Events events;
  private final PlatformNames names;
  private final ArrayDeque<TestName> enclosing = new ArrayDeque<>();
  private boolean hasStarted;

  PlatformListener(Events events, PlatformNames names) {
    this.events = events;
    this.names = names;
  }

  boolean hasStarted() {
    return hasStarted;
  }

  @Override
  synchronized Object onCall(String method, Object[] arguments) {
    if (method.equals("executionStarted")) {
      start((TestIdentifier) arguments[0]);
    } else if (method.equals("executionFinished")) {
      finish((TestIdentifier) arguments[0], outcomeOf((TestExecutionResult) arguments[1]));
    } else if (method.equals("executionSkipped")) {
      start((TestIdentifier) arguments[0]);
      finish((TestIdentifier) arguments[0], Outcome.skipped((String) arguments[1]));
    }
    return null;
  }

  private void start(TestIdentifier node) {
    hasStarted = true;
    if (isEngine(node)) return;
    TestName parent = enclosing.isEmpty() ? names.unit : enclosing.peek();
    TestName name = names.of(node, node.getUniqueId(), node.getDisplayName(), isTest(node), parent);
    enclosing.push(name);
    if (isTest(node) && name.method != null) events.testStarted(name);
    else events.scopeStarted(name);
  }

  private void finish(TestIdentifier node, Outcome outcome) {
    if (isEngine(node)) {
      if (outcome != Outcome.PASSED) events.classProblem(names.unit.className, outcome);
      return;
    }
    TestName name = enclosing.pop();
    if (isTest(node) && name.method != null) events.testFinished(outcome);
    else events.scopeFinished(outcome);
  }

  private static boolean isTest(TestIdentifier node) {
    return node.isTest() && !node.isContainer();
  }

  private static boolean isEngine(TestIdentifier node) {
    return node.getUniqueId().indexOf('/') < 0;
  }

  private static Outcome outcomeOf(TestExecutionResult result) {
    if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) return Outcome.PASSED;
    Throwable thrown = (Throwable) Reflection.optional(result, "getThrowable");
    if (result.getStatus() == TestExecutionResult.Status.ABORTED) return Outcome.assumptionFailed(thrown);
    return Outcome.failed(thrown != null ? thrown : new AssertionError("failed without a throwable"));
  }
}
