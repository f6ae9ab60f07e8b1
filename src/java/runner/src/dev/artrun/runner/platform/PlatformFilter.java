package dev.artrun.runner.platform;

import dev.artrun.runner.Selection;
import dev.artrun.runner.TestName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;

/** A PostDiscoveryFilter that keeps what has to run for a selection. */
final class PlatformFilter extends Reflection.Implementation {
  private final Selection selection;
  private final PlatformNames names;
  private final Set<TestDescriptor> visited = identitySet();
  private final Set<TestDescriptor> dropped = identitySet();
  private final List<TestName> kept = new ArrayList<>();
  private final List<TestName> barred = new ArrayList<>();

  PlatformFilter(Selection selection, PlatformNames names) {
    this.selection = selection;
    this.names = names;
    JupiterCases.barTemplatesOfFatalCases(selection);
  }

  private static Set<TestDescriptor> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<TestDescriptor, Boolean>());
  }

  /** In JUnit's order, the nodes that run for their own sake. */
  List<TestName> kept() {
    return kept;
  }

  /** Those that cannot run, since they lie in what ended a VM. */
  List<TestName> barred() {
    return barred;
  }

  @Override
  Object onCall(String method, Object[] arguments) {
    TestDescriptor node = (TestDescriptor) arguments[0];
    if (!visited.contains(node)) judgeTreeOf(node);
    return FilterResult.includedIf(!dropped.contains(node));
  }

  /** A replay depends on what follows, so the whole tree is judged at the first question. */
  private void judgeTreeOf(TestDescriptor node) {
    TestDescriptor root = node;
    for (Object parent; (parent = Reflection.optional(root, "getParent")) != null; ) root = (TestDescriptor) parent;
    names.survey(root);
    List<TestDescriptor> runnable = new ArrayList<>();
    List<TestName> tests = new ArrayList<>();
    collect(root, names.unit, runnable, tests);
    boolean[] mayGrow = new boolean[tests.size()];
    for (int index = 0; index < mayGrow.length; index++) mayGrow[index] = mayHideNames(runnable.get(index));
    boolean[] chosen = selection.choose(tests, mayGrow);
    for (int index = 0; index < chosen.length; index++) {
      TestName test = tests.get(index);
      if (chosen[index]) kept.add(test);
      else dropped.add(runnable.get(index));
      if (test.method != null && selection.isBarred(test)) barred.add(test);
    }
    // The launcher drops only leaves, and would run a test whose children are all gone. Children come later here.
    for (int index = chosen.length - 1; index >= 0; index--) {
      TestDescriptor each = runnable.get(index);
      if (!chosen[index] && !each.getChildren().isEmpty() && !holdsKept(each)) each.removeFromHierarchy();
    }
  }

  private boolean holdsKept(TestDescriptor node) {
    for (TestDescriptor child : node.getChildren()) {
      if (!dropped.contains(child) && runsByItself(child) || holdsKept(child)) return true;
    }
    return false;
  }

  private void collect(TestDescriptor node, TestName name, List<TestDescriptor> runnable, List<TestName> tests) {
    visited.add(node);
    for (TestDescriptor child : node.getChildren()) {
      TestName ofChild = names.find(child.getUniqueId().toString());
      // Vintage shows a class that is ignored or cannot run as a test, and that has to be reported.
      if (runsByItself(child) && (ofChild.method != null || child.getType().isContainer())) {
        runnable.add(child);
        tests.add(ofChild);
        selection.noteEnclosingClass(ofChild, name.className);
      }
      collect(child, ofChild, runnable, tests);
    }
  }

  private static boolean runsByItself(TestDescriptor node) {
    if (node.getType().isTest()) return true;
    // A parameterised class of Jupiter's registers its runs, but they have only the methods that it announces.
    boolean isClassTemplate = node.getUniqueId().getLastSegment().getType().endsWith("class-template");
    return !isClassTemplate && (Boolean) Reflection.call(node, "mayRegisterTests");
  }

  /** Jupiter's cases go by their method's name. */
  private static boolean mayHideNames(TestDescriptor node) {
    return node.getType().isContainer() && !new Node(node).isOf(JupiterCases.ENGINE);
  }
}
