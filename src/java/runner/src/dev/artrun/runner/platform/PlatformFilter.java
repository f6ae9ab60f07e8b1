package dev.artrun.runner.platform;

import dev.artrun.runner.Selection;
import dev.artrun.runner.TestName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;

/** Tells what of one job's trees has to run for its selection. */
final class PlatformFilter {
  private final Selection selection;
  private final PlatformNames names;
  /** An expression, or null. */
  private final String tags;
  private final Set<TestDescriptor> dropped = Collections.newSetFromMap(new IdentityHashMap<TestDescriptor, Boolean>());
  private final List<TestName> kept = new ArrayList<>();
  private final List<TestName> barred = new ArrayList<>();
  private boolean keepsAll;

  PlatformFilter(Selection selection, PlatformNames names, String tags) {
    this.selection = selection;
    this.names = names;
    this.tags = tags;
    JupiterCases.barTemplatesOfFatalCases(selection);
  }

  /** In JUnit's order, the nodes that run for their own sake. */
  List<TestName> kept() {
    return kept;
  }

  /** Those that cannot run, since they lie in what ended a VM. */
  List<TestName> barred() {
    return barred;
  }

  /** For a second discovery, of only what the first has kept. */
  void keepAllFromNowOn() {
    keepsAll = true;
  }

  /** Returns what is to be left out below these children of one engine. */
  Set<TestDescriptor> judge(List<TestDescriptor> tops) {
    dropped.clear();
    if (keepsAll) return dropped;
    names.survey(tops);
    List<TestDescriptor> runnable = new ArrayList<>();
    List<TestName> tests = new ArrayList<>();
    collect(tops, names.unit, runnable, tests);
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
    if (tags != null) dropUntagged(tops, TagFilter.includeTags(tags));
    return dropped;
  }

  private void dropUntagged(Iterable<? extends TestDescriptor> nodes, PostDiscoveryFilter filter) {
    for (TestDescriptor node : nodes) {
      if (filter.apply(node).excluded()) dropped.add(node);
      dropUntagged(node.getChildren(), filter);
    }
  }

  private boolean holdsKept(TestDescriptor node) {
    for (TestDescriptor child : node.getChildren()) {
      if (!dropped.contains(child) && runsByItself(child) || holdsKept(child)) return true;
    }
    return false;
  }

  private void collect(
      Iterable<? extends TestDescriptor> children, TestName name, List<TestDescriptor> runnable, List<TestName> tests) {
    for (TestDescriptor child : children) {
      TestName ofChild = names.find(child.getUniqueId().toString());
      // Vintage shows a class that is ignored or cannot run as a test, and that has to be reported.
      if (runsByItself(child) && (ofChild.method != null || child.getType().isContainer())) {
        runnable.add(child);
        tests.add(ofChild);
        selection.noteEnclosingClass(ofChild, name.className);
      }
      collect(child.getChildren(), ofChild, runnable, tests);
    }
  }

  private static boolean runsByItself(TestDescriptor node) {
    if (node.getType().isTest()) return true;
    // A parameterised class of Jupiter's registers its runs, but they have only the methods that it announces.
    String id = node.getUniqueId().toString();
    boolean isClassTemplate = id.indexOf("class-template:", id.lastIndexOf('/')) > 0;
    return !isClassTemplate && (Boolean) Reflection.call(node, "mayRegisterTests");
  }

  /** Jupiter's cases go by their method's name. */
  private static boolean mayHideNames(TestDescriptor node) {
    return node.getType().isContainer() && !new Node(node).isOf(JupiterCases.ENGINE);
  }
}
