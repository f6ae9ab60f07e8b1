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

/** A PostDiscoveryFilter that keeps the methods of a selection. */
final class PlatformFilter extends Reflection.Implementation {
  private final Selection selection;
  private final PlatformNames names;
  private final Set<TestDescriptor> visited = Collections.newSetFromMap(new IdentityHashMap<TestDescriptor, Boolean>());
  private final Set<TestDescriptor> dropped = Collections.newSetFromMap(new IdentityHashMap<TestDescriptor, Boolean>());
  private final List<String> keptIds = new ArrayList<>();

  PlatformFilter(Selection selection, PlatformNames names) {
    this.selection = selection;
    this.names = names;
  }

  /** The unique ids of the methods that were kept, in JUnit's order. */
  List<String> keptIds() {
    return keptIds;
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
    List<TestDescriptor> leaves = new ArrayList<>();
    List<TestName> tests = new ArrayList<>();
    collect(root, names.unit, leaves, tests);
    boolean[] chosen = selection.choose(tests);
    for (int index = 0; index < chosen.length; index++) {
      if (chosen[index]) keptIds.add(leaves.get(index).getUniqueId().toString());
      else dropped.add(leaves.get(index));
    }
  }

  private void collect(TestDescriptor node, TestName parent, List<TestDescriptor> leaves, List<TestName> tests) {
    visited.add(node);
    boolean isTest = node.getType() == TestDescriptor.Type.TEST;
    TestName name = names.of(node, node.getUniqueId().toString(), null, isTest, parent);
    if (name.method != null && node.getChildren().isEmpty()) {
      leaves.add(node);
      tests.add(name);
      selection.noteEnclosingClass(name, parent.className);
    }
    for (TestDescriptor child : node.getChildren()) collect(child, name, leaves, tests);
  }
}
