package dev.artrun.runner.platform;

import dev.artrun.runner.JUnit4Names;
import dev.artrun.runner.TestClasses;
import dev.artrun.runner.TestName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestDescriptor;

/** Gives the Vintage engine's tests the names that they have under JUnitCore. */
final class VintageNames {
  private final JUnit4Names names = new JUnit4Names();
  private final Map<String, TestName> surveyed = new HashMap<>();

  static boolean owns(String uniqueId) {
    return uniqueId.startsWith("[engine:junit-vintage]");
  }

  void survey(TestDescriptor engine, String unitName) {
    List<Leaf> leaves = new ArrayList<>();
    collect(engine, unitName, "", leaves);
    for (Leaf leaf : leaves) if (leaf.method != null) names.announce(leaf.className, leaf.method);
    for (Leaf leaf : leaves) surveyed.put(leaf.uniqueId, leaf.name());
  }

  /** {@code given} is its legacy reporting name, which is the one that its runner gave it. */
  TestName of(String uniqueId, Object source, String given, String enclosingClass) {
    TestName name = surveyed.get(uniqueId);
    return name != null ? name : new Leaf(uniqueId, source, given, enclosingClass, "").name();
  }

  private void collect(TestDescriptor node, String enclosingClass, String parentName, List<Leaf> leaves) {
    Object source = Reflection.optional(node, "getSource");
    if (node.getType() == TestDescriptor.Type.TEST) {
      String given = (String) Reflection.call(node, "getLegacyReportingName");
      leaves.add(new Leaf(node.getUniqueId().toString(), source, given, enclosingClass, parentName));
    }
    String className = PlatformNames.classOf(source, enclosingClass);
    for (TestDescriptor child : node.getChildren()) collect(child, className, node.getDisplayName(), leaves);
  }

  private final class Leaf {
    final String uniqueId;
    final String given;
    final String className;
    /** Null if it stands for a class that is ignored or cannot run. */
    final String method;

    Leaf(String uniqueId, Object source, String given, String enclosingClass, String parentName) {
      this.uniqueId = uniqueId;
      this.given = given;
      String own = PlatformNames.classOf(source, enclosingClass);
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
