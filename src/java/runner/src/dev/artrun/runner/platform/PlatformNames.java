package dev.artrun.runner.platform;

import dev.artrun.runner.TestName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;

/** Names a node of the Platform's tree from its source and its unique id, never from its display name. */
final class PlatformNames {
  private static final String PRIMITIVE_CODES = "ZBCSIJFD";
  private static final String[] PRIMITIVES = {"boolean", "byte", "char", "short", "int", "long", "float", "double"};

  final TestName unit;
  private final VintageNames vintage = new VintageNames();
  /** By unique id, the indexes that tell apart the runs of a @Nested class that is inherited several times. */
  private final Map<String, String> occurrences = new HashMap<>();

  PlatformNames(String unitName) {
    unit = TestName.ofClass(unitName);
  }

  /** Looks at an engine's whole tree before anything is left out of it, so that no name depends on the selection. */
  void survey(TestDescriptor engine) {
    if (VintageNames.owns(engine.getUniqueId().toString())) {
      vintage.survey(engine, unit.className);
      return;
    }
    Map<String, List<String>> idsByClass = new HashMap<>();
    collectNested(engine, idsByClass);
    for (List<String> ids : idsByClass.values()) {
      for (int index = 0; ids.size() > 1 && index < ids.size(); index++) {
        occurrences.put(ids.get(index), "[" + (index + 1) + "]");
      }
    }
  }

  private static void collectNested(TestDescriptor node, Map<String, List<String>> idsByClass) {
    for (TestDescriptor child : node.getChildren()) {
      if (child.getChildren().isEmpty()) continue;
      if (child.getUniqueId().getLastSegment().getType().startsWith("nested-class")) {
        String className = classOf(Reflection.optional(child, "getSource"), "");
        if (!idsByClass.containsKey(className)) idsByClass.put(className, new ArrayList<String>());
        idsByClass.get(className).add(child.getUniqueId().toString());
      }
      collectNested(child, idsByClass);
    }
  }

  static String classOf(Object source, String enclosingClass) {
    if (source instanceof MethodSource) return ((MethodSource) source).getClassName();
    return source instanceof ClassSource ? ((ClassSource) source).getClassName() : enclosingClass;
  }

  /** {@code node} is a TestDescriptor or a TestIdentifier, and {@code parent} the name of the node around it. */
  TestName of(Object node, String uniqueId, String displayName, boolean isTest, TestName parent) {
    Object source = Reflection.optional(node, "getSource");
    if (VintageNames.owns(uniqueId)) {
      if (!isTest) return TestName.ofClass(classOf(source, parent.className));
      return vintage.of(uniqueId, source, (String) Reflection.call(node, "getLegacyReportingName"), parent.className);
    }
    String segment = uniqueId.substring(uniqueId.lastIndexOf(":") + 1, uniqueId.length() - 1);
    if (segment.startsWith("#")) {
      String indexes = parent.indexes + "[" + segment.substring(1) + "]";
      return new TestName(parent.className, parent.method, parent.parameterTypes, indexes, displayName, uniqueId);
    }
    if (source instanceof MethodSource) {
      MethodSource method = (MethodSource) source;
      String types = parameterTypes(method.getMethodParameterTypes());
      return new TestName(method.getClassName(), method.getMethodName(), types, parent.indexes, displayName, uniqueId);
    }
    String indexes = occurrences.containsKey(uniqueId) ? parent.indexes + occurrences.get(uniqueId) : parent.indexes;
    return new TestName(classOf(source, parent.className), isTest ? segment : null, "", indexes, displayName, uniqueId);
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
