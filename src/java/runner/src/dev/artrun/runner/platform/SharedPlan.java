package dev.artrun.runner.platform;

import dev.artrun.runner.Events;
import dev.artrun.runner.Job;
import dev.artrun.runner.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * The TestExecutionListener of one test plan for several jobs. It hands each node to the job whose class it lies in, and
 * starts and finishes the jobs as JUnit comes to them. An engine may mix its classes, so several can be open at once.
 */
public final class SharedPlan extends Reflection.Implementation {
  final List<PlanPart> parts = new ArrayList<>();
  final PlanDivider divider;
  private final Events events;
  private final IntConsumer runOthersBefore;
  /** By the unique id of an engine's child. */
  private final Map<String, PlanPart> owners = new HashMap<>();
  /** Jupiter keeps to the plan's order, so these are the owners of the classes that it has yet to finish. */
  private final ArrayDeque<PlanPart> upcoming = new ArrayDeque<>();
  private TestPlan plan;
  private PlanPart current;
  private boolean hasEngineStartedAny;
  private boolean hasStrayFailure;
  private boolean keepsJobsOpen;
  private Throwable unownedFailure;

  /** {@code runOthersBefore} runs the jobs that need no Platform, up to the one with the given number. */
  public SharedPlan(List<Job> jobs, Events events, IntConsumer runOthersBefore) {
    for (Job job : jobs) parts.add(new PlanPart(job, events));
    divider = new PlanDivider(parts);
    this.events = events;
    this.runOthersBefore = runOthersBefore;
    if (jobs.size() == 1) current = parts.get(0); // The caller has started it.
  }

  /** For a job that has more to do after its plan. */
  public void keepJobsOpen() {
    keepsJobsOpen = true;
  }

  public boolean hasStarted() {
    return plan != null;
  }

  /** That of an engine, at a time when no job was left to tell it. Null if there was none. */
  public Throwable unownedFailure() {
    return unownedFailure;
  }

  @Override
  synchronized Object onCall(String method, Object[] arguments) {
    if (divider.isTrial) return null;
    if (method.equals("testPlanExecutionStarted")) begin((TestPlan) arguments[0]);
    if (!method.startsWith("execution") && !method.equals("dynamicTestRegistered")) return null;
    TestIdentifier node = (TestIdentifier) arguments[0];
    Outcome outcome = null;
    if (method.equals("executionSkipped")) outcome = Outcome.skipped((String) arguments[1]);
    if (method.equals("executionFinished")) outcome = outcomeOf((TestExecutionResult) arguments[1]);
    if (node.getUniqueId().indexOf('/') >= 0) onNode(node, method.equals("executionStarted"), outcome, arguments);
    else if (outcome != null) finishEngine(node, outcome, arguments);
    else if (isJupiters(node)) startJupiter(node);
    return null;
  }

  private void begin(TestPlan started) {
    plan = started;
    for (PlanPart part : parts) part.plan = plan;
    for (TestIdentifier engine : plan.getRoots()) {
      for (TestIdentifier top : plan.getChildren(engine)) adopt(top, divider.ownerOf(top.getUniqueId()));
    }
  }

  private void adopt(TestIdentifier top, PlanPart owner) {
    owners.put(top.getUniqueId(), owner == null ? parts.get(0) : owner);
    owners.get(top.getUniqueId()).addTop(top);
  }

  private void onNode(TestIdentifier node, boolean starts, Outcome outcome, Object[] arguments) {
    PlanPart part = ownerOf(node);
    if (part == null) {
      if (outcome != null && outcome.isFailure()) unownedFailure = thrownIn(arguments);
      return;
    }
    // An engine may register all its classes before it runs the first.
    if (!starts && outcome == null) {
      part.register(node);
      return;
    }
    turnTo(part);
    hasEngineStartedAny = true;
    if (starts) {
      part.start(node);
      return;
    }
    part.finish(node, outcome);
    if (!owners.containsKey(node.getUniqueId())) return;
    hasStrayFailure |= outcome.isFailure() && divider.ownerOf(new Node(node)) == null;
    if (isJupiters(node) && upcoming.poll() != null) prepareNextOfJupiter();
  }

  private PlanPart ownerOf(TestIdentifier node) {
    String id = node.getUniqueId();
    int end = id.indexOf('/', id.indexOf('/') + 1);
    PlanPart owner = owners.get(end < 0 ? id : id.substring(0, end));
    if (owner != null && !owner.isFinished) return owner;
    PlanPart found = owner == null && end < 0 ? divider.ownerOf(new Node(node)) : null;
    if (found == null || found.isFinished) found = anyUnfinished(id);
    if (found != null && end < 0) adopt(node, found);
    return found;
  }

  /** For what belongs to no class, such as a failure of Kotest's project hooks. */
  private PlanPart anyUnfinished(String id) {
    if (current != null && current.mayUse(id)) return current;
    for (PlanPart part : parts) if (!part.isFinished && part.mayUse(id)) return part;
    return current;
  }

  private void startJupiter(TestIdentifier engine) {
    for (TestIdentifier top : plan.getChildren(engine)) upcoming.add(owners.get(top.getUniqueId()));
    if (!upcoming.isEmpty()) prepareNextOfJupiter();
  }

  /**
   * Jupiter runs a class's extensions before it tells of the class, so that job has to start now. The classes of spec
   * run in between, where JUnit would have had them, and so while the root store is open.
   */
  private void prepareNextOfJupiter() {
    PlanPart next = upcoming.peek();
    runOthersBefore.accept(next == null ? Integer.MAX_VALUE : next.job.number);
    if (next != null) turnTo(next);
  }

  /** Before another job runs. One that is through stays open until then, for whatever its engine has to add. */
  public synchronized void leaveCurrent() {
    if (current != null && current.isThrough()) finishJob(current);
    current = null;
  }

  private void turnTo(PlanPart part) {
    if (part != current) leaveCurrent();
    current = part;
    events.turnTo(part.job);
  }

  private void finishJob(PlanPart part) {
    events.turnTo(part.job);
    part.close();
    if (!keepsJobsOpen) events.jobFinished();
  }

  /** Every engine takes part in the plan, and one that has nothing to do may say that it skips it. */
  private void finishEngine(TestIdentifier engine, Outcome outcome, Object[] arguments) {
    boolean isAtStart = !hasEngineStartedAny;
    hasEngineStartedAny = false;
    upcoming.clear();
    if (outcome == Outcome.PASSED) return;
    List<PlanPart> affected = new ArrayList<>();
    for (PlanPart part : parts) {
      boolean mayHaveLostAll = isAtStart && outcome.isFailure() && !part.hasTops() && part.mayUse(engine.getUniqueId());
      if (!part.isFinished && (part.awaits(engine) || mayHaveLostAll)) affected.add(part);
    }
    if (outcome.isFailure() && affected.stream().anyMatch(part -> part.isNamedIn(thrownIn(arguments)))) {
      hasStrayFailure |= affected.removeIf(part -> !part.isNamedIn(thrownIn(arguments)));
    }
    if (affected.isEmpty() && outcome.isFailure()) {
      if (current != null) affected.add(current);
      else unownedFailure = thrownIn(arguments);
    }
    for (PlanPart part : affected) {
      turnTo(part);
      part.loseEngine(engine, outcome);
    }
  }

  /**
   * Finishes the jobs, once the launcher has returned or thrown {@code error}. Returns those that need another plan,
   * since a failure that was reported under another class may have kept them from starting.
   */
  public synchronized List<Job> close(Throwable error) {
    List<Job> left = new ArrayList<>();
    if (error != null) unownedFailure = error;
    for (PlanPart part : parts) {
      if (part.isFinished) continue;
      if (hasStrayFailure && !part.hasRun) left.add(part.job);
      else closeWith(part, error);
    }
    return left;
  }

  private void closeWith(PlanPart part, Throwable error) {
    events.turnTo(part.job);
    if (error != null) events.classProblem(part.job.text("name"), Outcome.failed(error));
    if (error == unownedFailure) unownedFailure = null;
    finishJob(part);
  }

  private static boolean isJupiters(TestIdentifier node) {
    return node.getUniqueId().startsWith("[engine:" + JupiterCases.ENGINE + "]");
  }

  private static Outcome outcomeOf(TestExecutionResult result) {
    if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) return Outcome.PASSED;
    Throwable thrown = thrownIn(null, result);
    return result.getStatus() == TestExecutionResult.Status.ABORTED ? Outcome.assumptionFailed(thrown) : Outcome.failed(thrown);
  }

  private static Throwable thrownIn(Object... nodeAndResult) {
    Throwable thrown = (Throwable) Reflection.optional(nodeAndResult[1], "getThrowable");
    return thrown != null ? thrown : new AssertionError("failed without a throwable");
  }
}
