package dev.artrun.runner.platform;

import dev.artrun.runner.Events;
import dev.artrun.runner.Job;
import dev.artrun.runner.Outcome;
import dev.artrun.runner.Selection;
import dev.artrun.runner.TestName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Turns what happens in one job's part of a test plan into frames. It trusts no engine to keep to the proper order. */
final class PlanPart {
  final Job job;
  final JupiterCases cases;
  TestPlan plan;
  /** Null once the job has finished, like the names: a plan's tests can be many. */
  PlatformFilter filter;
  boolean hasRun;
  boolean isFinished;
  private final Events events;
  private final Selection selection;
  private PlatformNames names;
  /** Its children of the engines. */
  private final List<TestIdentifier> tops = new ArrayList<>();
  private final Set<String> unfinishedTops = new HashSet<>();
  /** By unique id, the frames' numbers of the nodes that have started and not finished. */
  private final Map<String, Integer> open = new HashMap<>();
  /** The ids of all that has been reported. */
  private Set<String> told = new HashSet<>();

  PlanPart(Job job, Events events) {
    this.job = job;
    this.events = events;
    selection = new Selection(job);
    forgetDiscovery();
    cases = new JupiterCases(selection);
  }

  void forgetDiscovery() {
    names = new PlatformNames(job.text("name"));
    filter = new PlatformFilter(selection, names, job.text("tags"));
  }

  boolean isJUnit4() {
    return job.text("framework").equals("junit4");
  }

  /** Whether the engine of this unique id can have a part in the job. */
  boolean mayUse(String id) {
    for (String engine : job.list("idleEngines")) if (id.startsWith("[engine:" + engine + "]")) return false;
    return isJUnit4() == id.startsWith("[engine:" + VintageNames.ENGINE + "]");
  }

  void addTop(TestIdentifier top) {
    tops.add(top);
    unfinishedTops.add(top.getUniqueId());
  }

  boolean hasTops() {
    return !tops.isEmpty();
  }

  /** An engine that has no node for a class gives no sign of its end. */
  boolean isThrough() {
    return hasTops() && unfinishedTops.isEmpty() && open.isEmpty() && tops.get(tops.size() - 1).isContainer();
  }

  boolean awaits(TestIdentifier engine) {
    for (String id : unfinishedTops) if (id.startsWith(engine.getUniqueId())) return true;
    return false;
  }

  /** Names come in this order, which no selection changes. */
  void register(TestIdentifier node) {
    nameOf(node);
  }

  void start(TestIdentifier node) {
    hasRun = true;
    String id = node.getUniqueId();
    TestName name = told.add(id) ? nameOf(node) : names.repeat(new Node(node), nameOf(node));
    if (cases.endsWindow(id)) events.windowEnded();
    open.put(id, events.started(name, selection));
  }

  void finish(TestIdentifier node, Outcome outcome) {
    String id = node.getUniqueId();
    // The Platform counts an end that had no start.
    if (!open.containsKey(id)) start(node);
    if (outcome != Outcome.PASSED && node.isContainer()) {
      for (TestIdentifier child : plan.getChildren(node)) passOver(child, ofWhatIsInside(nameOf(node), outcome));
    }
    events.finished(open.remove(id), outcome);
    unfinishedTops.remove(id);
  }

  /** The engine has failed, or skips all that is left. */
  void loseEngine(TestIdentifier engine, Outcome outcome) {
    for (TestIdentifier top : tops) {
      if (top.getUniqueId().startsWith(engine.getUniqueId())) passOver(top, ofWhatIsInside(names.unit, outcome));
    }
    hasRun = true;
    events.classProblem(names.unit.className, outcome);
  }

  /** From 5.13, Jupiter runs nothing if any class is invalid, and lists those. */
  boolean isNamedIn(Throwable error) {
    if (!error.getClass().getName().endsWith(".DiscoveryIssueException")) return false;
    for (String root : job.list("roots")) {
      if (error.getMessage().contains("'" + root + "'") || error.getMessage().contains("'" + root + "$")) return true;
    }
    return false;
  }

  void close() {
    Outcome barred = Outcome.behindFailure("JUnit cannot be made to run it without what ended the VM");
    for (TestName test : filter.barred()) events.passedOver(test, selection, barred);
    for (TestIdentifier top : tops) passOver(top, Outcome.notRun("its engine never started it"));
    isFinished = true;
    names = null;
    filter = null;
    told = null;
  }

  private static Outcome ofWhatIsInside(TestName container, Outcome outcome) {
    if (!outcome.isFailure()) return outcome;
    return Outcome.behindFailure(container.method == null ? "its class's set-up failed" : "what surrounds it failed");
  }

  private TestName nameOf(TestIdentifier node) {
    TestName name = names.find(node.getUniqueId());
    if (name != null) return name;
    Object parentId = Reflection.optional(node, "getParentId");
    TestName parent = parentId == null ? null : names.find((String) parentId);
    return names.add(new Node(node), parent == null ? names.unit : parent);
  }

  private void passOver(TestIdentifier node, Outcome outcome) {
    // Jupiter's methods that make cases are planned tests, and the host answers for those.
    if (node.isTest() && told.add(node.getUniqueId()) && nameOf(node).method != null) {
      events.passedOver(nameOf(node), selection, outcome);
    }
    if (node.isContainer()) for (TestIdentifier child : plan.getChildren(node)) passOver(child, outcome);
  }
}
