package dev.artrun.runner.platform;

import dev.artrun.runner.TestName;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;

/** What naming needs of a TestDescriptor, before the run, or of a TestIdentifier, during it. */
final class Node {
  final String id;
  final String displayName;
  final int kinds;
  /** A TestSource, or null. */
  final Object source;

  private final Object original;

  Node(TestDescriptor node) {
    this(node, node.getUniqueId().toString(), node.getDisplayName(), node.getType());
  }

  Node(TestIdentifier node) {
    this(node, node.getUniqueId(), node.getDisplayName(), node.getType());
  }

  private Node(Object original, String id, String displayName, TestDescriptor.Type type) {
    this.original = original;
    this.id = id;
    this.displayName = displayName;
    kinds = (type.isTest() ? TestName.TEST : 0) | (type.isContainer() ? TestName.CONTAINER : 0);
    source = Reflection.optional(original, "getSource");
  }

  boolean isTest() {
    return (kinds & TestName.TEST) != 0;
  }

  boolean isOf(String engine) {
    return id.startsWith("[engine:" + engine + "]");
  }

  /** The value at the end of its id. The Platform's parser is slow, and needed only for what it has encoded. */
  String lastSegment() {
    String segment = id.substring(id.lastIndexOf('/') + 1);
    if (segment.contains("%") || segment.contains("+")) return UniqueId.parse(segment).getSegments().get(0).getValue();
    return segment.substring(segment.indexOf(':') + 1, segment.length() - 1);
  }

  String legacyName() {
    return (String) Reflection.call(original, "getLegacyReportingName");
  }

  String classOr(String enclosingClass) {
    if (source instanceof MethodSource) return ((MethodSource) source).getClassName();
    return source instanceof ClassSource ? ((ClassSource) source).getClassName() : enclosingClass;
  }
}
