package dev.artrun.runner.platform;

import dev.artrun.runner.JUnit4Names;
import dev.artrun.runner.TestClasses;
import dev.artrun.runner.TestName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestDescriptor;

/** Gives the Vintage engine's tests the names and the keys that they have under JUnitCore. */
final class VintageNames {
  static final String ENGINE = "junit-vintage";

  private final JUnit4Names names = new JUnit4Names();
  private final Map<String, TestName> surveyed = new HashMap<>();

  void survey(List<TestDescriptor> tops, String unitName) {
    if (!new Node(tops.get(0)).isOf(ENGINE)) return;
    List<Leaf> leaves = new ArrayList<>();
    for (TestDescriptor top : tops) collect(top, unitName, "", leaves);
    for (Leaf leaf : leaves) if (leaf.method != null) names.announce(leaf.className, leaf.method);
    for (Leaf leaf : leaves) surveyed.put(leaf.uniqueId, leaf.name());
  }

  TestName of(Node node, TestName parent) {
    if (!node.isTest()) return TestName.ofClass(node.classOr(parent.className));
    TestName name = surveyed.get(node.id);
    return name != null ? name : new Leaf(node, parent.className, "").name();
  }

  TestName repeat(Node node, TestName first) {
    return names.next(first.className, first.method, node.legacyName());
  }

  private void collect(TestDescriptor descriptor, String enclosingClass, String parentName, List<Leaf> leaves) {
    Node node = new Node(descriptor);
    if (node.kinds == TestName.TEST) leaves.add(new Leaf(node, enclosingClass, parentName));
    for (TestDescriptor child : descriptor.getChildren()) {
      collect(child, node.classOr(enclosingClass), node.displayName, leaves);
    }
  }

  private final class Leaf {
    final String uniqueId;
    /** The name that its runner gave it. */
    final String given;
    final String className;
    /** Null if it stands for a class that is ignored or cannot run. */
    final String method;

    Leaf(Node node, String enclosingClass, String parentName) {
      uniqueId = node.id;
      given = node.legacyName();
      String own = node.classOr(enclosingClass);
      className = own.startsWith("junit.framework.") ? enclosingClass : own;
      method = given.equals(own) || JUnit4Names.isClassError(own, given) ? null : methodOf(parentName);
    }

    private String methodOf(String parentName) {
      try {
        return names.methodOf(TestClasses.load(className), given, parentName);
      } catch (ClassNotFoundException madeUpByItsRunner) {
        return given;
      }
    }

    TestName name() {
      return method == null ? TestName.ofClass(className) : names.next(className, method, given);
    }
  }
}
