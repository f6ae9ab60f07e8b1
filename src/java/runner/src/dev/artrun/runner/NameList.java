package dev.artrun.runner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Some of a job's names, each as Class#method. A name takes in its cases and all below it; Class# is the class. */
final class NameList {
  private static final String ANY_CLASS = "*";

  /** The names as the host gave them, by their plain form. */
  private final Map<String, String> names = new HashMap<>();
  private final List<String> paths = new ArrayList<>();
  /** What the host may put before the name of a test of another class. Null if nothing. */
  private final String memberPrefix;

  /** Those that are {@code unseen} too may turn up in any class. */
  NameList(String[] given, String[] unseen, String memberPrefix) {
    this.memberPrefix = memberPrefix;
    for (String name : given) {
      names.put(plain(name), name);
      if (name.contains(TestName.PATH_SEPARATOR)) paths.add(name);
    }
    for (String name : unseen) {
      if (names.containsKey(plain(name))) names.put(ANY_CLASS + plain(name.substring(name.indexOf('#'))), name);
    }
  }

  /** The host takes a name without its indexes, and a shell without the spaces at its end. */
  private static String plain(String name) {
    int end = name.length();
    while (end > 0 && name.charAt(end - 1) == ']') {
      int start = end - 2;
      while (start >= 0 && Character.isDigit(name.charAt(start))) start--;
      if (start < 0 || start == end - 2 || name.charAt(start) != '[') break;
      end = start;
    }
    return name.substring(0, end).trim();
  }

  /** The name that stands for this test, or null. */
  String find(TestName test) {
    if (names.isEmpty()) return null;
    String found = names.get(test.className + "#");
    for (TestName node = test; found == null && node != null && node.method != null; node = node.parent) {
      found = names.get(node.className + "#" + node.method + "(" + node.parameterTypes + ")");
      if (found == null) found = find(node.className, node.method);
      if (found == null && memberPrefix != null) found = find(node.className, memberPrefix + node.method);
    }
    return found;
  }

  private String find(String className, String method) {
    String name = plain("#" + method.trim());
    String found = names.get(className + name);
    return found != null ? found : names.get(ANY_CLASS + name);
  }

  /** Whether a name lies on a path below this node. */
  boolean leadsBelow(TestName node) {
    if (node.method == null || paths.isEmpty()) return false;
    String prefix = "#" + node.method + node.indexes + TestName.PATH_SEPARATOR;
    for (String path : paths) if (path.startsWith(prefix, path.indexOf('#'))) return true;
    return false;
  }

  Iterable<String> given() {
    return names.values();
  }
}
