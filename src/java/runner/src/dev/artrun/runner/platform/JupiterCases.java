package dev.artrun.runner.platform;

import dev.artrun.runner.Selection;
import dev.artrun.runner.TestName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;

/**
 * Runs only some cases of a parameterised, repeated or dynamic test. Selecting a method selects them all, so they are
 * named by unique id. Nobody knows how many there are, but Jupiter ignores an id that names none, so a job asks for a
 * window of the next ones.
 */
final class JupiterCases {
  static final String ENGINE = "junit-jupiter";

  private static final int LEAST_WINDOW = 500;
  private static final String CASE = "/\\[[\\w-]+:#\\d+\\]";
  private static final String[] OF_TEMPLATE = {"test-template-invocation"};
  private static final String[] OF_FACTORY = {"dynamic-test", "dynamic-container"};

  private final Selection selection;
  private final NavigableSet<String> known;
  private final List<String> ids = new ArrayList<>();
  private final Set<String> windowEnds = new HashSet<>();
  private boolean isNarrowed;

  JupiterCases(Selection selection) {
    this.selection = selection;
    known = selection.knownKeys();
  }

  /** The runs of a parameterised class cannot be told apart, so a method that ended the VM in one is left out of all. */
  static void barTemplatesOfFatalCases(Selection selection) {
    for (String key : selection.barredKeys()) {
      if (isInClassTemplate(key)) selection.bar(key.replaceAll(CASE, ""));
    }
  }

  private static boolean isInClassTemplate(String key) {
    return key.contains("class-template:");
  }

  /** Whether an earlier job may have been through a part of some method's cases. */
  boolean isAnyKnown() {
    for (String key : known) if (key.startsWith("[engine:" + ENGINE + "]") && key.contains(":#")) return true;
    return false;
  }

  /** The ids to select in the place of these methods, or null if the methods will do. */
  List<String> narrow(List<TestName> methods) {
    for (TestName method : methods) {
      if (!method.key.startsWith("[engine:" + ENGINE + "]") || isInClassTemplate(method.key)) return null;
      if (below(method.key).isEmpty()) {
        ids.add(method.key);
      } else if (selection.isWanted(method)) {
        addOwedBelow(method.key);
      } else {
        ids.addAll(selection.retriesBelow(method.key));
        if (selection.retriesBelow(method.key).isEmpty() && !holdsBarred(method.key)) ids.add(method.key);
      }
      isNarrowed |= !below(method.key).isEmpty();
    }
    return isNarrowed ? ids : null;
  }

  boolean endsWindow(String uniqueId) {
    return windowEnds.contains(uniqueId);
  }

  private NavigableSet<String> below(String id) {
    return known.subSet(id + "/", true, id + "0", false);
  }

  private boolean holdsBarred(String id) {
    for (String key : selection.barredKeys()) if (key.startsWith(id + "/")) return true;
    return false;
  }

  private void addOwedBelow(String parent) {
    int last = 0;
    for (String key : below(parent)) {
      int start = key.indexOf('#', parent.length()) + 1;
      last = Math.max(last, Integer.parseInt(key.substring(start, key.indexOf(']', start))));
    }
    boolean isTemplate = below(parent).first().startsWith(parent + "/[" + OF_TEMPLATE[0]);
    // Each window starts a VM, so they grow.
    int end = last + Math.max(LEAST_WINDOW, last);
    for (int index = 1; index <= end; index++) {
      for (String type : isTemplate ? OF_TEMPLATE : OF_FACTORY) {
        String id = parent + "/[" + type + ":#" + index + "]";
        if (selection.isPast(id)) ids.addAll(selection.retriesBelow(id));
        else if (below(id).isEmpty()) ids.add(id);
        else addOwedBelow(id);
        if (index == end) windowEnds.add(id);
      }
    }
  }
}
