package dev.artrun.runner.platform;

import dev.artrun.runner.Events;
import dev.artrun.runner.Outcome;
import dev.artrun.runner.Selection;
import dev.artrun.runner.TestName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Turns the calls of a TestExecutionListener into frames. It trusts no engine to keep to their proper order. */
final class PlatformListener extends Reflection.Implementation {
  private final Events events;
  private final PlatformNames names;
  private final Selection selection;
  private final PlatformFilter filter;
  private final JupiterCases cases;
  /** By unique id, the frames' numbers of the nodes that have started and not finished. */
  private final Map<String, Integer> open = new HashMap<>();
  /** The ids of all that has been reported. */
  private final Set<String> told = new HashSet<>();
  private TestPlan plan;

  PlatformListener(Events events, PlatformNames names, Selection selection) {
    this.events = events;
    this.names = names;
    this.selection = selection;
    filter = new PlatformFilter(selection, names);
    cases = new JupiterCases(selection);
  }

  PlatformFilter filter() {
    return filter;
  }

  JupiterCases cases() {
    return cases;
  }

  boolean hasStarted() {
    return plan != null;
  }

  @Override
  synchronized Object onCall(String method, Object[] arguments) {
    if (method.equals("executionStarted")) {
      start((TestIdentifier) arguments[0]);
    } else if (method.equals("executionFinished")) {
      finish((TestIdentifier) arguments[0], outcomeOf((TestExecutionResult) arguments[1]));
    } else if (method.equals("executionSkipped")) {
      finish((TestIdentifier) arguments[0], Outcome.skipped((String) arguments[1]));
    } else if (method.equals("dynamicTestRegistered")) {
      nameOf((TestIdentifier) arguments[0]); // In this order, which no selection changes.
    } else if (method.equals("testPlanExecutionStarted")) {
      plan = (TestPlan) arguments[0];
    } else if (method.equals("testPlanExecutionFinished")) {
      finishPlan();
    }
    return null;
  }

  private TestName nameOf(TestIdentifier node) {
    if (isEngine(node)) return names.unit;
    TestName name = names.find(node.getUniqueId());
    if (name != null) return name;
    Object parentId = Reflection.optional(node, "getParentId");
    TestName parent = parentId == null ? null : names.find((String) parentId);
    return names.add(new Node(node), parent == null ? names.unit : parent);
  }

  private void start(TestIdentifier node) {
    if (isEngine(node)) return;
    String id = node.getUniqueId();
    TestName name = told.add(id) ? nameOf(node) : names.repeat(new Node(node), nameOf(node));
    if (cases.endsWindow(id)) events.windowEnded();
    open.put(id, events.started(name, selection));
  }

  private void finish(TestIdentifier node, Outcome outcome) {
    String id = node.getUniqueId();
    // The Platform counts an end that had no start.
    if (!isEngine(node) && !open.containsKey(id)) start(node);
    if (outcome != Outcome.PASSED && node.isContainer()) {
      String cause = nameOf(node).method == null ? "its class's set-up failed" : "what surrounds it failed";
      passOverBelow(node, outcome.isFailure() ? Outcome.notRun(cause) : outcome);
    }
    if (!isEngine(node)) events.finished(open.remove(id), outcome);
    else if (outcome.isFailure() || isEngineWithTests(node, outcome)) events.classProblem(names.unit.className, outcome);
  }

  /** Every engine takes part in every job, and one that has nothing to do may say that it skips it. */
  private boolean isEngineWithTests(TestIdentifier engine, Outcome outcome) {
    return outcome != Outcome.PASSED && !plan.getChildren(engine).isEmpty();
  }

  private void finishPlan() {
    Outcome barred = Outcome.notRun("JUnit cannot be made to run it without what ended the VM");
    for (TestName test : filter.barred()) events.passedOver(test, selection, barred);
    for (TestIdentifier engine : plan.getRoots()) passOverBelow(engine, Outcome.notRun("its engine never started it"));
  }

  private void passOverBelow(TestIdentifier node, Outcome outcome) {
    for (TestIdentifier child : plan.getChildren(node)) {
      // Jupiter's methods that make cases are planned tests, and the host answers for those.
      if (child.isTest() && told.add(child.getUniqueId()) && nameOf(child).method != null) {
        events.passedOver(nameOf(child), selection, outcome);
      }
      if (child.isContainer()) passOverBelow(child, outcome);
    }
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
