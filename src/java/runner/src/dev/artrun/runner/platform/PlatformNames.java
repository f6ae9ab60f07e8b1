package dev.artrun.runner.platform;

import dev.artrun.runner.TestName;
import dev.artrun.runner.TestName.Parts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;

/**
 * Gives each node of the Platform's tree a name of its own, from its source and its unique id. A display name can hold
 * an argument's hash code, so it serves only for a node that stands in a file, whose id is a line number.
 */
final class PlatformNames {
  private static final String PRIMITIVE_CODES = "ZBCSIJFD";
  private static final String[] PRIMITIVES = {"boolean", "byte", "char", "short", "int", "long", "float", "double"};

  final TestName unit;
  private final VintageNames vintage = new VintageNames();
  private final Map<String, TestName> byId = new HashMap<>();
  /** The real names of the @Nested classes that are reported under the class that inherits them. */
  private final Map<String, String> inherited = new HashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> lastIndexes = new HashMap<>();
  private final Map<String, Integer> repetitions = new HashMap<>();

  PlatformNames(String unitName) {
    unit = TestName.ofClass(unitName);
  }

  /** Names whole trees before anything is left out of them, so that no name depends on the selection. */
  void survey(List<TestDescriptor> tops) {
    vintage.survey(tops, unit.className);
    nameAll(tops, unit);
  }

  private void nameAll(Iterable<? extends TestDescriptor> nodes, TestName parent) {
    for (TestDescriptor node : nodes) nameAll(node.getChildren(), add(new Node(node), parent));
  }

  /** Null if it has none yet, as an engine never has. */
  TestName find(String uniqueId) {
    return byId.get(uniqueId);
  }

  TestName add(Node node, TestName parent) {
    TestName name;
    if (node.isOf(VintageNames.ENGINE)) {
      name = vintage.of(node, parent);
    } else {
      Parts parts = partsOf(node, parent);
      name = new TestName(node.id, parent, parts.method == null ? parts : unique(parts), node.kinds, node.displayName);
    }
    byId.put(node.id, name);
    return name;
  }

  /** For a node that starts once more, which makes it another case. */
  TestName repeat(Node node, TestName first) {
    if (first.method == null) return first;
    if (node.isOf(VintageNames.ENGINE)) return vintage.repeat(node, first);
    int count = repetitions.getOrDefault(node.id, 1) + 1;
    repetitions.put(node.id, count);
    return new TestName(first.key + "/" + count, first.parent, unique(first.parts()), node.kinds, node.displayName);
  }

  private Parts partsOf(Node node, TestName parent) {
    MethodSource method = node.source instanceof MethodSource ? (MethodSource) node.source : null;
    boolean isInFile = node.source != null && method == null && !(node.source instanceof ClassSource);
    boolean isOfJupiter = node.isOf(JupiterCases.ENGINE);
    String segment = node.lastSegment();
    if (isOfJupiter ? segment.startsWith("#") : parent.method != null && !isInFile && segment.matches("#?\\d+")) {
      return parent.parts().withIndex(segment.substring(segment.startsWith("#") ? 1 : 0));
    }
    String className = node.classOr(parent.className);
    // Some engines name the class that declares a method, which all its heirs share.
    if (parent != unit && method != null && (isOfJupiter || parent.method == null)) className = parent.className;
    else if (parent != unit && isOfJupiter) className = nestedName(className, parent);
    if (parent.method == null && method != null) {
      String types = parameterTypes(method.getMethodParameterTypes());
      return new Parts(className, method.getMethodName(), types, parent.indexes);
    }
    boolean isClass = node.source instanceof ClassSource && (parent == unit || !className.equals(parent.className));
    if (parent.method == null && !node.isTest() && (isClass || isOfJupiter)) {
      return new Parts(className, null, "", parent.indexes);
    }
    String label = isInFile ? node.displayName : segment;
    if (parent.method == null) return new Parts(className, label, "", parent.indexes);
    return new Parts(className, parent.method + parent.indexes + TestName.PATH_SEPARATOR + label, "", "");
  }

  /** As the host's plan names it: Heir$Base$Inner, for Base$Inner in Heir. */
  private String nestedName(String className, TestName parent) {
    String outer = inherited.getOrDefault(parent.className, parent.className);
    boolean isDeclared = className.startsWith(outer + "$");
    String name = parent.className + "$" + className.substring(isDeclared ? outer.length() + 1 : className.lastIndexOf('.') + 1);
    if (!name.equals(className)) inherited.put(name, className);
    return name;
  }

  /** A later namesake is the second case, and so on. */
  private Parts unique(Parts parts) {
    String name = parts.toString();
    Parts unique = parts;
    for (int index = lastIndexes.getOrDefault(name, 1); !taken.add(unique.toString()); lastIndexes.put(name, index)) {
      unique = parts.withIndex(++index);
    }
    return unique;
  }

  /** From "int, [Ljava.lang.String;" to "int,java.lang.String[]". */
  private static String parameterTypes(String listed) {
    if (listed == null || listed.isEmpty()) return "";
    StringBuilder types = new StringBuilder();
    for (String item : listed.split(",")) {
      String name = item.trim();
      int dimensions = name.startsWith("[") ? name.lastIndexOf('[') + 1 : 0;
      if (types.length() > 0) types.append(',');
      if (dimensions == 0) types.append(name);
      else if (name.endsWith(";")) types.append(name, dimensions + 1, name.length() - 1);
      else types.append(PRIMITIVES[PRIMITIVE_CODES.indexOf(name.charAt(dimensions))]);
      for (int dimension = 0; dimension < dimensions; dimension++) types.append("[]");
    }
    return types.toString();
  }
}
