package dev.artrun.runner;

/** Gradle's --tests patterns, as src/plan/selection/test-patterns.ts reads them, for tests that only a run can name. */
final class Patterns {
  private final String[] patterns;
  /** As for NameList. */
  private final String memberPrefix;

  Patterns(String[] patterns, String memberPrefix) {
    this.memberPrefix = memberPrefix;
    this.patterns = patterns;
  }

  boolean isEmpty() {
    return patterns.length == 0;
  }

  /** A pattern for what surrounds a test takes the test in. */
  boolean match(TestName test) {
    for (TestName node = test; !isEmpty() && node != null; node = node.parent) {
      if (match(node.className, "") || node.method != null && match(node.className, "." + node.method)) return true;
      if (memberPrefix != null && match(node.className, "." + memberPrefix + node.method)) return true;
    }
    return false;
  }

  private boolean match(String className, String suffix) {
    String full = className + suffix;
    String simple = full.substring(className.lastIndexOf('.') + 1);
    for (String pattern : patterns) {
      boolean takesSimpleNames = !pattern.contains("*") || Character.isUpperCase(pattern.charAt(0));
      String[] parts = pattern.split("\\*", -1);
      if (fits(full, parts) || takesSimpleNames && fits(simple, parts)) return true;
    }
    return false;
  }

  private static boolean fits(String text, String[] parts) {
    if (parts.length == 1) return text.equals(parts[0]);
    String last = parts[parts.length - 1];
    if (!text.startsWith(parts[0]) || !text.endsWith(last)) return false;
    int position = parts[0].length();
    for (int index = 1; index < parts.length - 1; index++) {
      position = text.indexOf(parts[index], position);
      if (position < 0) return false;
      position += parts[index].length();
    }
    return position <= text.length() - last.length();
  }
}
